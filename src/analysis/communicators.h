/* Communicators as people know them. */
#pragma once

#include "trace/model.h"

/* Its name; or, if it has none, its number and what sets it apart: "#7: even ranks". */
char *weft_communicator_dup_label(const WeftModel *model, WeftCommunicatorId id);

/* Its name, or only its number. */
char *weft_communicator_dup_short_label(const WeftModel *model, WeftCommunicatorId id);

/* "ranks 0–3", "ranks 0, 4, …, 60" */
char *weft_communicator_dup_members(const WeftModel *model, WeftCommunicatorId id);

/* "4 × 2 grid", with @tells_periods also which sides wrap around; NULL without a topology. */
char *weft_communicator_dup_topology(const WeftModel *model, WeftCommunicatorId id,
                                     gboolean tells_periods);

/* The position of @rank in its own group of the communicator, or WEFT_NONE. */
guint32 weft_communicator_find_local_rank(const WeftModel *model, WeftCommunicatorId id,
                                          WeftRank rank);

/* By its number in the archive, its name, or "world". Errors name @option. */
gboolean weft_communicator_find(const WeftModel *model, const char *option, const char *text,
                                WeftCommunicatorId *id, GError **error);

/* What each was derived from. The lists end in WEFT_NONE, and are in the order of creation. */
typedef struct {
    WeftCommunicatorId first_root;
    WeftCommunicatorId *first_child;
    WeftCommunicatorId *next_sibling;
} WeftLineage;

WeftLineage weft_lineage_build(const WeftModel *model);
void weft_lineage_clear(WeftLineage *lineage);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftLineage, weft_lineage_clear)

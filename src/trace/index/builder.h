/* Builds the index of a trace, alone or with a crew that shares a file system. */
#pragma once

#include "trace/assembly.h"
#include "trace/index/estimate.h"
#include "trace/index/index.h"

/* All that is known before anything is written. Only rank 0 of a crew makes one. */
typedef struct {
    char *folder;
    WeftIndexEstimate estimate;
    WeftStamps stamps;
    guint64 *sizes; /* of each location's events */
} WeftIndexPlan;

/* @chosen is the user's folder for indexes, or NULL. */
WeftIndexPlan weft_index_plan_make(const WeftAssembly *assembly, const char *chosen);
void weft_index_plan_clear(WeftIndexPlan *plan);

/* The sentence that says how large it will be, and where. */
char *weft_index_plan_describe(const WeftIndexPlan *plan, const WeftAssembly *assembly);

/* Fails if there is too little room for @bytes at @folder, which need not exist yet. */
gboolean weft_index_check_room(const char *folder, guint64 bytes, GError **error);

/* It uses @assembly up. After a failure, which all ranks share, any earlier index is as it was. */
gboolean weft_index_build(WeftAssembly *assembly, const WeftIndexPlan *plan, WeftCrew *crew,
                          GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftIndexPlan, weft_index_plan_clear)

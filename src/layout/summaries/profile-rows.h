/* The rows of the profile in the form and order that the settings ask for. */
#pragma once

#include "analysis/profile.h"
#include "layout/view.h"

typedef struct {
    const WeftProfileRow *row;
    const char *name;
    gboolean is_group; /* Its region only stands for one of the user's groups. */
    gboolean has_children;
    gboolean is_folded;
    guint32 key; /* The same for that path in every range and every trace. */
} WeftProfileEntry;

typedef struct {
    const WeftRequest *request;
    WeftProfile profile;
    gboolean is_tree;
    WeftSortKey sort_key; /* Never WEFT_SORT_TIME. */
    GArray *entries;
} WeftProfileRows;

/* With @is_whole, also the rows under folded ones. */
WeftProfileRows weft_profile_rows_arrange(const WeftRequest *request, const WeftScope *scope,
                                          gboolean is_whole);
void weft_profile_rows_clear(WeftProfileRows *rows);

/* Inclusive in the tree, else exclusive. */
static inline const WeftSpread *
weft_profile_rows_get_spread(const WeftProfileRows *rows, const WeftProfileRow *row)
{
    return rows->is_tree ? &row->inclusive : &row->exclusive;
}

void weft_profile_rows_write_table(const WeftRequest *request, const WeftScope *scope,
                                   WeftCsv *csv);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftProfileRows, weft_profile_rows_clear)

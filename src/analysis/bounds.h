/* Ranges of counts, sizes and ids, and sets of ids. */
#pragma once

#include "trace/types.h"

/* Both are included. */
typedef struct {
    guint64 least;
    guint64 most;
} WeftBounds;

#define WEFT_UNBOUNDED ((WeftBounds){0, G_MAXUINT64})

static inline gboolean
weft_bounds_contain(WeftBounds bounds, guint64 value)
{
    return value >= bounds.least && value <= bounds.most;
}

static inline gboolean
weft_bounds_overlap(WeftBounds a, WeftBounds b)
{
    return a.least <= b.most && b.least <= a.most;
}

static inline gboolean
weft_bounds_are_set(WeftBounds bounds)
{
    return bounds.least > 0 || bounds.most < G_MAXUINT64;
}

static inline gboolean
weft_bounds_equal(WeftBounds a, WeftBounds b)
{
    return a.least == b.least && a.most == b.most;
}

/* Ids, as rising WeftBounds that never touch. A set never changes, so threads share it; NULL is
 * the empty one. */
typedef GArray WeftIdSet;

/* Of @ranges in any order. */
WeftIdSet *weft_id_set_new(const WeftBounds *ranges, guint n_ranges);

gboolean weft_id_set_contains(const WeftIdSet *set, guint64 id);

/* Replaces *@set by one with @id, if it was without, and the other way round. */
void weft_id_set_toggle(WeftIdSet **set, guint64 id);

/* "0-7,12" */
char *weft_id_set_dup_text(const WeftIdSet *set);

static inline void
weft_id_set_take(WeftIdSet **set, WeftIdSet *other)
{
    g_clear_pointer(set, g_array_unref);
    *set = other;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftIdSet, g_array_unref)

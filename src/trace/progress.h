/* How far a load has come, and whether it is still wanted. Any thread may use it. All zeros is a
 * load that has not begun. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdint.h>

/* Progress is counted in whole parts, so that adding is atomic. */
#define WEFT_PROGRESS_PARTS 1e15

typedef struct {
    atomic_uint_fast64_t parts;
    atomic_bool is_cancelled;
} WeftProgress;

static inline void
weft_progress_add(WeftProgress *progress, double fraction)
{
    atomic_fetch_add_explicit(&progress->parts, (uint_fast64_t)(fraction * WEFT_PROGRESS_PARTS),
                              memory_order_relaxed);
}

static inline double
weft_progress_get(WeftProgress *progress)
{
    return (double)atomic_load_explicit(&progress->parts, memory_order_relaxed) /
           WEFT_PROGRESS_PARTS;
}

static inline void
weft_progress_cancel(WeftProgress *progress)
{
    atomic_store(&progress->is_cancelled, TRUE);
}

static inline gboolean
weft_progress_is_cancelled(WeftProgress *progress)
{
    return atomic_load_explicit(&progress->is_cancelled, memory_order_relaxed);
}

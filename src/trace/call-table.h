/* The nested calls of one location.
 *
 * What is stored is the steps of its call stack: from time[i] until the next step, the stack is
 * path[i]. An Enter and a Leave are each one step, of about six bytes. The calls are an index over
 * the steps, ordered by depth and then by time, so that the calls of one depth (a lane) are
 * neighbours and never overlap.
 *
 * Invariants: times never fall; the depth changes by at most one a step; step 0 is at time 0. */
#pragma once

#include "trace/category.h"
#include "trace/column.h"

/* A call stack. Path 0 is the empty one. */
typedef struct {
    WeftPathId parent;
    WeftRegionId region; /* WEFT_NONE at depth 0 */
    WeftSiteId site;     /* or WEFT_NONE */
    guint32 depth;
    guint8 category;
    guint8 slot; /* The category's position among those of this location. */
} WeftPath;

G_STATIC_ASSERT(sizeof(WeftPath) == 20);

enum {
    WEFT_SUMMARY_BLOCK = 16,
    WEFT_SUMMARY_FAN_OUT = 8,
    /* A level of no more blocks is the last. */
    WEFT_SUMMARY_TOP = 4096,
};

/* For each block of rows: when its first row starts, and the time per slot in all rows before it.
 * The mix of any range is so the difference of two entries, corrected by two short scans.
 *
 * Coarser levels follow, each with every eighth entry of the one before. A picture of a billion
 * events so touches a few megabytes, and not a page for each pixel. */
typedef struct {
    WeftColumn time;
    WeftColumn totals; /* block * n_slots + slot */
} WeftSummary;

/* The entries of the finest level, and of the one after @level; the last is followed by none. */
static inline WeftRowRange
weft_summary_get_base(WeftRow n_rows)
{
    return (WeftRowRange){0, (n_rows + WEFT_SUMMARY_BLOCK - 1) / WEFT_SUMMARY_BLOCK};
}

static inline WeftRowRange
weft_summary_get_next_level(WeftRowRange level)
{
    const WeftRow length = level.end - level.first;

    return (WeftRowRange){
        level.end, level.end + (length > WEFT_SUMMARY_TOP
                                    ? (length + WEFT_SUMMARY_FAN_OUT - 1) / WEFT_SUMMARY_FAN_OUT
                                    : 0)};
}

typedef struct {
    WeftSpan span; /* The columns' times count from its start; its end ends the last step. */
    WeftPath *paths;
    WeftPathId n_paths;
    WeftTicks *path_ticks; /* Per path: how long it was the whole stack. */
    WeftColumn time;
    WeftColumn path;

    WeftColumn poll_step; /* The steps that enter a call which stands for many fruitless polls. */
    WeftColumn poll_count;

    WeftColumn enter; /* Per call: its steps. A call that is never left has the number of steps. */
    WeftColumn leave;
    WeftColumn lane_end; /* Per depth: the number of calls up to that depth. */

    guint n_slots;
    guint8 slot_categories[WEFT_N_CATEGORIES];
    WeftSummary step_summary;
    WeftSummary call_summary;
} WeftCallTable;

typedef struct {
    WeftSpan span;
    WeftRegionId region;
    WeftCategory category;
    WeftSiteId site;
    WeftRow step;  /* that enters it */
    guint32 depth; /* 1 for a call that no other encloses */
    gboolean is_open;
} WeftCall;

/* Makes the calls and the summaries from the span, the paths and the steps. */
void weft_call_table_index(WeftCallTable *table, WeftStore *store);

static inline guint32
weft_call_table_get_max_depth(const WeftCallTable *table)
{
    return table->lane_end.length ? (guint32)table->lane_end.length - 1 : 0;
}

/* Counted from the table's start. @step may be the one after the last. */
static inline WeftTicks
weft_call_table_get_step_offset(const WeftCallTable *table, WeftRow step)
{
    if (G_UNLIKELY(step >= table->time.length))
        return table->span.end - table->span.start;
    return (WeftTicks)weft_column_get(&table->time, step);
}

static inline WeftSpan
weft_call_table_get_step_span(const WeftCallTable *table, WeftRow step)
{
    return (WeftSpan){table->span.start + weft_call_table_get_step_offset(table, step),
                      table->span.start + weft_call_table_get_step_offset(table, step + 1)};
}

static inline const WeftPath *
weft_call_table_get_step_path(const WeftCallTable *table, WeftRow step)
{
    return &table->paths[weft_column_get(&table->path, step)];
}

/* Whether a call begins with it. */
static inline gboolean
weft_call_table_is_entry(const WeftCallTable *table, WeftRow step)
{
    return step > 0 && weft_call_table_get_step_path(table, step)->depth >
                           weft_call_table_get_step_path(table, step - 1)->depth;
}

/* The calls of a depth from 1 up to the greatest. */
WeftRowRange weft_call_table_get_lane(const WeftCallTable *table, guint32 depth);
WeftCall weft_call_table_get_call(const WeftCallTable *table, WeftRow call);

/* The call of that depth on the stack at @step, which must be at least that deep. */
WeftRow weft_call_table_find_call_of_step(const WeftCallTable *table, guint32 depth, WeftRow step);

/* The steps that are under way during @span, with the one that ends at its start. */
WeftRowRange weft_call_table_find_steps(const WeftCallTable *table, WeftSpan span);

/* The step in which something was posted or, with @is_ending, completed. Such an event often has
 * the very time of its call's Enter or Leave, so a step inside MPI is preferred. The search starts
 * at @near. The table must have steps. */
WeftRow weft_call_table_find_step_of_event(const WeftCallTable *table, WeftTicks time,
                                           gboolean is_ending, WeftRow near);

/* How many times the program made it: more than 1 for a run of fruitless polls. */
guint64 weft_call_table_count_repeats(const WeftCallTable *table, const WeftCall *call);

/* FALSE outside the table's span. */
gboolean weft_call_table_find_step(const WeftCallTable *table, WeftTicks time, WeftRow *step);

/* The last step that starts by @time, or else the first. The search starts at @near. */
WeftRow weft_call_table_find_step_near(const WeftCallTable *table, WeftTicks time, WeftRow near);

/* The stack at @time, or NULL outside the table's span. */
const WeftPath *weft_call_table_find_path(const WeftCallTable *table, WeftTicks time);

/* The call of that depth on the stack at @time. */
gboolean weft_call_table_find_call(const WeftCallTable *table, guint32 depth, WeftTicks time,
                                   WeftCall *call);

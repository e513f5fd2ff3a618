/* All that decides a picture besides the trace and its size. It is plain data whose parts never
 * change in place, so a copy is cheap and can go to another thread. */
#pragma once

#include "analysis/query.h"
#include "analysis/subject.h"
#include "layout/ink.h"

/* The parts of the settings, for telling what has changed and what a view depends on. */
typedef enum {
    WEFT_CHANGE_RANGE = 1 << 0,
    WEFT_CHANGE_SELECTED_RANGE = 1 << 1,
    WEFT_CHANGE_PLAYHEAD = 1 << 2,
    WEFT_CHANGE_ROWS = 1 << 3,
    WEFT_CHANGE_FILTER = 1 << 4,
    WEFT_CHANGE_SELECTION = 1 << 5,
    WEFT_CHANGE_QUERY = 1 << 6,
    WEFT_CHANGE_COLOURS = 1 << 7,
    WEFT_CHANGE_BOOKMARKS = 1 << 8,
    WEFT_CHANGE_PANELS = 1 << 9, /* What belongs to one view below the timeline. */
    WEFT_CHANGE_PLAYER = 1 << 10,
    WEFT_CHANGE_STAGE = 1 << 11, /* What belongs to the animation, the topology and the pattern. */
    WEFT_CHANGE_DIAGNOSIS = 1 << 12, /* No setting: a diagnosis or a comparison has come. */
    WEFT_CHANGE_COUNTERS = 1 << 13,
    WEFT_CHANGE_GRAPH = 1 << 14,  /* What the timing graph is made of. */
    WEFT_CHANGE_SCROLL = 1 << 15, /* Which of the timeline's rows are in view. */
    WEFT_CHANGE_ALL = (1 << 16) - 1,
} WeftChange;

typedef enum {
    WEFT_GROUP_BY_NOTHING,
    WEFT_GROUP_BY_NODE,
    WEFT_GROUP_BY_PROCESS,
    WEFT_GROUP_BY_COMMUNICATOR,
    WEFT_GROUP_BY_LIKENESS,
} WeftGrouping;

typedef enum {
    WEFT_COLOUR_BY_CATEGORY,
    WEFT_COLOUR_BY_REGION,
    WEFT_COLOUR_BY_COMMUNICATOR,
} WeftColouring;

typedef enum {
    WEFT_MEASURE_COUNT,
    WEFT_MEASURE_BYTES,
    WEFT_MEASURE_TIME,
    WEFT_MEASURE_RATE,
} WeftMeasure;

typedef enum {
    WEFT_PROFILE_FLAT,
    WEFT_PROFILE_TREE,
    WEFT_PROFILE_GROUPS, /* Flat, with each of the user's groups as one row. */
} WeftProfileForm;

typedef enum {
    WEFT_SORT_TIME, /* Inclusive in the tree, else exclusive. */
    WEFT_SORT_EXCLUSIVE,
    WEFT_SORT_INCLUSIVE,
    WEFT_SORT_CALLS,
    WEFT_SORT_NAME,
    WEFT_SORT_SPREAD,
    WEFT_N_SORT_KEYS,
} WeftSortKey;

typedef enum {
    WEFT_CHARTS_ALL,
    WEFT_CHARTS_SIZES,
    WEFT_CHARTS_RATES,
    WEFT_CHARTS_DURATIONS,
} WeftCharts;

typedef enum {
    WEFT_COUNTER_FORM_RATES,
    WEFT_COUNTER_FORM_VALUES,
} WeftCounterForm;

typedef enum {
    WEFT_PACE_TIME,
    WEFT_PACE_EVENTS,
} WeftFilmPace;

typedef enum {
    WEFT_LAYOUT_DECLARED, /* Without a declared topology, by traffic. */
    WEFT_LAYOUT_HARDWARE,
    WEFT_LAYOUT_TRAFFIC,
    WEFT_LAYOUT_SLICES, /* As declared, with a grid of three dimensions flat. */
} WeftLayout;

/* What a rank's colour tells: its state at the playhead, or a sum over the range. */
typedef enum {
    WEFT_SHADE_STATE,
    WEFT_SHADE_TIME,
    WEFT_SHADE_WAIT,
    WEFT_SHADE_BYTES,
} WeftShade;

typedef struct {
    double zoom; /* 1 shows all. */
    double x;    /* What is in the middle, from -1 to 1 across the whole. */
    double y;
} WeftCamera;

#define WEFT_MAX_ZOOM 262144.0
#define WEFT_MAX_TILT 90.0

/* The texts of these two are interned strings. */
typedef struct {
    const char *name;
    const char *patterns; /* Names of regions, with * for any characters, between semicolons. */
    WeftColour colour;
} WeftRegionGroup;

typedef struct {
    const char *name;
    double from_s;
    double to_s;
} WeftBookmark;

/* A list that may be longer than its picture. */
typedef struct {
    double first;
    double n_visible; /* 0 lets the view choose. */
} WeftScroll;

typedef struct {
    double from_s;
    double to_s;
    gboolean skips_start_up; /* Weft, not the user, chose a range that is not the whole run. */
    double playhead_s;       /* NAN for none */
    double selected_from_s;  /* NAN for none */
    double selected_to_s;

    WeftFilter filter;
    WeftSubject selection;
    WeftQuery query;

    WeftScroll rows;
    WeftGrouping grouping;
    WeftIdSet *folded;   /* nodes, processes or communicators, as the grouping has it */
    WeftIdSet *pinned;   /* locations */
    WeftIdSet *expanded; /* locations */

    WeftColouring colouring;
    gboolean shows_waits;
    gboolean shows_critical_path;
    GArray *region_groups; /* of WeftRegionGroup, or NULL */
    GArray *bookmarks;     /* of WeftBookmark, or NULL */

    WeftMeasure measure;
    WeftCamera matrix_camera;
    WeftCharts charts;
    WeftProfileForm profile_form;
    WeftSortKey sort_key;
    gboolean is_sort_reversed;
    WeftIdSet *folded_calls; /* In the call tree, by a hash of the names on their path. */
    WeftScroll profile_rows;
    WeftScroll flame_rows;
    guint flame_focus; /* 1 + the frame that fills the flame graph's width; or 0. */
    WeftIdSet *folded_communicators;
    WeftIdSet *listed_alike; /* Communicators that no longer stand for their alike siblings. */
    WeftScroll communicator_rows;
    WeftScroll member_ranks; /* Those that have cells, among the ranks that pass the filter. */
    WeftScroll comparison_rows;
    WeftIdSet *unfolded_nodes; /* In the timing graph, by a hash of their places. */
    WeftIdSet *unfolded_ranks; /* The first ranks of its columns. */
    WeftScroll graph_rows;
    guint graph_column; /* The first in view, from 1; or 0. */

    const char *counter; /* Interned: the key of a gauge; or NULL. */
    WeftCounterForm counter_form;
    gboolean shows_counters; /* under the timeline */

    WeftFilmPace pace;
    double speed;
    gboolean is_looping;
    gboolean follows_selected_rank; /* Steps and the history keep to it. */

    WeftCamera animation_camera;
    WeftCamera topology_camera;
    WeftCamera pattern_camera;
    guint pattern; /* Its number in the report, from 1; 0 for that at the playhead. */
    double turn;   /* Of a grid of three dimensions, in degrees. */
    double tilt;
    WeftLayout layout;
    WeftShade shade;
    gboolean shows_legend;
    gboolean shows_history;
} WeftSettings;

/* The whole run, with no playhead. Without a model, a second of it. */
WeftSettings weft_settings_for_whole_run(const WeftModel *model);

/* What to show first: the whole run, unless MPI_Init and MPI_Finalize would fill the picture.
 * Threads are grouped under their ranks. */
WeftSettings weft_settings_for_opening(const WeftModel *model);

/* With a margin. Nothing changes if it has no length. */
void weft_settings_show_span(WeftSettings *settings, const WeftModel *model, WeftSpan span);

/* Shows the time between MPI_Init and MPI_Finalize. */
void weft_settings_skip_start_up(WeftSettings *settings, const WeftModel *model);

WeftSettings weft_settings_copy(const WeftSettings *settings);
void weft_settings_clear(WeftSettings *settings);

WeftChange weft_settings_compare(const WeftSettings *a, const WeftSettings *b);

/* Gives @settings those @parts of @other. */
void weft_settings_take_over(WeftSettings *settings, const WeftSettings *other, WeftChange parts);

/* Replaces one of the two lists by a copy in which @item is at @position, which may be the end; or
 * in which that position is gone, without an item. */
void weft_settings_set_region_group(WeftSettings *settings, guint position,
                                    const WeftRegionGroup *item);
void weft_settings_set_bookmark(WeftSettings *settings, guint position, const WeftBookmark *item);

static inline guint
weft_settings_count(const GArray *list)
{
    return list ? list->len : 0;
}

/* The group that has a region of that name, or WEFT_NONE. */
guint32 weft_settings_find_region_group(const WeftSettings *settings, const char *name);

static inline gboolean
weft_settings_have_selected_range(const WeftSettings *settings)
{
    return settings->selected_from_s <= settings->selected_to_s;
}

/* The one that steps and the history keep to, or WEFT_NONE. */
WeftProcessId weft_settings_get_followed_process(const WeftSettings *settings,
                                                 const WeftModel *model);

WeftSpan weft_settings_get_visible_span(const WeftSettings *settings, const WeftModel *model);

/* What the summaries cover and the player plays: the selected range, or else the visible one. */
WeftSpan weft_settings_get_summed_span(const WeftSettings *settings, const WeftModel *model);
void weft_settings_get_summed_range(const WeftSettings *settings, double *from_s, double *to_s);

/* The playhead; without one, the middle of that range. */
double weft_settings_get_moment(const WeftSettings *settings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftSettings, weft_settings_clear)

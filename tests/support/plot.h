/* Makes the trace of an imagined program, from the messages that its ranks send.
 *
 * Each rank has a clock. Work and travel take times that the seed varies, and a receive ends when
 * its message has come. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"
#include "support/script.h"

typedef struct {
    WeftRank source;
    WeftRank destination;
    WeftTag tag;
    guint64 bytes;
    WeftTicks arrival; /* once it is sent */
} WeftLetter;

typedef struct {
    guint32 n_ranks;
    GRand *random;
    GString *script;
    WeftTicks *clocks;
    WeftRank *ranks; /* The world rank of each that a test speaks of. */
    guint communicator;
    GArray *letters; /* Those that the next swap delivers. */
} WeftPlot;

WeftPlot weft_plot_begin(guint32 n_ranks, guint32 seed);
void weft_plot_clear(WeftPlot *plot);

/* From 0 to below @end. */
guint weft_plot_draw(WeftPlot *plot, guint end);
void weft_plot_shuffle_ranks(WeftPlot *plot);

/* In nanoseconds. The second varies by a fifth from rank to rank. */
void weft_plot_work(WeftPlot *plot, WeftRank rank, WeftTicks length);
void weft_plot_work_all(WeftPlot *plot, WeftTicks length);

void weft_plot_send(WeftPlot *plot, WeftLetter *letter);
void weft_plot_receive(WeftPlot *plot, const WeftLetter *letter);
void weft_plot_pass(WeftPlot *plot, WeftLetter letter);

/* A swap sends all that were added since the last, and then receives them. */
void weft_plot_add(WeftPlot *plot, WeftLetter letter);
void weft_plot_swap(WeftPlot *plot);

void weft_plot_reduce(WeftPlot *plot);

/* Rank 0 sends each its parameters and hears back; a few messages between any two. */
void weft_plot_start_up(WeftPlot *plot);
void weft_plot_stray(WeftPlot *plot, guint count);

typedef enum {
    WEFT_TAGS_BY_DIRECTION,
    WEFT_TAGS_ALL_ZERO,
    WEFT_TAGS_BY_STEP,
} WeftTagging;

typedef struct {
    guint n_dimensions;
    WeftDimension dimensions[WEFT_MAX_GRID_RANK];
    gboolean has_diagonals;
    WeftTagging tagging;
    gboolean goes_by_side; /* Else all halos travel at once. */
} WeftStencil;

/* From a text such as "4 3p 2", where p is for periodic. */
WeftStencil weft_stencil_parse(const char *text);
guint32 weft_stencil_count_ranks(const WeftStencil *stencil);
void weft_plot_swap_halos(WeftPlot *plot, const WeftStencil *stencil, guint step);

typedef struct {
    WeftModel *model;
    WeftDiagnosis *diagnosis;
} WeftOutcome;

/* Ends the program, and loads and diagnoses its trace. */
WeftOutcome weft_plot_finish(WeftPlot *plot);
void weft_outcome_clear(WeftOutcome *outcome);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPlot, weft_plot_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftOutcome, weft_outcome_clear)

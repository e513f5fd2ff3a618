/* Divides a time axis into device pixels, and finds the exact share of each ink in each. */
#pragma once

#include "layout/colours.h"
#include "trace/track.h"

typedef struct {
    const WeftColours *colours;
    guint n_columns;
    /* Far into a zoom several columns lie within one tick, and share its mix. */
    guint n_mixes;
    WeftTicks *edges;
    guint *mix_of_column;
    double *share_per_tick;
    guint n_shares;
    guint8 share_of_ink[WEFT_N_FILLS];
} WeftColumns;

/* Also gives @scene its strip inks. */
WeftColumns weft_columns_plan(const WeftTimeAxis *axis, const WeftColours *colours,
                              WeftScene *scene);
void weft_columns_clear(WeftColumns *columns);

/* Sums tracks into one strip. Each thread needs its own. */
typedef struct {
    const WeftColumns *columns;
    WeftMix *mixes;
    double *shares; /* per mix and strip ink */
    guint n_tracks;

    /* Of the track that was added last: */
    WeftRow *started; /* per edge: how far its rows have started before it */
    guint8 *starts;   /* per column: how many begin in it, up to 2 */
    GByteArray *path_inks;
    GByteArray *step_inks; /* from first_step on, when colouring by communicator */
    WeftRow first_step;
} WeftMixer;

WeftMixer weft_mixer_begin(const WeftColumns *columns);
void weft_mixer_clear(WeftMixer *mixer);

void weft_mixer_reset(WeftMixer *mixer);
void weft_mixer_add(WeftMixer *mixer, WeftLocationId location, guint32 depth);

/* Of a row in view of the track that was added last. */
WeftInk weft_mixer_get_ink(const WeftMixer *mixer, const WeftTrack *track, WeftRow row);

/* The mean of the tracks, as a strip's columns. Borders between calls show only in a single one. */
void weft_mixer_write(WeftMixer *mixer, guint8 *bytes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftColumns, weft_columns_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMixer, weft_mixer_clear)

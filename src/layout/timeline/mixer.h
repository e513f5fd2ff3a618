/* Finds the exact share of each ink in each column of pixels. */
#pragma once

#include "layout/timeline/columns.h"

/* Sums tracks into one strip. Each thread needs its own. */
typedef struct {
    const WeftColumns *columns;
    WeftMix *mixes;
    double *shares; /* per mix and strip ink */
    guint n_tracks;
    /* Per mix and strip ink, in a crowd: how many more tracks it fills than in the mix before, and
     * in the end how many it fills. */
    gint32 *fills;
    gint32 *summed_fills;
    gboolean is_crowd;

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

/* In place of that, the innermost calls of several locations. With a @budget that is not 0, it
 * stops at about that many steps, having taken an even sample. Returns whether it has added all. */
gboolean weft_mixer_add_crowd(WeftMixer *mixer, const WeftScope *scope,
                              const WeftLocationId *locations, guint32 count, guint64 budget);

/* What all strips of a draft may cost together; 0 if the picture must be whole. */
guint64 weft_mixer_get_budget(const WeftRequest *request, const WeftScope *scope);

/* Of a row in view of the track that was added last. */
WeftInk weft_mixer_get_ink(const WeftMixer *mixer, const WeftTrack *track, WeftRow row);

/* The mean of the tracks, as the columns of a strip of that @height. Borders between calls show
 * only in a single one. In a crowd, what one track does throughout a column keeps a pixel of it. */
void weft_mixer_write(WeftMixer *mixer, double height, guint8 *bytes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMixer, weft_mixer_clear)

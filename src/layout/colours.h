/* Which ink a call or a message gets, under the settings' way of colouring.
 *
 * There are only so many inks that people can tell apart. They go to the regions with the most time
 * and the communicators with the most use in the whole run, so none changes while zooming. */
#pragma once

#include "layout/legend.h"

typedef struct {
    const WeftRequest *request;
    WeftColouring colouring;
    guint8 *ink_of_region;         /* NULL while only categories count. */
    guint8 *ink_of_communicator;   /* NULL unless colouring by them. */
    guint32 series[WEFT_N_SERIES]; /* The region or communicator that has each. */
    gboolean is_used[WEFT_N_FILLS];
    GArray *owner; /* of its tables, in the memo; or NULL */
} WeftColours;

WeftColours weft_colours_choose(const WeftRequest *request, WeftColouring colouring);
void weft_colours_clear(WeftColours *colours);

/* Colouring by communicator, an MPI call has this ink only if it uses none, or several. */
WeftInk weft_colours_get_call_ink(const WeftColours *colours, WeftRegionId region,
                                  WeftCategory category);
WeftInk weft_colours_get_message_ink(const WeftColours *colours, const WeftMessage *message);

/* @usual, unless colouring by communicator. */
WeftInk weft_colours_get_communicator_ink(const WeftColours *colours, WeftCommunicatorId id,
                                          WeftInk usual);

/* What a fill that is in use stands for. */
char *weft_colours_dup_label(const WeftColours *colours, WeftInk ink);

void weft_colours_add_to_legend(const WeftColours *colours, WeftLegend *legend);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftColours, weft_colours_clear)

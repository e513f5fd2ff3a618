/* The events of a run that people follow one by one: sending, receiving, coming to and leaving
 * collectives, reading and writing. */
#pragma once

#include "analysis/scope.h"
#include "analysis/subject.h"

/* In the order in which those of one moment are told. */
typedef enum {
    WEFT_HAPPENING_POST,
    WEFT_HAPPENING_SEND, /* or the start of a transfer */
    WEFT_HAPPENING_ARRIVE,
    WEFT_HAPPENING_ACCESS,
    WEFT_HAPPENING_RECEIVE, /* or the end of a transfer */
    WEFT_HAPPENING_LEAVE,
    WEFT_HAPPENING_ACCESSED,
} WeftHappeningKind;

typedef struct {
    WeftTicks time;
    WeftHappeningKind kind;
    WeftLocationId location;
    WeftSubject subject;      /* The location's own end of a message, the collective, or the call */
    const WeftAccess *access; /* of this; else NULL. */
} WeftHappening;

/* The @count nearest after @time, for a @direction of 1; or up to it, for -1. The nearest is first.
 * They pass the scope's filter, whatever its time, and are of its locations in @positions. */
GArray *weft_happenings_find(const WeftScope *scope, WeftRowRange positions, WeftTicks time,
                             int direction, guint count);

/* The positions among the scope's locations of those of one process. */
WeftRowRange weft_happenings_find_process(const WeftScope *scope, WeftProcessId process);

/* Appends the times of all in the scope to an array of WeftTicks, in no order. If there are more
 * than about @most, it takes an even sample and returns FALSE. */
gboolean weft_happenings_list_times(const WeftScope *scope, WeftRow most, GArray *times);

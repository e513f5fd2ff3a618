/* Counts the members of a query, and finds those next to a given place. A search by name alone also
 * finds markers. */
#pragma once

#include "analysis/query.h"
#include "analysis/subject.h"
#include "analysis/traffic.h"

/* Members are in the order of their starts. */
typedef struct {
    WeftTicks time;
    WeftSubject subject;
} WeftPlace;

typedef struct {
    WeftTraffic total;  /* Of calls: their count and their ticks. */
    guint64 more_polls; /* A folded run of them is one member. */
    guint64 n_before;
    gboolean is_at_member;
    /* Each is without a subject if there is none. */
    WeftPlace first;
    WeftPlace previous;
    WeftPlace next;
    WeftPlace last;
} WeftSearchResult;

/* Where @subject stands; or, if it has no time, a place before all that starts at @time. */
WeftPlace weft_place_for(const WeftModel *model, WeftSubject subject, WeftTicks time);

WeftSearchResult weft_search_run(const WeftScope *scope, const WeftQuery *query, WeftPlace place);

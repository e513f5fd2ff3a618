/* A set of calls or of messages, given by what its members have in common. A search, a cell of the
 * matrix, a row of the profile and a bar of a histogram are each one of these. */
#pragma once

#include "analysis/scope.h"

typedef enum {
    WEFT_QUERY_NOTHING,
    WEFT_QUERY_CALLS,
    WEFT_QUERY_MESSAGES,
} WeftQueryKind;

typedef struct {
    WeftQueryKind kind;
    /* Part of the name of a call, or of the call at either end of a message; NULL for any. It is
     * an interned string, so that a query stays plain data. */
    const char *name;
    gboolean is_whole_name;
    WeftBounds rank; /* At either end, for a message. */
    WeftBounds source;
    WeftBounds destination;
    WeftBounds tag;
    WeftBounds bytes;
    WeftBounds duration; /* in nanoseconds */
    WeftBounds start;    /* In ticks: when a message is sent, or a call is under way. */
} WeftQuery;

/* All of that kind. */
WeftQuery weft_query_for_all(WeftQueryKind kind);

/* Those of them of the scope's time. */
WeftQuery weft_query_for_span(WeftQueryKind kind, const WeftScope *scope);

/* Reads what a user types: "wait rank 3", "tag:7 size>1KiB". An empty text gives nothing. */
gboolean weft_query_parse(const WeftModel *model, const char *text, WeftQuery *query,
                          GError **error);

/* A text that reads back as the same query. */
char *weft_query_dup_text(const WeftModel *model, const WeftQuery *query);

gboolean weft_query_equal(const WeftQuery *a, const WeftQuery *b);

/* For a query with a name. */
gboolean weft_query_has_name(const WeftQuery *query, const char *name);

/* A query made ready to test many things. */
typedef struct {
    const WeftModel *model;
    WeftQuery query;
    WeftBounds ticks;
    guint8 *has_region; /* NULL without a name */
} WeftMatch;

WeftMatch weft_match_begin(const WeftModel *model, const WeftQuery *query);
void weft_match_clear(WeftMatch *match);

gboolean weft_match_has_message(const WeftMatch *match, const WeftMessage *message);

/* Whether any call of that location could be among them. */
gboolean weft_match_has_location(const WeftMatch *match, WeftLocationId location);

/* For a call of such a location. */
static inline gboolean
weft_match_has_call(const WeftMatch *match, const WeftCall *call)
{
    return (!match->has_region || match->has_region[call->region]) &&
           weft_bounds_contain(match->ticks, (guint64)(call->span.end - call->span.start)) &&
           weft_bounds_overlap(match->query.start,
                               (WeftBounds){(guint64)call->span.start, (guint64)call->span.end});
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMatch, weft_match_clear)

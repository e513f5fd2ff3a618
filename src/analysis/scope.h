/* The part of a run that a question is about: a time, some locations, and some of the messages.
 *
 * A message belongs to the time at which it is sent, so the figures of two ranges add up. */
#pragma once

#include "analysis/bounds.h"
#include "trace/message-table.h"
#include "trace/progress.h"

typedef struct {
    WeftIdSet *ranks;     /* NULL for all */
    const char *row_name; /* Interned: part of the name of a location or its host; or NULL. */
    WeftCommunicatorId communicator; /* Only its members and its traffic; or WEFT_NONE. */
    WeftBounds tag;
    WeftBounds bytes;
} WeftFilter;

#define WEFT_NO_FILTER ((WeftFilter){NULL, NULL, WEFT_NONE, WEFT_UNBOUNDED, WEFT_UNBOUNDED})

typedef struct {
    const WeftModel *model;
    WeftSpan span;
    const WeftFilter *filter;
    GArray *locations; /* The threads and devices that pass the filter, as rising WeftLocationId. */
    guint8 *has_location;
    WeftProgress
        *progress; /* If set, long work reports to it, and stops early if it is cancelled. */
} WeftScope;

WeftScope weft_scope_begin(const WeftModel *model, WeftSpan span, const WeftFilter *filter,
                           WeftProgress *progress);
void weft_scope_clear(WeftScope *scope);

static inline WeftLocationId
weft_scope_get_location(const WeftScope *scope, guint position)
{
    return g_array_index(scope->locations, WeftLocationId, position);
}

static inline gboolean
weft_scope_is_cancelled(const WeftScope *scope)
{
    return scope->progress && weft_progress_is_cancelled(scope->progress);
}

/* Those that have a location in it, as rising WeftProcessId. */
GArray *weft_scope_list_processes(const WeftScope *scope);

/* Whether it leaves out any message at all. */
static inline gboolean
weft_filter_is_set(const WeftFilter *filter)
{
    return filter->ranks || filter->row_name || filter->communicator != WEFT_NONE ||
           weft_bounds_are_set(filter->tag) || weft_bounds_are_set(filter->bytes);
}

static inline gboolean
weft_filter_has_communicator(const WeftFilter *filter, WeftCommunicatorId communicator)
{
    return filter->communicator == WEFT_NONE || filter->communicator == communicator;
}

/* A one-sided transfer has no tag. */
static inline gboolean
weft_message_is_within(const WeftMessage *message, WeftBounds tag, WeftBounds bytes)
{
    return weft_bounds_contain(bytes, message->bytes) &&
           (message->send.side == WEFT_TRANSFERS ? !weft_bounds_are_set(tag)
                                                 : weft_bounds_contain(tag, message->tag));
}

/* Whatever its time. */
static inline gboolean
weft_scope_has_message(const WeftScope *scope, const WeftMessage *message)
{
    return scope->has_location[message->sender] && scope->has_location[message->receiver] &&
           weft_filter_has_communicator(scope->filter, message->communicator) &&
           weft_message_is_within(message, scope->filter->tag, scope->filter->bytes);
}

/* Steps through the scope's messages and transfers that one location starts. */
typedef struct {
    const WeftScope *scope;
    WeftMessageEnd next;
    WeftRow end;
} WeftMessageWalk;

WeftMessageWalk weft_message_walk_begin(const WeftScope *scope, WeftLocationId location);
gboolean weft_message_walk_next(WeftMessageWalk *walk, WeftMessage *message);

/* Steps through the calls of one location that are under way in the scope's time, depth by depth.
 * With a chosen communicator, it passes over those that work only on others. */
typedef struct {
    const WeftCallTable *table;
    WeftRowRange steps;
    guint8 *is_foreign; /* per step, or NULL */
    guint32 depth;
    WeftRowRange calls;
} WeftCallWalk;

WeftCallWalk weft_call_walk_begin(const WeftScope *scope, WeftLocationId location);
gboolean weft_call_walk_next(WeftCallWalk *walk, WeftCall *call);
void weft_call_walk_clear(WeftCallWalk *walk);

/* A sum over the scope's locations, made on all cores. Embed it at the head of a struct that holds
 * the question and the result. */
typedef struct WeftReduction WeftReduction;
struct WeftReduction {
    const WeftScope *scope;
    gsize part_size; /* Each thread has a part of its own, which starts as zeros. */
    void (*add)(const WeftReduction *reduction, WeftLocationId location, gpointer part);
    void (*merge)(WeftReduction *reduction, gconstpointer part); /* One at a time; may be NULL. */
};

void weft_reduction_run(WeftReduction *reduction);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftScope, weft_scope_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftCallWalk, weft_call_walk_clear)

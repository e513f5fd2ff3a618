#include "config.h"

#include "trace/matcher.h"

#include "trace/handover.h"
#include "trace/id-map.h"
#include "trace/workers.h"

#define MATCHING_SHARE 0.15

/* The sends of one process, grouped by destination and communicator. Only a group's destination
 * reads it, so destinations are matched side by side without locks. */
typedef struct {
    WeftIdMap groups;    /* By destination and communicator. */
    WeftRow *group_ends; /* Group 0 is the sends without a channel. */
    WeftColumn rows;
    WeftColumn threads;
    WeftProcessOrder receives;
    /* Its unmatched sends are all that it made, less those that it took as a destination. Only
     * their sum over all processes makes sense. */
    WeftTotals totals;
} Outbox;

typedef struct {
    WeftModel *model;
    const WeftReport *reports;
    WeftProgress *progress;
    WeftStore *scratch;
    Outbox *outboxes;
} Matching;

/* The sends of one group that no receive has looked at yet. */
typedef struct {
    const Outbox *outbox;
    const WeftLocation *senders;
    WeftRowRange rest;
    WeftRow n_passed;
} Stream;

/* A send that receives with other tags have passed. Those of one stream and tag form a ring, which
 * is held by its newest. */
typedef struct {
    WeftRow position;
    guint next;
} Passed;

typedef struct {
    GArray *streams;
    WeftIdMap stream_numbers; /* By source and communicator. */
    GArray *passed;
    guint first_free;
    WeftIdMap rings;      /* By stream and tag. */
    WeftIdMap unrecorded; /* The same: how many of the sends next in turn a pause has left out. */
} Inbox;

static const WeftColumn *
get_send_times(const WeftLocation *location)
{
    return &location->ends[WEFT_SENDS].posted;
}

static const WeftColumn *
get_receive_times(const WeftLocation *location)
{
    return &location->ends[WEFT_RECEIVES].posted;
}

static guint64
get_key(WeftChannel channel)
{
    return weft_id_pair(channel.peer, channel.communicator);
}

/* Numbers the channels of all threads of a process alike, from 1, and adds them to @numbers.
 * Returns an array of the numbers for each thread. */
static GPtrArray *
number_channels(const WeftModel *model, WeftProcessId id, WeftSide side, WeftIdMap *numbers)
{
    const WeftProcess *process = &model->processes[id];
    GPtrArray *threads = g_ptr_array_new_with_free_func(g_free);

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftMessageEnds *ends =
            &model->locations[process->first_location + thread].ends[side];
        guint32 *own = g_new0(guint32, ends->n_channels);

        for (guint32 channel = 1; channel < ends->n_channels; channel++) {
            guint64 key = get_key(ends->channels[channel]);

            if (weft_id_map_lookup(numbers, key) == WEFT_ID_ABSENT)
                weft_id_map_insert(numbers, key, numbers->length + 1);
            own[channel] = (guint32)weft_id_map_lookup(numbers, key);
        }
        g_ptr_array_add(threads, own);
    }
    return threads;
}

static inline guint32
get_channel_number(const GPtrArray *numbers, const WeftMessageEnds *ends, WeftThreadRow end)
{
    const guint32 *own = numbers->pdata[end.thread];

    return own[weft_column_get(&ends->channel, end.row)];
}

static void
add_partner_columns(WeftModel *model, WeftMessageEnds *ends, WeftSide opposite)
{
    WeftRow most_rows = 0;
    guint32 last_thread = 0;

    for (guint32 channel = 1; channel < ends->n_channels; channel++) {
        const WeftProcess *peer = &model->processes[ends->channels[channel].peer];

        for (guint32 thread = 0; thread < peer->n_locations; thread++) {
            WeftRow length =
                model->locations[peer->first_location + thread].ends[opposite].posted.length;

            most_rows = MAX(most_rows, length);
            last_thread = length ? MAX(last_thread, thread) : last_thread;
        }
    }
    ends->partner = weft_column_new_blank(model->store, ends->posted.length, most_rows);
    ends->partner_thread = weft_column_new_blank(model->store, ends->posted.length, last_thread);
}

void
weft_matcher_order(WeftModel *model, WeftProcessId process, const WeftReport *reports,
                   WeftProcessOrder orders[WEFT_N_SIDES])
{
    orders[WEFT_SENDS] = weft_process_order_collect(model, process, get_send_times);
    orders[WEFT_RECEIVES] = weft_process_order_collect(model, process, get_receive_times);
    weft_handovers_resolve(model, process, reports, &orders[WEFT_RECEIVES]);
    weft_process_order_sort(&orders[WEFT_SENDS]);
    weft_process_order_sort(&orders[WEFT_RECEIVES]);
}

/* A counting sort of the sends by group. */
static void
fill_outbox(Matching *matching, WeftProcessId id)
{
    WeftModel *model = matching->model;
    WeftLocation *threads = &model->locations[model->processes[id].first_location];
    Outbox *outbox = &matching->outboxes[id];
    WeftProcessOrder orders[WEFT_N_SIDES];

    weft_matcher_order(model, id, matching->reports, orders);

    g_auto(WeftProcessOrder) sends = orders[WEFT_SENDS];
    outbox->receives = orders[WEFT_RECEIVES];
    for (guint32 thread = 0; thread < model->processes[id].n_locations; thread++) {
        add_partner_columns(model, &threads[thread].ends[WEFT_SENDS], WEFT_RECEIVES);
        add_partner_columns(model, &threads[thread].ends[WEFT_RECEIVES], WEFT_SENDS);
    }

    g_autoptr(GPtrArray) numbers = number_channels(model, id, WEFT_SENDS, &outbox->groups);
    WeftRow *next = outbox->group_ends =
        weft_store_new_rows(matching->scratch, WeftRow, outbox->groups.length + 2);
    for (WeftRow i = 0; i < sends.length; i++) {
        WeftThreadRow send = weft_process_order_get(&sends, i);
        const WeftMessageEnds *ends = &threads[send.thread].ends[WEFT_SENDS];
        guint32 group = get_channel_number(numbers, ends, send);

        next[group + 1]++;
        outbox->totals.unmatched[WEFT_SENDS] +=
            group != WEFT_NO_CHANNEL && weft_column_get(&ends->skipped, send.row) == 0;
    }
    for (gsize group = 1; group <= outbox->groups.length; group++)
        next[group + 1] += next[group];

    const WeftColumn rows = outbox->rows =
        weft_column_new_blank(matching->scratch, sends.length, sends.length);
    const WeftColumn row_threads = outbox->threads =
        weft_column_new_blank(matching->scratch, sends.length, sends.only_thread);
    for (WeftRow i = 0; i < sends.length; i++) {
        WeftThreadRow send = weft_process_order_get(&sends, i);
        WeftRow position =
            next[get_channel_number(numbers, &threads[send.thread].ends[WEFT_SENDS], send)]++;

        weft_column_fill(&rows, position, send.row);
        weft_column_fill(&row_threads, position, send.thread);
    }
}

static void
open_streams(const Matching *matching, WeftProcessId destination, Inbox *inbox)
{
    const WeftModel *model = matching->model;
    gsize position = 0;
    guint64 key;
    guint64 number;

    g_array_set_size(inbox->streams, (guint)inbox->stream_numbers.length + 1);
    while (weft_id_map_next(&inbox->stream_numbers, &position, &key, &number)) {
        WeftRank source = (WeftRank)(key >> 32);
        const Outbox *outbox = &matching->outboxes[source];
        guint64 group =
            weft_id_map_lookup(&outbox->groups, weft_id_pair(destination, (WeftCommunicatorId)key));

        if (group != WEFT_ID_ABSENT)
            g_array_index(inbox->streams, Stream, number) = (Stream){
                .outbox = outbox,
                .senders = &model->locations[model->processes[source].first_location],
                .rest = {outbox->group_ends[group - 1], outbox->group_ends[group]},
            };
    }
}

static void
pass_send(Inbox *inbox, guint64 ring, WeftRow position)
{
    guint added = inbox->first_free;

    if (added == WEFT_NONE) {
        added = inbox->passed->len;
        g_array_set_size(inbox->passed, added + 1);
    } else {
        inbox->first_free = g_array_index(inbox->passed, Passed, added).next;
    }

    Passed *nodes = &g_array_index(inbox->passed, Passed, 0);
    guint64 newest = weft_id_map_insert(&inbox->rings, ring, added);
    nodes[added] = (Passed){position, newest == WEFT_ID_ABSENT ? added : nodes[newest].next};
    if (newest != WEFT_ID_ABSENT)
        nodes[newest].next = added;
}

static gboolean
take_passed_send(Inbox *inbox, guint64 ring, WeftRow *position)
{
    guint64 newest = weft_id_map_lookup(&inbox->rings, ring);

    if (newest == WEFT_ID_ABSENT)
        return FALSE;

    Passed *nodes = &g_array_index(inbox->passed, Passed, 0);
    guint oldest = nodes[newest].next;
    *position = nodes[oldest].position;
    nodes[newest].next = nodes[oldest].next;
    if (oldest == newest)
        weft_id_map_remove(&inbox->rings, ring);
    nodes[oldest].next = inbox->first_free;
    inbox->first_free = oldest;
    return TRUE;
}

static inline WeftThreadRow
get_send(const Stream *stream, WeftRow position)
{
    return (WeftThreadRow){
        .row = weft_column_get(&stream->outbox->rows, position),
        .thread = (guint32)weft_column_get(&stream->outbox->threads, position),
    };
}

static inline gboolean
take_send(Inbox *inbox, guint32 number, WeftTag tag, WeftThreadRow *send)
{
    Stream *stream = &g_array_index(inbox->streams, Stream, number);
    WeftRow position;

    if (G_UNLIKELY(stream->n_passed > 0) &&
        take_passed_send(inbox, weft_id_pair(number, tag), &position)) {
        stream->n_passed--;
        *send = get_send(stream, position);
        return TRUE;
    }
    while (stream->rest.first < stream->rest.end) {
        position = stream->rest.first++;
        *send = get_send(stream, position);

        WeftTag found = (WeftTag)weft_column_get(
            &stream->senders[send->thread].ends[WEFT_SENDS].tag, send->row);
        if (G_LIKELY(found == tag))
            return TRUE;
        pass_send(inbox, weft_id_pair(number, found), position);
        stream->n_passed++;
    }
    return FALSE;
}

static inline void
set_partner(const WeftMessageEnds *ends, WeftRow row, WeftThreadRow partner)
{
    weft_column_fill(&ends->partner, row, partner.row + 1);
    weft_column_fill(&ends->partner_thread, row, partner.thread);
}

/* Returns how many of @wanted sends it took: one recorded send, or some that were not, or none. */
static inline guint64
take_sends(Inbox *inbox, guint32 number, WeftTag tag, guint64 wanted, const WeftMessageEnds **sends,
           WeftThreadRow *send)
{
    guint64 available = G_UNLIKELY(inbox->unrecorded.length)
                            ? weft_id_map_remove(&inbox->unrecorded, weft_id_pair(number, tag))
                            : WEFT_ID_ABSENT;

    *sends = NULL;
    if (G_LIKELY(available == WEFT_ID_ABSENT)) {
        if (!take_send(inbox, number, tag, send))
            return 0;

        const WeftMessageEnds *ends =
            &g_array_index(inbox->streams, Stream, number).senders[send->thread].ends[WEFT_SENDS];
        available = weft_column_get(&ends->skipped, send->row);
        if (G_LIKELY(available == 0)) {
            *sends = ends;
            return 1;
        }
    }
    if (available > wanted)
        weft_id_map_insert(&inbox->unrecorded, weft_id_pair(number, tag), available - wanted);
    return MIN(available, wanted);
}

/* What pairs with something unrecorded is neither a message nor unmatched. */
static inline void
match_receive(Inbox *inbox, guint32 number, const WeftMessageEnds *receives, WeftThreadRow receive,
              WeftTotals *totals)
{
    const WeftTag tag = (WeftTag)weft_column_get(&receives->tag, receive.row);
    const guint64 n_skipped = weft_column_get(&receives->skipped, receive.row);
    const WeftMessageEnds *sends = NULL;
    WeftThreadRow send = {0};
    guint64 wanted = MAX(n_skipped, 1);

    for (guint64 taken;
         wanted > 0 && (taken = take_sends(inbox, number, tag, wanted, &sends, &send));
         wanted -= taken)
        totals->unmatched[WEFT_SENDS] -= sends != NULL;
    if (G_UNLIKELY(n_skipped > 0))
        return;

    totals->unmatched[WEFT_RECEIVES] += wanted;
    if (sends) {
        totals->messages++;
        totals->message_bytes += weft_column_get(&sends->bytes, send.row);
        set_partner(receives, receive.row, send);
        set_partner(sends, send.row, receive);
    }
}

static void
match_receives(Matching *matching, WeftProcessId id)
{
    const WeftModel *model = matching->model;
    const WeftLocation *threads = &model->locations[model->processes[id].first_location];
    Outbox *own = &matching->outboxes[id];
    g_autoptr(GArray) streams = g_array_new(FALSE, TRUE, sizeof(Stream));
    g_autoptr(GArray) passed = g_array_new(FALSE, FALSE, sizeof(Passed));
    Inbox inbox = {.streams = streams, .passed = passed, .first_free = WEFT_NONE};
    g_autoptr(GPtrArray) numbers = number_channels(model, id, WEFT_RECEIVES, &inbox.stream_numbers);
    WeftTotals totals = own->totals;

    open_streams(matching, id, &inbox);
    for (WeftRow i = 0; i < own->receives.length; i++) {
        WeftThreadRow receive = weft_process_order_get(&own->receives, i);
        const WeftMessageEnds *receives = &threads[receive.thread].ends[WEFT_RECEIVES];
        guint32 number = get_channel_number(numbers, receives, receive);

        if (number != WEFT_NO_CHANNEL)
            match_receive(&inbox, number, receives, receive, &totals);
    }
    own->totals = totals;
    weft_id_map_clear(&inbox.stream_numbers);
    weft_id_map_clear(&inbox.rings);
    weft_id_map_clear(&inbox.unrecorded);
}

static void
fill_outboxes(WeftTasks *tasks, gpointer shared)
{
    Matching *matching = shared;

    for (gsize process;
         weft_tasks_take(tasks, &process) && !weft_progress_is_cancelled(matching->progress);)
        fill_outbox(matching, (WeftProcessId)process);
}

static void
match_destinations(WeftTasks *tasks, gpointer shared)
{
    Matching *matching = shared;
    WeftProcessId n_processes = matching->model->n_processes;

    for (gsize process;
         weft_tasks_take(tasks, &process) && !weft_progress_is_cancelled(matching->progress);) {
        match_receives(matching, (WeftProcessId)process);
        weft_progress_add(matching->progress, MATCHING_SHARE / n_processes);
    }
}

void
weft_matcher_run(WeftModel *model, const WeftReport *reports, WeftRowRange own,
                 WeftProgress *progress)
{
    g_autoptr(WeftStore) scratch = weft_store_new();
    g_autofree Outbox *outboxes = g_new0(Outbox, model->n_processes);
    Matching matching = {model, reports, progress, scratch, outboxes};
    WeftTotals *totals = &model->totals;

    weft_workers_run(model->n_processes, fill_outboxes, &matching);
    weft_workers_run(model->n_processes, match_destinations, &matching);

    for (const Outbox *outbox = outboxes + own.first; outbox < outboxes + own.end; outbox++) {
        totals->messages += outbox->totals.messages;
        totals->message_bytes += outbox->totals.message_bytes;
        for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
            totals->unmatched[side] += outbox->totals.unmatched[side];
    }
    for (Outbox *outbox = outboxes; outbox < outboxes + model->n_processes; outbox++) {
        weft_id_map_clear(&outbox->groups);
        weft_process_order_clear(&outbox->receives);
    }
}

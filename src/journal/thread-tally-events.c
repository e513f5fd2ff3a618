/* A tally as events: the few of the thread's own that are kept, each at its true time, and then a
 * parameter event for each row. */
#include "config.h"

#include "journal/thread-tally.h"

#include <stdlib.h>

typedef enum {
    OPEN_CALL,
    LANDMARK,
    BIRTH,
    DEATH,
    OPEN_RECEIVE,
    PAUSE,
} Kind;

typedef struct {
    WeftNanoseconds time;
    Kind kind;
    uint32_t id; /* of its path, landmark, communicator or slot */
} Moment;

typedef struct {
    Moment *items;
    size_t length;
} Moments;

static int
compare_moments(const void *left, const void *right)
{
    const Moment *a = left;
    const Moment *b = right;

    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->id > b->id) - (a->id < b->id);
}

static void
add_moment(Moments *moments, WeftNanoseconds time, Kind kind, uint32_t id)
{
    if (time > 0)
        *WEFT_APPEND(moments->items, moments->length) = (Moment){time, kind, id};
}

static Moments
list_moments(const WeftThreadTally *tally)
{
    Moments moments = {0};

    for (uint32_t id = tally->current; tally->paths[id].caller != WEFT_TALLY_NONE;
         id = tally->paths[id].caller)
        add_moment(&moments, tally->paths[id].entered, OPEN_CALL, id);
    for (uint32_t i = 0; i < sizeof tally->landmarks / sizeof *tally->landmarks; i++)
        add_moment(&moments, tally->paths[tally->landmarks[i].path].entered, LANDMARK, i);
    for (uint32_t row = 0; row < tally->count_index.keys.length; row++) {
        const WeftTallyCount *life = &tally->counts[row];

        if (life->kind == WEFT_TALLY_LIFE) {
            add_moment(&moments, life->count, BIRTH, life->handle);
            add_moment(&moments, life->amount, DEATH, life->handle);
        }
    }
    for (uint32_t slot = 0; slot < WEFT_TALLY_RECEIVE_SLOTS; slot++) {
        if (tally->receives[slot].request)
            add_moment(&moments, tally->receives[slot].time, OPEN_RECEIVE, slot);
    }
    add_moment(&moments, tally->paused_time, PAUSE, 0);
    if (moments.items)
        qsort(moments.items, moments.length, sizeof *moments.items, compare_moments);
    return moments;
}

static void
advance(WeftEventWriter *writer, WeftNanoseconds time)
{
    writer->time = time > writer->time ? time : writer->time;
}

static void
add_unless(WeftEventWriter *writer, WeftAttribute attribute, uint64_t value, uint64_t usual)
{
    if (value != usual)
        weft_event_writer_add(writer, attribute, value);
}

static void
add_asked(WeftEventWriter *writer, const WeftTallyReceive *receive)
{
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_SOURCE, receive->source);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_TAG, receive->tag);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, receive->comm);
}

static void
write_enter(WeftEventWriter *writer, const WeftTallyPath *path)
{
    add_unless(writer, WEFT_ATTRIBUTE_SITE, path->site, 0);
    WEFT_EMIT(writer, ENTER, path->region);
}

static void
write_moment(WeftEventWriter *writer, const WeftThreadTally *tally, Moment moment)
{
    advance(writer, moment.time);
    switch (moment.kind) {
    case OPEN_CALL:
        if (moment.id == tally->current && tally->stand.receive.request)
            add_asked(writer, &tally->stand.receive);
        write_enter(writer, &tally->paths[moment.id]);
        break;
    case LANDMARK:
        write_enter(writer, &tally->paths[tally->landmarks[moment.id].path]);
        advance(writer, tally->landmarks[moment.id].end);
        WEFT_EMIT(writer, LEAVE, tally->paths[tally->landmarks[moment.id].path].region);
        break;
    case BIRTH:
        WEFT_EMIT(writer, COMM_CREATE, moment.id);
        break;
    case DEATH:
        WEFT_EMIT(writer, COMM_DESTROY, moment.id);
        break;
    case OPEN_RECEIVE:
        add_asked(writer, &tally->receives[moment.id]);
        WEFT_EMIT(writer, MPI_IRECV_REQUEST, tally->receives[moment.id].request);
        break;
    case PAUSE:
        WEFT_EMIT(writer, MEASUREMENT_ON_OFF, OTF2_MEASUREMENT_OFF);
        break;
    }
}

/* Those before it hold its place in its communicator's order. */
static void
write_open_collective(WeftEventWriter *writer, WeftThreadTally *tally)
{
    const WeftTallyStand *stand = &tally->stand;

    weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, stand->comm);
    WEFT_EMIT(writer, PARAMETER_UNSIGNED_INT, WEFT_PARAMETER_SKIPPED_COLLECTIVES,
              weft_thread_tally_get_count(tally, WEFT_PARAMETER_TOTAL_COLLECTIVES, stand->comm,
                                          WEFT_TALLY_NONE)
                  ->begun);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, stand->comm);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_OPERATION, stand->operation);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_ROOT, stand->root);
    add_unless(writer, WEFT_ATTRIBUTE_NEIGHBOURHOOD, stand->is_among_neighbours, false);
    WEFT_EMIT(writer, MPI_COLLECTIVE_BEGIN, 0);
}

/* What the call that never returned waits for. The send of one that also receives may be over. */
static void
write_stand(WeftEventWriter *writer, WeftThreadTally *tally)
{
    const WeftTallyStand *stand = &tally->stand;

    if (stand->meets)
        write_open_collective(writer, tally);
    else if (stand->sends && !stand->receive.request)
        WEFT_EMIT(writer, MPI_SEND, stand->peer, stand->comm, stand->tag, stand->bytes);
    for (const WeftTallyReceive *receive = tally->receives;
         receive < tally->receives + WEFT_TALLY_RECEIVE_SLOTS && tally->current != 0; receive++) {
        if (receive->request && receive->awaited_by == tally->paths[tally->current].entered)
            WEFT_EMIT(writer, MPI_REQUEST_TEST, receive->request);
    }
}

static void
write_path(WeftEventWriter *writer, const WeftTallyPath *path, bool is_last)
{
    if (path->caller != WEFT_TALLY_NONE) {
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_CALLER, path->caller);
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_REGION, path->region);
    }
    add_unless(writer, WEFT_ATTRIBUTE_SITE, path->site, 0);
    add_unless(writer, WEFT_ATTRIBUTE_STATE, path->state, WEFT_TOTAL_PLAIN);
    add_unless(writer, WEFT_ATTRIBUTE_LAST, is_last, false);
    add_unless(writer, WEFT_ATTRIBUTE_FURTHER_POLLS, path->further_polls, 0);
    add_unless(writer, WEFT_ATTRIBUTE_MARGIN, path->margin, 0);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_TIME, path->time);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_EVENTS, path->events);
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_BYTES, path->trace_bytes);
    WEFT_EMIT(writer, PARAMETER_UNSIGNED_INT, WEFT_PARAMETER_TOTAL_CALLS, path->calls);
}

static void
write_count(WeftEventWriter *writer, const WeftTallyCount *count)
{
    const bool is_one_sided =
        count->kind == WEFT_PARAMETER_TOTAL_PUTS || count->kind == WEFT_PARAMETER_TOTAL_GETS;

    add_unless(writer, is_one_sided ? WEFT_ATTRIBUTE_WINDOW : WEFT_ATTRIBUTE_COMMUNICATOR,
               count->handle, WEFT_TALLY_NONE);
    add_unless(writer, WEFT_ATTRIBUTE_PEER, count->peer, WEFT_TALLY_NONE);
    add_unless(writer,
               count->kind == WEFT_PARAMETER_TOTAL_FORKS ? WEFT_ATTRIBUTE_TIME
                                                         : WEFT_ATTRIBUTE_BYTES,
               count->amount, 0);
    add_unless(writer, WEFT_ATTRIBUTE_BEGUN, count->begun, count->count);
    WEFT_EMIT(writer, PARAMETER_UNSIGNED_INT, count->kind, count->count);
}

static bool
is_written(const WeftTallyCount *count)
{
    return count->kind >= WEFT_PARAMETER_TOTAL_SENDS && count->kind != WEFT_TALLY_LIFE &&
           (count->count > 0 || count->begun > 0);
}

void
weft_thread_tally_write(WeftThreadTally *tally, WeftEventOutput *output)
{
    WeftEventWriter writer = {output, tally->first_time};

    if (tally->time == 0)
        return;
    weft_thread_tally_settle(tally);

    const Moments moments = list_moments(tally);
    uint64_t n_rows = tally->path_index.keys.length;
    for (uint32_t row = 0; row < tally->count_index.keys.length; row++)
        n_rows += is_written(&tally->counts[row]);
    WEFT_EMIT(&writer, PARAMETER_UNSIGNED_INT, WEFT_PARAMETER_TOTALS, n_rows);
    for (size_t i = 0; i < moments.length; i++)
        write_moment(&writer, tally, moments.items[i]);
    free(moments.items);
    write_stand(&writer, tally);

    advance(&writer, tally->time);
    for (uint32_t id = 0; id < tally->path_index.keys.length; id++)
        write_path(&writer, &tally->paths[id], id == tally->spender);
    for (uint32_t row = 0; row < tally->count_index.keys.length; row++) {
        if (is_written(&tally->counts[row]))
            write_count(&writer, &tally->counts[row]);
    }
}

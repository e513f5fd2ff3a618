#include "config.h"

#include "journal/thread-tally.h"

#include "journal/event-size.h"

#include <stdlib.h>

#define SECONDS_PER_NANOSECOND 1e-9

enum {
    /* The slots that a receive may lie in. */
    RECEIVE_PROBES = 4,
};

/* WEFT_TALLY_NONE if the key is new and @may_add is false. */
static inline uint32_t
find(WeftTallyIndex *index, WeftTallyKey key, bool may_add)
{
    const uint32_t *words = key.words;
    const uint32_t mixed = (words[0] * 31 + words[1]) * UINT32_C(0x9E3779B1) +
                           (words[2] * 4 + words[3]) * UINT32_C(0x85EBCA6B);
    const size_t slot = mixed / (UINT32_MAX / WEFT_TALLY_CACHE_SLOTS + 1);
    const uint32_t *known = index->recent[slot].key.words;

    if (__builtin_expect(index->recent[slot].number_plus_one == 0 || known[0] != words[0] ||
                             known[1] != words[1] || known[2] != words[2] || known[3] != words[3],
                         0)) {
        index->recent[slot].key = key;
        index->recent[slot].number_plus_one =
            1 + (may_add ? weft_registry_add(&index->keys, known, sizeof key)
                         : weft_registry_find(&index->keys, known, sizeof key));
    }
    return index->recent[slot].number_plus_one - 1;
}

static inline uint32_t
find_path(WeftThreadTally *tally, WeftTallyKey key, bool may_add)
{
    uint32_t n_paths = tally->path_index.keys.length;
    const uint32_t path = find(&tally->path_index, key, may_add);

    if (__builtin_expect(path == n_paths, 0))
        *WEFT_APPEND(tally->paths, n_paths) =
            (WeftTallyPath){key.words[0], key.words[1], key.words[2], key.words[3]};
    return path;
}

uint32_t
weft_thread_tally_get_path(WeftThreadTally *tally, uint32_t caller, uint32_t region,
                           WeftLocalSite site, WeftTotalState state)
{
    return find_path(tally, (WeftTallyKey){{caller, region, site, state}}, true);
}

WeftTallyCount *
weft_thread_tally_get_count(WeftThreadTally *tally, uint32_t kind, uint32_t handle, uint32_t peer)
{
    uint32_t n_counts = tally->count_index.keys.length;
    const uint32_t row = find(&tally->count_index, (WeftTallyKey){{kind, handle, peer}}, true);

    if (__builtin_expect(row == n_counts, 0))
        *WEFT_APPEND(tally->counts, n_counts) = (WeftTallyCount){kind, handle, peer};
    tally->last_count = row;
    return &tally->counts[row];
}

static inline void
count(WeftThreadTally *tally, WeftParameter kind, uint64_t handle, uint64_t peer, uint64_t amount)
{
    WeftTallyCount *row =
        weft_thread_tally_get_count(tally, kind, (uint32_t)handle, (uint32_t)peer);

    weft_tally_count_add(row, amount);
}

static void
count_plain(WeftThreadTally *tally, WeftParameter kind, uint64_t amount)
{
    count(tally, kind, WEFT_TALLY_NONE, WEFT_TALLY_NONE, amount);
}

static inline uint64_t
get_value(WeftEventValues values, WeftAttribute attribute, uint64_t otherwise)
{
    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        if (value->attribute == attribute)
            return value->bits;
    }
    return otherwise;
}

static uint32_t
get_twin(WeftThreadTally *tally, uint32_t id, WeftTotalState state)
{
    const WeftTallyPath path = tally->paths[id];

    return weft_thread_tally_get_path(tally, path.caller, path.region, path.site, state);
}

static inline void
step(WeftThreadTally *tally, uint32_t path)
{
    tally->current = path;
    tally->spender = tally->paused_time ? get_twin(tally, path, WEFT_TOTAL_PAUSED) : path;
}

/* As the model does for a trace. */
static void
judge_polls(WeftThreadTally *tally)
{
    const WeftTallyPolls polls = tally->polls;
    const WeftNanoseconds length = polls.end - polls.start;

    tally->polls.path = 0;
    if (polls.path == 0 || polls.end == 0 || length > tally->paths[polls.path].time ||
        !weft_polls_leave_time_for_work(length, polls.inside, polls.count, SECONDS_PER_NANOSECOND))
        return;

    const uint32_t twin = get_twin(tally, polls.path, WEFT_TOTAL_WORKING);
    tally->paths[polls.path].time -= length;
    tally->paths[twin].time += length;
}

void
weft_thread_tally_settle(WeftThreadTally *tally)
{
    judge_polls(tally);
    weft_thread_tally_init_repeats(tally);
}

static void
add_polls(WeftThreadTally *tally, uint64_t n_polls, WeftNanoseconds inside)
{
    tally->paths[tally->current].further_polls += n_polls - 1;
    if (tally->polls.path == 0 || tally->polls.end != tally->time) {
        judge_polls(tally);
        tally->polls = (WeftTallyPolls){tally->paused_time ? 0 : tally->current, tally->time};
    }
    tally->polls.inside += inside;
    tally->polls.count += n_polls;
}

static WeftTallyReceive
read_receive(const WeftThreadTally *tally, WeftRequestId request, WeftEventValues values)
{
    return (WeftTallyReceive){
        request, tally->time,
        (uint32_t)get_value(values, WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NO_COMM),
        (uint32_t)get_value(values, WEFT_ATTRIBUTE_SOURCE, UINT32_MAX),
        (uint32_t)get_value(values, WEFT_ATTRIBUTE_TAG, UINT32_MAX)};
}

static inline bool
is_of_program(uint64_t region)
{
    return region > WEFT_LOCAL_STALL_REGION;
}

static inline void
enter(WeftThreadTally *tally, uint32_t region, WeftEventValues values)
{
    const WeftLocalSite site = (WeftLocalSite)get_value(values, WEFT_ATTRIBUTE_SITE, 0);
    const uint32_t path = is_of_program(region) && tally->n_hidden > 0
                              ? WEFT_TALLY_NONE
                              : find_path(tally, (WeftTallyKey){{tally->current, region, site}},
                                          !is_of_program(region) ||
                                              tally->path_index.keys.length < WEFT_TALLY_MAX_PATHS);

    if (__builtin_expect(path == WEFT_TALLY_NONE, 0)) {
        tally->n_hidden++;
        count_plain(tally, WEFT_PARAMETER_TOTAL_HIDDEN, 0);
        return;
    }
    step(tally, path);
    tally->paths[path].calls++;
    tally->paths[path].entered = tally->time;
    tally->is_finalizing |= region == tally->regions.finalize;
    if (values.end - values.first <= (site != 0))
        return;

    const uint64_t n_polls = get_value(values, WEFT_ATTRIBUTE_POLLS, 1);
    if (n_polls > 1)
        add_polls(tally, n_polls, get_value(values, WEFT_ATTRIBUTE_POLLED_TIME, 0));
    else if (get_value(values, WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NO_COMM) != WEFT_NO_COMM)
        tally->stand.receive = read_receive(tally, 1, values);
}

static void
pass_landmark(WeftThreadTally *tally, bool is_finalize)
{
    tally->landmarks[is_finalize] = (WeftTallyLandmark){tally->current, tally->time};
    for (uint32_t path = 0; path < tally->path_index.keys.length && !tally->is_finalizing; path++)
        tally->paths[path].margin = tally->paths[path].time;
}

static inline void
leave(WeftThreadTally *tally, uint32_t region)
{
    if (__builtin_expect(tally->n_hidden > 0, 0) && is_of_program(region)) {
        tally->n_hidden--;
        return;
    }
    if (tally->current == 0)
        return;
    if (__builtin_expect(region == tally->regions.init || region == tally->regions.init_thread ||
                             region == tally->regions.finalize,
                         0))
        pass_landmark(tally, region == tally->regions.finalize);
    if (tally->polls.path == tally->current && tally->polls.end == 0)
        tally->polls.end = tally->time;
    if (region != WEFT_LOCAL_STALL_REGION) {
        tally->stand.receive.request = 0;
        tally->stand.sends = tally->stand.meets = false;
    }
    step(tally, tally->paths[tally->current].caller);
}

/* Finds a free slot for request 0. */
static inline WeftTallyReceive *
find_receive(WeftThreadTally *tally, WeftRequestId near, WeftRequestId request)
{
    for (WeftRequestId i = 0; i < RECEIVE_PROBES; i++) {
        WeftTallyReceive *slot = &tally->receives[(near + i) % WEFT_TALLY_RECEIVE_SLOTS];

        if (slot->request == request)
            return slot;
    }
    return NULL;
}

static inline void
post_receive(WeftThreadTally *tally, WeftRequestId request, WeftEventValues values)
{
    const WeftTallyReceive receive = read_receive(tally, request, values);
    WeftTallyReceive *slot = find_receive(tally, request, 0);

    if (slot && receive.comm != WEFT_NO_COMM)
        *slot = receive;
    else
        count_plain(tally, WEFT_PARAMETER_TOTAL_FORGOTTEN, 0);
}

static inline void
end_receive(WeftThreadTally *tally, WeftRequestId request)
{
    WeftTallyReceive *slot = find_receive(tally, request, request);

    if (slot)
        slot->request = 0;
}

static void
await(WeftThreadTally *tally, WeftRequestId first, uint64_t n_requests)
{
    for (WeftRequestId request = first; request - first < n_requests; request++) {
        WeftTallyReceive *slot = find_receive(tally, request, request);

        if (slot)
            slot->awaited_by = tally->paths[tally->current].entered;
    }
}

static void
add_begun(WeftThreadTally *tally, WeftParameter kind, WeftEventValues values, uint64_t more)
{
    weft_thread_tally_get_count(
        tally, kind, (uint32_t)get_value(values, WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NO_COMM),
        (uint32_t)get_value(values, WEFT_ATTRIBUTE_PEER, WEFT_TALLY_NONE))
        ->begun += more;
}

static void
take_collective(WeftThreadTally *tally, const WeftEvent *event, WeftEventValues values)
{
    const uint64_t asked = get_value(values, WEFT_ATTRIBUTE_OPERATION, UINT64_MAX);

    if (event->kind == WEFT_EVENT_MPI_COLLECTIVE_BEGIN) {
        tally->stand.meets = asked != UINT64_MAX;
        tally->stand.comm = (uint32_t)get_value(values, WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NO_COMM);
        tally->stand.operation = (uint8_t)asked;
        tally->stand.root = (uint32_t)get_value(values, WEFT_ATTRIBUTE_ROOT, UINT32_MAX);
        tally->stand.is_among_neighbours = get_value(values, WEFT_ATTRIBUTE_NEIGHBOURHOOD, 0);
    } else if (event->kind == WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST) {
        if (weft_tally_counts_operation(asked))
            add_begun(tally, WEFT_PARAMETER_TOTAL_COLLECTIVES, values, 1);
    } else if (weft_tally_counts_operation(event->collective.operation)) {
        WeftTallyCount *row =
            weft_thread_tally_get_count(tally, WEFT_PARAMETER_TOTAL_COLLECTIVES,
                                        (uint32_t)event->collective.communicator, WEFT_TALLY_NONE);

        row->count++;
        row->amount += event->collective.sent;
        row->begun += event->kind == WEFT_EVENT_MPI_COLLECTIVE_END;
    }
}

static void
take_parameter(WeftThreadTally *tally, uint64_t id, uint64_t value, WeftEventValues values)
{
    if (id == WEFT_PARAMETER_SKIPPED_SENDS)
        add_begun(tally, WEFT_PARAMETER_TOTAL_SENDS, values, value);
    else if (id == WEFT_PARAMETER_SKIPPED_RECEIVES)
        add_begun(tally, WEFT_PARAMETER_TOTAL_RECEIVES, values, value);
    else if (id == WEFT_PARAMETER_SKIPPED_COLLECTIVES)
        add_begun(tally, WEFT_PARAMETER_TOTAL_COLLECTIVES, values, value);
}

static void
take_life(WeftThreadTally *tally, uint64_t comm, bool is_end)
{
    WeftTallyCount *life =
        weft_thread_tally_get_count(tally, WEFT_TALLY_LIFE, (uint32_t)comm, WEFT_TALLY_NONE);

    life->count = life->count || is_end ? life->count : tally->time;
    life->amount = is_end ? tally->time : 0;
}

static void
begin_part(WeftThreadTally *tally)
{
    if (tally->fork_time)
        count_plain(tally, WEFT_PARAMETER_TOTAL_FORKS, tally->time - tally->fork_time);
    else
        count_plain(tally, WEFT_PARAMETER_TOTAL_PARTS, 0);
    tally->fork_time = 0;
}

static __attribute__((noinline)) void
take_other(WeftThreadTally *tally, const WeftEvent *event, WeftEventValues values)
{
    const uint64_t *field = event->field;

    switch (event->kind) {
    case WEFT_EVENT_MPI_REQUEST_CANCELLED:
        end_receive(tally, event->request);
        break;
    case WEFT_EVENT_MPI_REQUEST_TEST:
        await(tally, event->request, get_value(values, WEFT_ATTRIBUTE_REPEATS, 1));
        break;
    case WEFT_EVENT_MPI_COLLECTIVE_BEGIN:
    case WEFT_EVENT_MPI_COLLECTIVE_END:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        take_collective(tally, event, values);
        break;
    case WEFT_EVENT_RMA_PUT:
        count(tally, WEFT_PARAMETER_TOTAL_PUTS, field[0], field[1], field[2]);
        break;
    case WEFT_EVENT_RMA_GET:
        count(tally, WEFT_PARAMETER_TOTAL_GETS, field[0], field[1], field[2]);
        break;
    case WEFT_EVENT_RMA_ATOMIC:
        count(tally, WEFT_PARAMETER_TOTAL_PUTS, field[0], field[1],
              field[3] > field[4] ? field[3] : field[4]);
        break;
    case WEFT_EVENT_IO_OPERATION_COMPLETE:
        count_plain(tally, WEFT_PARAMETER_TOTAL_ACCESSES, field[1]);
        break;
    case WEFT_EVENT_PARAMETER_UNSIGNED_INT:
        take_parameter(tally, event->parameter.id, event->parameter.value, values);
        break;
    case WEFT_EVENT_COMM_CREATE:
    case WEFT_EVENT_COMM_DESTROY:
        take_life(tally, field[0], event->kind == WEFT_EVENT_COMM_DESTROY);
        break;
    case WEFT_EVENT_MEASUREMENT_ON_OFF:
        tally->paused_time = event->measurement_mode == OTF2_MEASUREMENT_OFF ? tally->time : 0;
        step(tally, tally->current);
        break;
    case WEFT_EVENT_THREAD_FORK:
        tally->fork_time = tally->time;
        break;
    case WEFT_EVENT_THREAD_TEAM_BEGIN:
        begin_part(tally);
        break;
    case WEFT_EVENT_THREAD_TASK_CREATE:
        count_plain(tally, WEFT_PARAMETER_TOTAL_TASKS, 0);
        break;
    default:
        break;
    }
}

/* Each case has its own copy of this, in which the size of its kind is worked out directly. */
static inline __attribute__((always_inline)) void
weigh(WeftThreadTally *tally, const WeftEvent *event, WeftEventValues values, size_t stamp_bytes)
{
    tally->paths[tally->current].events++;
    tally->paths[tally->current].trace_bytes += stamp_bytes + weft_event_get_size(event, values);
}

static void
put(WeftEventOutput *output, const WeftEvent *event, WeftEventValues values)
{
    WeftThreadTally *tally = (WeftThreadTally *)output;
    const WeftNanoseconds passed = event->time - tally->time;
    const size_t stamp_bytes = passed ? WEFT_TIMESTAMP_BYTES : 0;

    if (__builtin_expect(tally->time == 0, 0)) {
        tally->first_time = event->time;
    } else {
        tally->paths[tally->spender].time += passed;
        if (__builtin_expect(tally->is_finalizing, 0))
            tally->paths[tally->spender].margin += passed;
    }
    tally->time = event->time;

    switch (event->kind) {
    case WEFT_EVENT_ENTER:
        enter(tally, (uint32_t)event->region, values);
        weigh(tally, event, values, stamp_bytes);
        break;
    case WEFT_EVENT_LEAVE:
        weigh(tally, event, values, stamp_bytes);
        leave(tally, (uint32_t)event->region);
        break;
    case WEFT_EVENT_MPI_SEND:
        tally->stand.sends = true;
        tally->stand.comm = (uint32_t)event->message.communicator;
        tally->stand.peer = (uint32_t)event->message.peer;
        tally->stand.tag = (uint32_t)event->message.tag;
        tally->stand.bytes = event->message.bytes;
        /* fall through */
    case WEFT_EVENT_MPI_ISEND:
        weigh(tally, event, values, stamp_bytes);
        count(tally, WEFT_PARAMETER_TOTAL_SENDS, event->message.communicator, event->message.peer,
              event->message.bytes);
        break;
    case WEFT_EVENT_MPI_IRECV:
        end_receive(tally, event->message.request);
        /* fall through */
    case WEFT_EVENT_MPI_RECV:
        weigh(tally, event, values, stamp_bytes);
        count(tally, WEFT_PARAMETER_TOTAL_RECEIVES, event->message.communicator,
              event->message.peer, 0);
        break;
    case WEFT_EVENT_MPI_IRECV_REQUEST:
        weigh(tally, event, values, stamp_bytes);
        post_receive(tally, event->request, values);
        break;
    default:
        weigh(tally, event, values, stamp_bytes);
        take_other(tally, event, values);
        break;
    }
    if (__builtin_expect(tally->repeats.learnt.original != NULL, 0))
        weft_thread_tally_learn(tally, event, values);
}

WeftThreadTally *
weft_thread_tally_new(WeftJournalTotals regions)
{
    WeftThreadTally *tally = weft_allocate(1, sizeof *tally);

    tally->output.put = put;
    tally->regions = regions;
    weft_thread_tally_init_repeats(tally);
    weft_thread_tally_get_path(tally, WEFT_TALLY_NONE, WEFT_TALLY_NONE, 0, WEFT_TOTAL_PLAIN);
    return tally;
}

void
weft_thread_tally_free(WeftThreadTally *tally)
{
    weft_registry_clear(&tally->path_index.keys);
    weft_registry_clear(&tally->count_index.keys);
    free(tally->paths);
    free(tally->counts);
    free(tally);
}

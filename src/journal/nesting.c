#include "config.h"

#include "journal/nesting.h"

#include <stdlib.h>

enum {
    /* Two threads' times may differ by less. */
    CLOCK_SLACK_NS = 200,
};

typedef struct WeftOpenItem {
    WeftRecordType type; /* of the record that opened it */
    WeftConstruct construct;
    OTF2_RegionRef region;
    bool is_over; /* A phase that was ended while something else was open inside it. */
    OTF2_CommRef team;
    WeftTeamTask task;
} Item;

typedef struct WeftHeldLock {
    uint32_t lock;
    uint32_t order;
    uint32_t depth; /* Its holder may set a nestable one again. */
} Lock;

void
weft_nesting_clear(WeftNesting *nesting)
{
    free(nesting->items);
    free(nesting->locks);
}

static Item
get_top(const WeftNesting *nesting)
{
    return nesting->n_items > 0 ? nesting->items[nesting->n_items - 1]
                                : (Item){.team = OTF2_UNDEFINED_COMM};
}

/* An item in the same team and task as the innermost. */
static Item
make_item(const WeftNesting *nesting, const WeftRecord *record, OTF2_RegionRef region)
{
    const Item top = get_top(nesting);

    return (Item){
        record->type, record->type == WEFT_RECORD_BEGIN ? record->small : WEFT_N_CONSTRUCTS,
        region,       false,
        top.team,     top.task};
}

static void
add_item(WeftNesting *nesting, Item item)
{
    if (nesting->n_items == nesting->items_capacity)
        nesting->items = weft_grow(nesting->items, nesting->items_capacity++, sizeof item);
    nesting->items[nesting->n_items++] = item;
}

void
weft_nesting_save(const WeftNesting *nesting, WeftBytes *bytes)
{
    weft_bytes_put_number(bytes, nesting->n_items);
    for (size_t i = 0; i < nesting->n_items; i++) {
        weft_bytes_put_number(bytes, nesting->items[i].type);
        weft_bytes_put_number(bytes, nesting->items[i].construct);
        weft_bytes_put_number(bytes, nesting->items[i].region);
        weft_bytes_put_number(bytes, nesting->items[i].is_over);
    }
}

void
weft_nesting_restore(WeftNesting *nesting, WeftByteReader *bytes)
{
    for (size_t n_left = weft_read_count(bytes); n_left > 0; n_left--) {
        Item item = {.team = OTF2_UNDEFINED_COMM};

        item.type = (WeftRecordType)weft_read_bounded(bytes, UINT8_MAX);
        item.construct = (WeftConstruct)weft_read_bounded(bytes, WEFT_N_CONSTRUCTS);
        item.region = (OTF2_RegionRef)weft_read_number(bytes);
        item.is_over = weft_read_number(bytes);
        add_item(nesting, item);
    }
}

static void
push(WeftNesting *nesting, Item item)
{
    add_item(nesting, item);
    if (item.type != WEFT_RECORD_FORK)
        WEFT_EMIT(nesting->writer, ENTER, item.region);
}

static void
pop(WeftNesting *nesting, bool completes)
{
    const Item item = nesting->items[--nesting->n_items];
    const Item outer = get_top(nesting);

    if (item.type == WEFT_RECORD_FORK) {
        WEFT_EMIT(nesting->writer, THREAD_JOIN, OTF2_PARADIGM_OPENMP);
        return;
    }
    WEFT_EMIT(nesting->writer, LEAVE, item.region);
    if (item.type == WEFT_RECORD_TEAM)
        WEFT_EMIT(nesting->writer, THREAD_TEAM_END, item.team);
    if (item.type == WEFT_RECORD_TASK_RUNS && completes)
        WEFT_EMIT(nesting->writer, THREAD_TASK_COMPLETE, item.team, item.task.creator,
                  item.task.generation);
    if (item.type == WEFT_RECORD_TASK_RUNS)
        WEFT_EMIT(nesting->writer, THREAD_TASK_SWITCH, outer.team, outer.task.creator,
                  outer.task.generation);
}

void
weft_nesting_end(WeftNesting *nesting, size_t n_kept)
{
    while (nesting->n_items > n_kept || get_top(nesting).is_over)
        pop(nesting, false);
    nesting->join = nesting->n_items > nesting->n_outside ? nesting->join : 0;
}

size_t
weft_nesting_count_outside_team(const WeftNesting *nesting)
{
    for (size_t i = 0; i < nesting->n_items && nesting->items[i].type != WEFT_RECORD_FORK; i++) {
        if (nesting->items[i].type == WEFT_RECORD_TEAM)
            return i;
    }
    return nesting->n_items;
}

/* Phases that are open inside go on after it. */
static void
end_item(WeftNesting *nesting, size_t position, bool completes)
{
    const size_t n_before = nesting->n_items;

    while (nesting->n_items > position)
        pop(nesting, completes && nesting->n_items == position + 1);
    weft_nesting_end(nesting, nesting->n_items);
    for (size_t i = position + 1; i < n_before; i++) {
        if (nesting->items[i].type == WEFT_RECORD_PHASE_BEGIN && !nesting->items[i].is_over)
            push(nesting, make_item(nesting, &(WeftRecord){WEFT_RECORD_PHASE_BEGIN},
                                    nesting->items[i].region));
    }
}

static void
end_innermost(WeftNesting *nesting, WeftRecordType type, bool completes)
{
    for (size_t i = nesting->n_items; i-- > 0;) {
        if (nesting->items[i].type != type || nesting->items[i].is_over)
            continue;
        nesting->items[i].is_over = type == WEFT_RECORD_PHASE_BEGIN;
        if (type != WEFT_RECORD_PHASE_BEGIN || i + 1 == nesting->n_items)
            end_item(nesting, i, completes);
        return;
    }
}

static bool
shares_work(WeftConstruct construct)
{
    return construct == WEFT_CONSTRUCT_LOOP || construct == WEFT_CONSTRUCT_SECTIONS;
}

/* It does not reach out of its task or team. LLVM's runtime ends sections as a loop. */
static void
end_construct(WeftNesting *nesting, const WeftRecord *record)
{
    for (size_t i = nesting->n_items; i-- > 0;) {
        const Item *item = &nesting->items[i];

        if (item->type != WEFT_RECORD_BEGIN && item->type != WEFT_RECORD_PHASE_BEGIN)
            return;
        if (record->small == WEFT_CONSTRUCT_FUNCTION
                ? item->region == WEFT_LOCAL_CODE_REGION(record->value)
                : item->construct == record->small ||
                      (shares_work(item->construct) && shares_work(record->small))) {
            end_item(nesting, i, false);
            return;
        }
    }
}

/* Code of gcc's does not tell LLVM's runtime where a single or master block ends. */
static void
begin_construct(WeftNesting *nesting, const WeftRecord *record)
{
    const WeftConstruct outer = get_top(nesting).construct;

    if ((outer == WEFT_CONSTRUCT_SINGLE || outer == WEFT_CONSTRUCT_MASTER) &&
        record->small >= WEFT_CONSTRUCT_LOOP && record->small <= WEFT_CONSTRUCT_IMPLICIT_BARRIER &&
        record->small != WEFT_CONSTRUCT_MASTER)
        pop(nesting, false);
    push(nesting, make_item(nesting, record, WEFT_LOCAL_CODE_REGION(record->value)));
}

static void
begin_team(WeftNesting *nesting, const WeftTeamRecord *record)
{
    const WeftForkFacts fork = weft_teams_get_fork(nesting->teams, record);
    Item item =
        make_item(nesting, &record->timed.head, WEFT_LOCAL_CODE_REGION(record->timed.head.value));

    if (record->master != nesting->thread) {
        nesting->join = fork.join;
        nesting->n_outside = nesting->n_items;
    }
    item.team = fork.team ? WEFT_LOCAL_TEAM_COMM(fork.team) : OTF2_UNDEFINED_COMM;
    item.task = (WeftTeamTask){record->timed.head.small, 0};
    WEFT_EMIT(nesting->writer, THREAD_TEAM_BEGIN, item.team);
    push(nesting, item);
}

static void
write_lock(WeftNesting *nesting, const WeftRecord *record)
{
    const bool acquires = record->type == WEFT_RECORD_ACQUIRE;
    size_t position = nesting->n_locks;

    while (position > 0 && nesting->locks[position - 1].lock != record->value)
        position--;
    if (position == 0 && acquires) {
        const Lock lock = {record->value, (uint32_t)WEFT_RECORD_AS(WeftLockRecord, record)->order,
                           1};

        if (nesting->n_locks == nesting->locks_capacity)
            nesting->locks = weft_grow(nesting->locks, nesting->locks_capacity++, sizeof lock);
        nesting->locks[nesting->n_locks++] = lock;
        WEFT_EMIT(nesting->writer, THREAD_ACQUIRE_LOCK, OTF2_PARADIGM_OPENMP, lock.lock,
                  lock.order);
    }
    if (position == 0)
        return;

    Lock *held = &nesting->locks[position - 1];
    held->depth = acquires ? held->depth + 1 : held->depth - 1;
    if (held->depth == 0) {
        WEFT_EMIT(nesting->writer, THREAD_RELEASE_LOCK, OTF2_PARADIGM_OPENMP, held->lock,
                  held->order);
        *held = nesting->locks[--nesting->n_locks];
    }
}

static void
write_task(WeftNesting *nesting, const WeftTeamTaskRecord *record)
{
    Item item =
        make_item(nesting, &record->timed.head, WEFT_LOCAL_CODE_REGION(record->timed.head.value));

    item.task = record->task;
    if (item.type == WEFT_RECORD_TASK_CREATED) {
        WEFT_EMIT(nesting->writer, THREAD_TASK_CREATE, item.team, item.task.creator,
                  item.task.generation);
        return;
    }
    WEFT_EMIT(nesting->writer, THREAD_TASK_SWITCH, item.team, item.task.creator,
              item.task.generation);
    push(nesting, item);
}

void
weft_nesting_write(WeftNesting *nesting, const WeftRecord *record)
{
    switch (record->type) {
    case WEFT_RECORD_PHASE_BEGIN:
        push(nesting, make_item(nesting, record, WEFT_LOCAL_PHASE_REGION(record->value)));
        break;
    case WEFT_RECORD_PHASE_END:
        end_innermost(nesting, WEFT_RECORD_PHASE_BEGIN, false);
        break;
    case WEFT_RECORD_BEGIN:
        begin_construct(nesting, record);
        break;
    case WEFT_RECORD_END:
        end_construct(nesting, record);
        break;
    case WEFT_RECORD_FORK:
        WEFT_EMIT(nesting->writer, THREAD_FORK, OTF2_PARADIGM_OPENMP, record->value);
        push(nesting, make_item(nesting, record, OTF2_UNDEFINED_REGION));
        break;
    case WEFT_RECORD_JOIN:
        end_innermost(nesting, WEFT_RECORD_FORK, false);
        break;
    case WEFT_RECORD_TEAM:
        if (!weft_teams_lack_fork(nesting->teams, WEFT_RECORD_AS(WeftTeamRecord, record)))
            begin_team(nesting, WEFT_RECORD_AS(WeftTeamRecord, record));
        break;
    case WEFT_RECORD_ACQUIRE:
    case WEFT_RECORD_RELEASE:
        write_lock(nesting, record);
        break;
    case WEFT_RECORD_TASK_CREATED:
    case WEFT_RECORD_TASK_RUNS:
        write_task(nesting, WEFT_RECORD_AS(WeftTeamTaskRecord, record));
        break;
    case WEFT_RECORD_TASK_STOPS:
        end_innermost(nesting, WEFT_RECORD_TASK_RUNS, record->small != 0);
        break;
    case WEFT_RECORD_DEPENDENCE:
        WEFT_EMIT(nesting->writer, PARAMETER_UNSIGNED_INT,
                  WEFT_PARAMETER_DEPEND_IN + record->small % WEFT_N_DEPENDENCE_KINDS,
                  WEFT_RECORD_AS(WeftDependenceRecord, record)->address);
        break;
    default:
        break;
    }
}

bool
weft_nesting_has_joined(const WeftNesting *nesting, const WeftRecord *next)
{
    if (nesting->join == 0 || !next)
        return nesting->join != 0;
    if (next->type == WEFT_RECORD_TEAM && next->small > 0)
        return true;
    /* Each of these has its time in the same place. */
    return (weft_record_is_of_thread(next) || weft_record_is_annotation(next) ||
            next->type == WEFT_RECORD_ENTER || next->type == WEFT_RECORD_REPEAT ||
            next->type == WEFT_RECORD_STALL) &&
           WEFT_RECORD_AS(WeftTimeRecord, next)->time > nesting->join + CLOCK_SLACK_NS;
}

void
weft_event_writer_write_counters(WeftEventWriter *writer, const WeftRecord *record)
{
    const uint8_t count = record ? (uint8_t)__builtin_popcount(record->value) : 0;

    if (count == 0 || record->value >= 1U << WEFT_N_OWN_COUNTERS ||
        !weft_record_holds(record, sizeof *record, count, sizeof(uint64_t)))
        return;
    for (uint8_t i = 0; i < count; i++)
        writer->values[writer->n_values++] =
            (WeftEventValue){WEFT_RECORD_AS(WeftCountersRecord, record)->values[i], WEFT_EVENT_ITEM,
                             0, OTF2_TYPE_UINT64};
    WEFT_EMIT(writer, METRIC, record->value, count);
}

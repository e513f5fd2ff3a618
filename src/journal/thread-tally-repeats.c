/* Most blocking calls in a loop are repeats. The tally watches what the events of the first do to
 * it, and then takes each further one in a few additions. */
#include "config.h"

#include "journal/thread-tally.h"

#include "journal/event-size.h"

static WeftTallyEffect *
get_slot(WeftThreadTally *tally, const WeftRecord *original)
{
    return &tally->repeats.effects[(uintptr_t)original % WEFT_TALLY_EFFECT_SLOTS];
}

static bool
repeat(WeftRepeater *repeater, const WeftRecord *original, WeftNanoseconds start,
       WeftNanoseconds end)
{
    WeftThreadTally *tally = (void *)((char *)repeater - offsetof(WeftThreadTally, repeats));
    const WeftTallyEffect *effect = get_slot(tally, original);
    WeftTallyPath *path = &tally->paths[effect->path];

    if (tally->paused_time || tally->is_finalizing)
        return false;
    if (effect->original != original || path->caller != tally->current) {
        tally->repeats.learnt = (WeftTallyEffect){original};
        return false;
    }
    tally->paths[tally->current].time += start - tally->time;
    path->calls++;
    path->time += end - start;
    path->events += effect->events;
    path->trace_bytes += effect->trace_bytes +
                         WEFT_TIMESTAMP_BYTES * ((size_t)(start != tally->time) + (end != start));
    for (uint32_t i = 0; i < effect->n_counts; i++)
        weft_tally_count_add(&tally->counts[effect->counts[i].row], effect->counts[i].amount);
    tally->time = end;
    return true;
}

void
weft_thread_tally_init_repeats(WeftThreadTally *tally)
{
    tally->repeats = (WeftTallyRepeats){{repeat}};
}

static bool
learn_count(WeftThreadTally *tally, uint64_t amount)
{
    WeftTallyEffect *learnt = &tally->repeats.learnt;

    if (learnt->n_counts == WEFT_TALLY_EFFECT_COUNTS)
        return false;
    learnt->counts[learnt->n_counts].row = tally->last_count;
    learnt->counts[learnt->n_counts++].amount = amount;
    return true;
}

/* False for an event that does more than an effect can say. */
static bool
learn_event(WeftThreadTally *tally, const WeftEvent *event)
{
    WeftTallyEffect *learnt = &tally->repeats.learnt;

    switch (event->kind) {
    case WEFT_EVENT_ENTER:
        learnt->path = tally->current;
        return learnt->events == 1;
    case WEFT_EVENT_MPI_SEND:
        return learn_count(tally, event->message.bytes);
    case WEFT_EVENT_MPI_RECV:
        return learn_count(tally, 0);
    case WEFT_EVENT_MPI_COLLECTIVE_BEGIN:
        return true;
    case WEFT_EVENT_MPI_COLLECTIVE_END:
        return weft_tally_counts_operation(event->collective.operation) &&
               learn_count(tally, event->collective.sent);
    case WEFT_EVENT_LEAVE:
        *get_slot(tally, learnt->original) = *learnt;
        return false;
    default:
        return false;
    }
}

void
weft_thread_tally_learn(WeftThreadTally *tally, const WeftEvent *event, WeftEventValues values)
{
    WeftTallyEffect *learnt = &tally->repeats.learnt;

    learnt->events++;
    learnt->trace_bytes += weft_event_get_size(event, values);
    if (!learn_event(tally, event))
        learnt->original = NULL;
}

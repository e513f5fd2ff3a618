#include "config.h"

#include "instrument/seats.h"

enum {
    /* A later worker's part lasts until its next begins. */
    MAX_SEATS = 1 << 13,
};

/* Their segments stay mapped, since a master may come after its worker has ended. */
static _Atomic(WeftSeatRecord *) seats[MAX_SEATS];
static atomic_uint n_seats;

static uint64_t
name_team(uint32_t master, uint32_t fork)
{
    return ((uint64_t)master + 1) << 32 | fork;
}

/* The first part goes before it, so that the threads can be put in the order of their numbers. */
static WeftSeatRecord *
make_seat(const WeftThread *thread, WeftTeamRecord part)
{
    WeftStreamWriter stream = {thread->stream.journal, thread->stream.id + WEFT_SEAT_STREAM};
    const WeftSeatRecord empty = {{.type = WEFT_RECORD_SEAT}};

    part.fork = 0;
    weft_stream_writer_append(&stream, &part.timed.head, sizeof part);

    WeftSeatRecord *seat = weft_stream_writer_reserve(&stream, sizeof *seat);
    if (!seat)
        return NULL;
    weft_stream_writer_append(&stream, &empty.head, sizeof empty);

    const unsigned position = atomic_fetch_add(&n_seats, 1);
    if (position < MAX_SEATS)
        seats[position] = seat;
    return seat;
}

void
weft_seats_take(WeftThread *thread, const WeftTeamRecord *part)
{
    if (!thread->totals.seat)
        thread->totals.seat = make_seat(thread, *part);

    WeftSeatRecord *seat = thread->totals.seat;
    if (!seat || part->timed.head.small == 0)
        return;
    if (seat->team) {
        const WeftNanoseconds join = weft_seats_get_join(thread);
        const WeftTimeRecord record = {{.type = WEFT_RECORD_JOINED},
                                       join ? join : weft_stopwatch_read(&thread->stopwatch)};

        weft_stream_writer_append(&thread->stream, &record.head, sizeof record);
    }
    __atomic_store_n(&seat->team, name_team(part->master, part->fork), __ATOMIC_RELEASE);
    __atomic_store_n(&seat->join, 0, __ATOMIC_RELEASE);
}

void
weft_seats_tell_join(uint32_t master, uint32_t fork, WeftNanoseconds time)
{
    const unsigned count = n_seats;

    for (unsigned i = 0; i < count && i < MAX_SEATS; i++) {
        WeftSeatRecord *seat = seats[i];

        if (seat && __atomic_load_n(&seat->team, __ATOMIC_ACQUIRE) == name_team(master, fork))
            __atomic_store_n(&seat->join, time, __ATOMIC_RELEASE);
    }
}

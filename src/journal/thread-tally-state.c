/* A tally in a journal's checkpoint. */
#include "config.h"

#include "journal/thread-tally.h"

/* Saving and restoring go through the same functions, so that they cannot disagree. One of the two
 * is NULL. */
typedef struct {
    WeftBytes *saved;
    WeftByteReader *restored;
} Passage;

static inline uint64_t
pass(Passage passage, uint64_t number, uint64_t most)
{
    if (passage.restored)
        return weft_read_bounded(passage.restored, most);
    if (passage.saved)
        weft_bytes_put_number(passage.saved, number);
    return number;
}

static inline void
pass_wide(Passage passage, uint64_t *number)
{
    *number = pass(passage, *number, UINT64_MAX);
}

static inline void
pass_id(Passage passage, uint32_t *id)
{
    /* So that none is short. */
    *id = (uint32_t)pass(passage, *id + 1, UINT32_MAX) - 1;
}

static size_t
pass_length(Passage passage, size_t length)
{
    return passage.restored ? weft_read_count(passage.restored) : pass(passage, length, SIZE_MAX);
}

static bool
pass_paths(Passage passage, WeftThreadTally *tally)
{
    const size_t n_paths = pass_length(passage, tally->path_index.keys.length);

    for (uint32_t id = 0; id < n_paths; id++) {
        WeftTallyPath path = passage.saved ? tally->paths[id] : (WeftTallyPath){0};

        pass_id(passage, &path.caller);
        pass_id(passage, &path.region);
        pass_id(passage, &path.site);
        path.state = (WeftTotalState)pass(passage, path.state, WEFT_N_TOTAL_STATES - 1);
        pass_wide(passage, &path.calls);
        pass_wide(passage, &path.further_polls);
        pass_wide(passage, &path.time);
        pass_wide(passage, &path.margin);
        pass_wide(passage, &path.events);
        pass_wide(passage, &path.trace_bytes);
        pass_wide(passage, &path.entered);
        if (passage.saved)
            continue;
        if ((path.region == WEFT_TALLY_NONE ? path.caller != WEFT_TALLY_NONE : path.caller >= id) ||
            weft_thread_tally_get_path(tally, path.caller, path.region, path.site, path.state) !=
                id)
            return false;
        tally->paths[id] = path;
    }
    return true;
}

static void
pass_counts(Passage passage, WeftThreadTally *tally)
{
    const size_t n_counts = pass_length(passage, tally->count_index.keys.length);

    for (size_t row = 0; row < n_counts; row++) {
        WeftTallyCount count = passage.saved ? tally->counts[row] : (WeftTallyCount){0};

        count.kind = (uint32_t)pass(passage, count.kind, WEFT_TALLY_LIFE);
        pass_id(passage, &count.handle);
        pass_id(passage, &count.peer);
        pass_wide(passage, &count.count);
        pass_wide(passage, &count.amount);
        pass_wide(passage, &count.begun);
        if (passage.restored)
            *weft_thread_tally_get_count(tally, count.kind, count.handle, count.peer) = count;
    }
}

static void
pass_receives(Passage passage, WeftThreadTally *tally)
{
    for (size_t slot = 0; slot < WEFT_TALLY_RECEIVE_SLOTS; slot++) {
        WeftTallyReceive *receive = &tally->receives[slot];

        pass_wide(passage, &receive->request);
        if (receive->request == 0)
            continue;
        pass_wide(passage, &receive->time);
        pass_id(passage, &receive->comm);
        pass_id(passage, &receive->source);
        pass_id(passage, &receive->tag);
    }
}

static bool
pass_all(Passage passage, WeftThreadTally *tally)
{
    if (!pass_paths(passage, tally))
        return false;
    pass_counts(passage, tally);
    pass_receives(passage, tally);

    const uint32_t last = tally->path_index.keys.length - 1;
    tally->current = (uint32_t)pass(passage, tally->current, last);
    tally->spender = (uint32_t)pass(passage, tally->spender, last);
    tally->is_finalizing = pass(passage, tally->is_finalizing, 1);
    pass_wide(passage, &tally->n_hidden);
    pass_wide(passage, &tally->first_time);
    pass_wide(passage, &tally->time);
    pass_wide(passage, &tally->paused_time);
    pass_wide(passage, &tally->fork_time);
    for (size_t i = 0; i < sizeof tally->landmarks / sizeof *tally->landmarks; i++) {
        tally->landmarks[i].path = (uint32_t)pass(passage, tally->landmarks[i].path, last);
        pass_wide(passage, &tally->landmarks[i].end);
    }
    return true;
}

void
weft_thread_tally_save(WeftThreadTally *tally, WeftBytes *bytes)
{
    weft_thread_tally_settle(tally);
    pass_all((Passage){.saved = bytes}, tally);
}

bool
weft_thread_tally_restore(WeftThreadTally *tally, WeftByteReader *bytes)
{
    return pass_all((Passage){.restored = bytes}, tally) && !bytes->is_damaged;
}

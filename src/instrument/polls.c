#include "config.h"

#include "instrument/polls.h"

enum {
    /* After a longer gap the program has done something else worth seeing. */
    MAX_GAP_NS = 100000,
    TAIL_BYTES = sizeof(WeftPollsRecord) + sizeof(WeftTimeRecord),
};

static bool
continues_run(const WeftThread *thread, const char *start)
{
    const WeftPollRun *run = &thread->polls;

    return run->end == start && run->n_segments == thread->stream.n_segments &&
           WEFT_RECORD_AS(WeftTimeRecord, start)->time - run->leave->time <= MAX_GAP_NS;
}

/* The counts of @earlier, if it is the same as the poll of @size bytes at @start but for its time.
 */
static WeftPollsRecord *
match(char *earlier, const char *start, size_t size)
{
    const size_t enter_size = sizeof(WeftTimeRecord);

    if (earlier + size + TAIL_BYTES > start || memcmp(earlier, start, sizeof(WeftRecord)) != 0 ||
        memcmp(earlier + enter_size, start + enter_size, size - enter_size) != 0)
        return NULL;

    WeftPollsRecord *polls = (void *)(earlier + size);
    return polls->head.type == WEFT_RECORD_POLLS ? polls : NULL;
}

/* Loops go round their polls in order, so three guesses are enough. */
static bool
fold(WeftThread *thread, char *start, WeftNanoseconds inside)
{
    WeftPollRun *run = &thread->polls;
    char *const guesses[] = {run->expected, run->first, run->latest};
    const size_t size = (size_t)(thread->stream.next - start);

    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++) {
        WeftPollsRecord *polls = match(guesses[i], start, size);

        if (polls) {
            polls->count++;
            polls->inside += inside;
            run->latest = guesses[i];
            run->expected = guesses[i] + size + TAIL_BYTES;
            weft_stream_writer_roll_back(&thread->stream, start);
            return true;
        }
    }
    return false;
}

void
weft_polls_end(WeftThread *thread, char *start, const WeftTimeRecord *leave)
{
    WeftStreamWriter *stream = &thread->stream;
    WeftPollRun *run = &thread->polls;
    const bool continues = continues_run(thread, start);
    const uint32_t n_segments = stream->n_segments;
    const WeftPollsRecord polls = {
        {.type = WEFT_RECORD_POLLS}, 1, leave->time - WEFT_RECORD_AS(WeftTimeRecord, start)->time};

    if (continues)
        run->leave->time = leave->time;
    if (continues && fold(thread, start, polls.inside))
        return;

    weft_stream_writer_append(stream, &polls.head, sizeof polls);
    weft_stream_writer_append(stream, &leave->head, sizeof *leave);
    if (stream->n_segments != n_segments) {
        run->end = NULL;
        return;
    }
    if (!continues)
        *run = (WeftPollRun){.first = start,
                             .leave = (WeftTimeRecord *)(void *)stream->next - 1,
                             .n_segments = n_segments};
    run->latest = start;
    run->expected = run->end = stream->next;
}

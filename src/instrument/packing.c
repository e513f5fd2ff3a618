#include "config.h"

#include "instrument/packing.h"

#include "base/memory.h"
#include "instrument/seats.h"
#include "journal/spool.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

static struct {
    pthread_mutex_t lock;
    WeftTimeRecord *records;
    size_t length;
    size_t capacity;
} pauses = {PTHREAD_MUTEX_INITIALIZER};

void
weft_packing_note_pause(const WeftTimeRecord *pause)
{
    const bool was_busy = weft_recorder_lock(&pauses.lock);
    const bool is_full = pauses.length == pauses.capacity;
    WeftTimeRecord *records =
        is_full ? realloc(pauses.records, (2 * pauses.length + 1) * sizeof *pause) : pauses.records;

    if (records) {
        pauses.records = records;
        pauses.capacity = is_full ? 2 * pauses.length + 1 : pauses.capacity;
        records[pauses.length] = *pause;
        records[pauses.length++].head.words = sizeof *pause / WEFT_JOURNAL_WORD;
    } else {
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    }
    weft_recorder_unlock(&pauses.lock, was_busy);
}

/* Those from @first on, or NULL if memory has run out. */
static WeftTimeRecord *
copy_pauses(size_t first, size_t *count)
{
    pthread_mutex_lock(&pauses.lock);
    *count = pauses.length - first;

    WeftTimeRecord *copies = malloc((*count + 1) * sizeof *copies);
    if (copies && *count > 0)
        memcpy(copies, pauses.records + first, *count * sizeof *copies);
    pthread_mutex_unlock(&pauses.lock);
    return copies;
}

static void
pack(WeftThread *thread)
{
    size_t n_pauses;

    if (!thread->packer)
        thread->packer = weft_thread_packer_new(&thread->stream);

    WeftTimeRecord *copies =
        copy_pauses(weft_thread_packer_count_pauses(thread->packer), &n_pauses);
    if (!copies)
        weft_memory_run_out();
    weft_thread_packer_turn(thread->packer, &thread->stream, copies, n_pauses,
                            weft_seats_get_join(thread));
    thread->patience = weft_thread_packer_get_patience(thread->packer);
    free(copies);
}

/* A packer that ran out of memory is in no state to be used or freed. The journal has all. */
static void
pack_or_stop(WeftThread *thread)
{
    jmp_buf way_out;

    if (setjmp(way_out) == 0) {
        weft_memory_set_way_out(&way_out);
        pack(thread);
    } else {
        thread->packer = NULL;
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    }
    weft_memory_set_way_out(NULL);
}

void
weft_recorder_take_turn(WeftThread *thread)
{
    const int program_errno = errno;
    const WeftNanoseconds start = weft_now();
    fenv_t program_environment;
    WeftSpoolHold hold;
    int cancel_state;

    if (thread->is_busy || thread->stream.journal->is_stopped)
        return;
    thread->is_busy = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    /* The program may trap on, or look at, what the statistics' arithmetic raises. */
    feholdexcept(&program_environment);
    weft_spool_hold(thread->stream.journal->spool, &hold, true);
    pack_or_stop(thread);
    weft_spool_let_go(&hold);
    fesetenv(&program_environment);
    weft_stream_writer_note_stall(&thread->stream, start);
    pthread_setcancelstate(cancel_state, NULL);
    thread->is_busy = false;
    errno = program_errno;
}

void
weft_packing_close(WeftThread *thread)
{
    if (thread->packer)
        weft_thread_packer_free(thread->packer);
    thread->packer = NULL;
}

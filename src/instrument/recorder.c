#include "config.h"

#include "instrument/recorder.h"

#include "instrument/identity.h"
#include "journal/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* Request ids are consecutive within a thread. */
    REQUEST_BITS_PER_THREAD = 44,
};

_Thread_local WeftThread weft_thread;
atomic_bool weft_recorder_is_wanted;

static struct {
    pthread_mutex_t lock;
    char stem[PATH_MAX]; /* The folder, and how the names of this command's files begin. */
    WeftNanoseconds start_time;
    WeftJournalWriter journal;
    WeftStreamWriter definitions;
    pthread_key_t thread_key;
    uint32_t n_threads;
    WeftLocalComm n_comms;
    atomic_bool is_defined[WEFT_N_MPI_FUNCTIONS];
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The environment is read now, before the program can change it. */
__attribute__((constructor)) static void
prepare(void)
{
    const char *folder = getenv(WEFT_VARIABLE_JOURNALS);
    const char *owner = getenv(WEFT_VARIABLE_OWNER);

    process.start_time = weft_now();
    weft_recorder_is_wanted =
        folder && *folder &&
        snprintf(process.stem, sizeof process.stem, "%s/%s", folder, owner ? owner : "") < PATH_MAX;
}

__attribute__((destructor)) static void
finish(void)
{
    if (process.journal.header)
        process.journal.header->end_time = weft_now();
}

static bool
get_own_path(const char *suffix, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s-%016" PRIx64 "%s", process.stem, weft_identity_of_process(),
                    suffix) < PATH_MAX;
}

void
weft_recorder_give_up(const char *word, const char *detail)
{
    char path[PATH_MAX];
    FILE *note =
        atomic_exchange(&weft_recorder_is_wanted, false) && get_own_path(WEFT_NOTE_SUFFIX, path)
            ? fopen(path, "we")
            : NULL;

    if (note) {
        if (weft_identity_may_write_files())
            fprintf(note, "%s %s\n", word, detail);
        fclose(note);
    }
}

/* The mappings are not inherited, and the journal is the parent's. */
static void
forget_journal(void)
{
    weft_recorder_is_wanted = false;
    process.journal.header = NULL;
    process.journal.is_stopped = true;
    weft_thread.stream = (WeftStreamWriter){.journal = &process.journal};
}

static void
detach_thread(void *data)
{
    WeftThread *thread = data;

    weft_stream_writer_close(&thread->stream);
    free(thread->scratch);
    thread->scratch = NULL;
    thread->scratch_size = 0;
}

static void
define_text(WeftRecordType type, uint16_t small, uint32_t id, const char *text)
{
    WeftTextRecord record = {{.type = (uint8_t)type, .small = small}, id};

    weft_stream_writer_append_long(&process.definitions, &record.head,
                                   offsetof(WeftTextRecord, text), text, strlen(text) + 1);
}

static void
open_journal(void)
{
    WeftJournalHeader header = {.start_time = process.start_time};
    int error = get_own_path(WEFT_JOURNAL_SUFFIX, process.journal.path) ? 0 : ENAMETOOLONG;

    weft_identity_describe(&header);
    error = error ? error : pthread_key_create(&process.thread_key, detach_thread);
    error = error ? error : pthread_atfork(NULL, NULL, forget_journal);
    error = error ? error : weft_journal_writer_open(&process.journal, &header);
    if (error) {
        weft_recorder_give_up(WEFT_NOTE_NO_JOURNAL, strerror(error));
        return;
    }
    process.definitions =
        (WeftStreamWriter){.journal = &process.journal, .id = WEFT_DEFINITIONS_STREAM};
    define_text(WEFT_RECORD_DEFINE_PROGRAM, 0, 0, program_invocation_name);
}

bool
weft_recorder_attach_thread(void)
{
    const int program_errno = errno;

    pthread_mutex_lock(&process.lock);
    if (!process.journal.header && weft_recorder_is_wanted)
        open_journal();
    if (process.journal.header) {
        weft_thread.last_request = (WeftRequestId)process.n_threads << REQUEST_BITS_PER_THREAD;
        weft_thread.stream = (WeftStreamWriter){
            .journal = &process.journal, .id = WEFT_FIRST_THREAD_STREAM + process.n_threads++};
        pthread_setspecific(process.thread_key, &weft_thread);
    }
    pthread_mutex_unlock(&process.lock);
    errno = program_errno;
    return weft_thread.stream.journal != NULL;
}

void
weft_recorder_stop(WeftStopCause cause)
{
    weft_journal_writer_stop(&process.journal, cause);
}

void
weft_recorder_set_rank(int32_t rank, uint32_t world_size)
{
    process.journal.header->world_size = world_size;
    process.journal.header->rank = rank;
}

void
weft_recorder_define(const WeftRecord *record, size_t size, const void *array, size_t array_size)
{
    pthread_mutex_lock(&process.lock);
    weft_stream_writer_append_long(&process.definitions, record, size, array, array_size);
    pthread_mutex_unlock(&process.lock);
}

void
weft_recorder_define_text(WeftRecordType type, uint16_t small, uint32_t id, const char *text)
{
    pthread_mutex_lock(&process.lock);
    define_text(type, small, id, text);
    pthread_mutex_unlock(&process.lock);
}

WeftLocalComm
weft_recorder_define_comm(const WeftCommRecord *record, const WeftMemberRun *runs)
{
    pthread_mutex_lock(&process.lock);
    weft_stream_writer_append_long(&process.definitions, &record->head, sizeof *record, runs,
                                   ((size_t)record->n_runs[0] + record->n_runs[1]) * sizeof *runs);
    WeftLocalComm comm = process.journal.is_stopped ? WEFT_NO_COMM : process.n_comms++;
    pthread_mutex_unlock(&process.lock);
    return comm;
}

void
weft_recorder_define_function(WeftMpiFunction function)
{
    static const struct {
        const char *name;
        WeftRole role;
    } functions[] = {
#define WEFT_FUNCTION(name, role, parameters, words, arguments) {"MPI_" #name, role},
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
    };

    if (atomic_load_explicit(&process.is_defined[function], memory_order_acquire))
        return;
    pthread_mutex_lock(&process.lock);
    if (!process.is_defined[function])
        define_text(WEFT_RECORD_DEFINE_REGION, (uint16_t)functions[function].role, function,
                    functions[function].name);
    process.is_defined[function] = true;
    pthread_mutex_unlock(&process.lock);
}

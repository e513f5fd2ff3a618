#include "config.h"

#include "instrument/recorder.h"

#include "base/hash.h"
#include "instrument/collection.h"
#include "instrument/counters.h"
#include "instrument/folder.h"
#include "instrument/identity.h"
#include "instrument/modules.h"
#include "instrument/options.h"
#include "instrument/packing.h"
#include "instrument/rations.h"
#include "journal/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* Request ids are consecutive within a thread. */
    REQUEST_BITS_PER_THREAD = 44,
    REMEMBERED_TEXTS = 256,
    /* The mappings of a location must fit in one chunk of OTF2. */
    MAX_TEXTS = 1000000,
};

_Thread_local WeftThread weft_thread;
atomic_bool weft_recorder_is_wanted;

/* The stream of a worker that has ended. Nested teams get new threads each time. */
typedef struct Vacancy {
    struct Vacancy *next;
    WeftStreamWriter stream;
    WeftRequestId last_request;
    WeftThreadTotals totals;
    WeftThreadPacker *packer;
} Vacancy;

static struct {
    pthread_mutex_t lock;
    Vacancy *vacancies;
    WeftJournalWriter nowhere; /* For what a worker does after it has left its stream. */
    WeftFolder folder;
    WeftNanoseconds start_time;
    WeftJournalWriter journal;
    WeftStreamWriter definitions;
    pthread_key_t thread_key;
    uint32_t n_threads;
    uint32_t n_defined[UINT8_MAX + 1];
    struct {
        char *text;
        WeftLocalText id;
    } texts[REMEMBERED_TEXTS];
    atomic_bool is_defined[WEFT_N_MPI_FUNCTIONS];
} process = {.lock = PTHREAD_MUTEX_INITIALIZER, .nowhere.is_stopped = true};

bool
weft_recorder_lock(pthread_mutex_t *lock)
{
    const bool was_busy = weft_thread.is_busy;

    weft_thread.is_busy = true;
    pthread_mutex_lock(lock);
    return was_busy;
}

void
weft_recorder_unlock(pthread_mutex_t *lock, bool was_busy)
{
    pthread_mutex_unlock(lock);
    weft_thread.is_busy = was_busy;
}

static void
read_environment(void)
{
    const int program_errno = errno;

    process.start_time = weft_now();
    weft_options_read();
    weft_collection_prepare();
    weft_recorder_is_wanted = weft_folder_choose(&process.folder);
    errno = program_errno;
}

/* The environment is read now, before the program can change it. */
__attribute__((constructor)) void
weft_recorder_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_environment);
}

__attribute__((destructor)) static void
finish(void)
{
    if (!process.journal.header)
        return;
    process.journal.header->end_time = weft_now();
    weft_collection_follow_exit(process.journal.path, process.is_defined[WEFT_MPI_Finalize]);
}

const char *
weft_recorder_get_folder(void)
{
    return process.folder.journals;
}

static bool
get_own_path(const char *suffix, char path[PATH_MAX])
{
    weft_folder_make(&process.folder);
    return snprintf(path, PATH_MAX, "%s/%s-%016" PRIx64 "%s", process.folder.journals,
                    process.folder.owner, weft_identity_of_process(), suffix) < PATH_MAX;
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
    weft_thread.polls.end = NULL;
    weft_thread.is_worker = false;
    weft_thread.packer = NULL;
    weft_counters_close(&weft_thread);
}

static void
detach_thread(void *data)
{
    WeftThread *thread = data;

    thread->is_busy = true;
    weft_counters_close(thread);

    Vacancy *vacancy = thread->is_worker ? malloc(sizeof *vacancy) : NULL;
    if (vacancy) {
        pthread_mutex_lock(&process.lock);
        *vacancy = (Vacancy){process.vacancies, thread->stream, thread->last_request,
                             thread->totals, thread->packer};
        process.vacancies = vacancy;
        pthread_mutex_unlock(&process.lock);
        thread->stream = (WeftStreamWriter){.journal = &process.nowhere};
        thread->packer = NULL;
    }
    weft_packing_close(thread);
    weft_stream_writer_close(&thread->stream);
    /* A new segment would replace the one that it had. */
    if (thread->stream.generation)
        thread->stream = (WeftStreamWriter){.journal = &process.nowhere};
    free(thread->functions.items);
    thread->functions = (WeftFunctionStack){0};
    free(thread->scratch);
    free(thread->sites);
    thread->sites = NULL;
    thread->polls.end = NULL;
    thread->scratch = NULL;
    thread->scratch_size = 0;
    thread->is_busy = false;
}

static uint32_t define_text(WeftRecordType type, uint16_t small, uint32_t id, const char *text);

/* These two need the lock. */
static uint32_t
define(const WeftRecord *record, size_t size, const void *array, size_t array_size)
{
    const WeftRation ration =
        weft_options.keeps_totals
            ? weft_rations_take(record, size, array, array_size, process.n_defined[record->type])
            : (WeftRation){.is_written = true};

    if (ration.has_failed)
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    if (ration.omission)
        define_text(WEFT_RECORD_OMISSION, 0, 0, ration.omission);
    if (!ration.is_written)
        return process.journal.is_stopped ? UINT32_MAX : ration.id;
    weft_stream_writer_append_long(&process.definitions, record, size, array, array_size);
    return process.journal.is_stopped ? UINT32_MAX : process.n_defined[record->type]++;
}

static uint32_t
define_text(WeftRecordType type, uint16_t small, uint32_t id, const char *text)
{
    WeftTextRecord record = {{.type = (uint8_t)type, .small = small}, id};

    return define(&record.head, offsetof(WeftTextRecord, text), text, strlen(text) + 1);
}

static void
open_journal(void)
{
    WeftJournalHeader header = {.start_time = process.start_time,
                                .is_without_mpi = true,
                                .packing = weft_options.packing,
                                .totals = {weft_options.keeps_totals, WEFT_MPI_Init,
                                           WEFT_MPI_Init_thread, WEFT_MPI_Finalize}};
    int error = get_own_path(WEFT_JOURNAL_SUFFIX, process.journal.path) ? 0 : ENAMETOOLONG;

    weft_identity_describe(&header);
    process.journal.launch_limit = process.folder.max_size;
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
    if (weft_options.keeps_totals)
        define_text(WEFT_RECORD_OMISSION, 0, 0, WEFT_OMISSION_ALL_BUT_TOTALS);
}

/* It needs the lock. */
static void
take_stream(WeftThread *thread)
{
    Vacancy *vacancy = thread->is_worker ? process.vacancies : NULL;

    if (vacancy) {
        process.vacancies = vacancy->next;
        thread->stream = vacancy->stream;
        thread->last_request = vacancy->last_request;
        thread->totals = vacancy->totals;
        thread->packer = vacancy->packer;
        free(vacancy);
    } else {
        thread->last_request = (WeftRequestId)process.n_threads << REQUEST_BITS_PER_THREAD;
        thread->stream =
            (WeftStreamWriter){.journal = &process.journal,
                               .id = WEFT_FIRST_THREAD_STREAM + process.n_threads++,
                               .generation = weft_options.packing != WEFT_PACKING_NONE};
    }
    pthread_setspecific(process.thread_key, thread);
}

bool
weft_recorder_attach_thread(void)
{
    const int program_errno = errno;
    const bool was_busy = weft_recorder_lock(&process.lock);

    if (!process.journal.header && weft_recorder_is_wanted)
        open_journal();
    if (process.journal.header)
        take_stream(&weft_thread);
    weft_recorder_unlock(&process.lock, true);
    if (weft_thread.stream.journal)
        weft_counters_open(&weft_thread);
    weft_thread.is_busy = was_busy;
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

uint32_t
weft_recorder_define(const WeftRecord *record, size_t size, const void *array, size_t array_size)
{
    const bool was_busy = weft_recorder_lock(&process.lock);
    uint32_t id = define(record, size, array, array_size);
    weft_recorder_unlock(&process.lock, was_busy);
    return id;
}

uint32_t
weft_recorder_define_text(WeftRecordType type, uint16_t small, uint32_t id, const char *text)
{
    const bool was_busy = weft_recorder_lock(&process.lock);
    id = define_text(type, small, id, text);
    weft_recorder_unlock(&process.lock, was_busy);
    return id;
}

WeftLocalText
weft_recorder_intern(const char *text, bool is_phase)
{
    /* A phase and another text of one spelling get neighbouring slots. */
    const size_t slot = (weft_hash_text(WEFT_HASH_START, text) + is_phase) % REMEMBERED_TEXTS;
    WeftLocalText id = 0;

    const bool was_busy = weft_recorder_lock(&process.lock);
    if (process.texts[slot].text && strcmp(process.texts[slot].text, text) == 0) {
        id = process.texts[slot].id;
    } else if (process.n_defined[WEFT_RECORD_DEFINE_TEXT] < MAX_TEXTS) {
        id = define_text(WEFT_RECORD_DEFINE_TEXT, is_phase,
                         process.n_defined[WEFT_RECORD_DEFINE_TEXT] + 1, text) +
             1;
        free(process.texts[slot].text);
        process.texts[slot].text = strdup(text);
        process.texts[slot].id = id;
    }
    weft_recorder_unlock(&process.lock, was_busy);
    return id;
}

void
weft_recorder_note_untraced(const char *function)
{
    weft_recorder_define_text(WEFT_RECORD_UNTRACED, 0, 0, function);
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
    const bool was_busy = weft_recorder_lock(&process.lock);
    if (!process.is_defined[function])
        define_text(WEFT_RECORD_DEFINE_REGION, (uint16_t)functions[function].role, function,
                    functions[function].name);
    process.is_defined[function] = true;

    const bool is_first = process.journal.header && process.journal.header->is_without_mpi;
    if (is_first)
        process.journal.header->is_without_mpi = false;
    weft_recorder_unlock(&process.lock, was_busy);
    if (is_first) {
        weft_modules_note_newer_mpi();
        weft_collection_enrol(process.folder.journals, process.journal.path,
                              process.journal.header);
    }
}

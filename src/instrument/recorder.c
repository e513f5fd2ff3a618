#include "config.h"

#include "instrument/recorder.h"

#include "base/hash.h"
#include "instrument/collection.h"
#include "instrument/counters.h"
#include "instrument/farewell.h"
#include "instrument/folder.h"
#include "instrument/identity.h"
#include "instrument/newer.h"
#include "instrument/options.h"
#include "instrument/packing.h"
#include "instrument/pause.h"
#include "instrument/placement.h"
#include "instrument/rations.h"
#include "instrument/sampling/sampler.h"
#include "instrument/scratch.h"
#include "instrument/time-window.h"
#include "instrument/watchdog.h"
#include "journal/exclusion.h"
#include "journal/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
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

typedef struct NumberedTask {
    struct NumberedTask *next;
    pid_t task;
    uint32_t number;
} NumberedTask;

static struct {
    pthread_mutex_t lock;
    NumberedTask *numbered;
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

static void
finish_spool(int status, void *unused)
{
    weft_scratch_finish();
    weft_farewell_stop();
}

/* A handler that is added this late runs after all destructors, and before those added sooner. */
__attribute__((destructor)) static void
finish(void)
{
    if (!process.journal.header)
        return;
    weft_sampler_finish();
    process.journal.header->end_time = weft_now();
    weft_collection_follow_exit(process.journal.path, process.is_defined[WEFT_MPI_Finalize]);
    if (process.journal.spool && on_exit(finish_spool, NULL) != 0)
        finish_spool(0, NULL);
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
    weft_scratch_disown();
    process.journal.spool = NULL;
    weft_sampler_disown();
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
    weft_sampler_remove_thread();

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
    free(thread->absorbed);
    thread->absorbed = NULL;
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

static WeftJournalTraits
choose_traits(void)
{
    const bool has_stacks =
        (weft_options.sample_period || weft_options.hang_after) && !weft_options.packing;

    return (has_stacks ? WEFT_JOURNAL_HAS_STACKS : 0U) |
           (weft_options.excluded ? WEFT_JOURNAL_HIDES_CALLS : 0U);
}

static void
open_journal(void)
{
    WeftJournalHeader header = {.start_time = process.start_time,
                                .is_without_mpi = true,
                                .packing = weft_options.packing,
                                .totals = {weft_options.keeps_totals, WEFT_MPI_Init,
                                           WEFT_MPI_Init_thread, WEFT_MPI_Finalize},
                                .traits = choose_traits()};
    int error = get_own_path(WEFT_JOURNAL_SUFFIX, process.journal.path) ? 0 : ENAMETOOLONG;

    weft_identity_describe(&header);
    process.journal.launch_limit = process.folder.max_size;
    process.journal.ring_limit = weft_options.ring_limit;
    error = error ? error : pthread_key_create(&process.thread_key, detach_thread);
    error = error ? error : pthread_atfork(NULL, NULL, forget_journal);
    if (error)
        weft_recorder_give_up(WEFT_NOTE_NO_JOURNAL, strerror(error));
    if (error || !weft_scratch_open_journal(&process.journal, &header))
        return;
    process.definitions =
        (WeftStreamWriter){.journal = &process.journal, .id = WEFT_DEFINITIONS_STREAM};
    define_text(WEFT_RECORD_DEFINE_PROGRAM, 0, 0, program_invocation_name);
    if (weft_options.keeps_totals)
        define_text(WEFT_RECORD_OMISSION, 0, 0, WEFT_OMISSION_ALL_BUT_TOTALS);
}

/* These two need the lock. */
static NumberedTask *
find_numbered(pid_t task)
{
    NumberedTask *numbered = process.numbered;

    while (numbered && numbered->task != task)
        numbered = numbered->next;
    return numbered;
}

static void
take_stream(WeftThread *thread)
{
    NumberedTask *numbered = process.numbered ? find_numbered((pid_t)syscall(SYS_gettid)) : NULL;
    Vacancy *vacancy = thread->is_worker && !numbered ? process.vacancies : NULL;

    if (vacancy) {
        process.vacancies = vacancy->next;
        thread->stream = vacancy->stream;
        thread->last_request = vacancy->last_request;
        thread->totals = vacancy->totals;
        thread->packer = vacancy->packer;
        free(vacancy);
    } else {
        const uint32_t number = numbered ? numbered->number : process.n_threads++;

        thread->last_request = (WeftRequestId)number << WEFT_REQUEST_THREAD_SHIFT;
        thread->stream =
            (WeftStreamWriter){.journal = &process.journal,
                               .id = WEFT_FIRST_THREAD_STREAM + number,
                               .generation = weft_options.packing != WEFT_PACKING_NONE};
    }
    /* A later thread may get the same id. */
    if (numbered)
        numbered->task = 0;
    pthread_setspecific(process.thread_key, thread);
}

uint32_t
weft_recorder_number_task(pid_t task)
{
    const bool was_busy = weft_recorder_lock(&process.lock);
    NumberedTask *numbered = find_numbered(task);

    if (!numbered && (numbered = malloc(sizeof *numbered))) {
        *numbered = (NumberedTask){process.numbered, task, process.n_threads++};
        process.numbered = numbered;
    }
    weft_recorder_unlock(&process.lock, was_busy);
    return numbered ? numbered->number : UINT32_MAX;
}

static void
start_chores(void)
{
    if (weft_options.excluded)
        weft_gate |= WEFT_GATE_HAS_EXCLUSIONS;
    weft_placement_note_process();
    weft_scratch_start(&process.journal);
    weft_time_window_start(process.start_time);
    weft_sampler_start(&process.journal);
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
    if (weft_thread.stream.journal) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;

        pthread_once(&once, start_chores);
        weft_placement_note_thread(&weft_thread);
        weft_sampler_add_thread(&weft_thread);
        weft_counters_open(&weft_thread);
    }
    weft_thread.is_busy = was_busy;
    errno = program_errno;
    return weft_thread.stream.journal != NULL;
}

void
weft_recorder_look_around(WeftThread *thread)
{
    weft_newer_divert();
    weft_farewell_renew();
    weft_placement_note_thread(thread);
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
weft_recorder_note_omission(const char *word, const char *detail)
{
    char text[PATH_MAX];

    snprintf(text, sizeof text, "%s%s%s", word, detail ? " " : "", detail ? detail : "");
    weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, text);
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
    if (weft_options.excluded &&
        weft_exclusion_has_mpi(weft_options.excluded, functions[function].name)) {
        weft_is_excluded[function] = true;
        weft_recorder_note_omission(WEFT_OMISSION_EXCLUDED, functions[function].name);
    }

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
        weft_watchdog_start();
        weft_collection_enrol(process.folder.journals, process.journal.path,
                              process.journal.header);
    }
}

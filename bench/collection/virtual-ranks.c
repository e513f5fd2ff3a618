/* The real tree and merge code, with this process split into a thread for each rank. They have
 * pseudo data, and each its own link, which makes it sleep. */
#include "config.h"

#include "study.h"

#include "journal/entries.h"
#include "trace/collection/mailbox.h"
#include "trace/collection/tree.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

#ifndef PR_FUTEX_HASH
#define PR_FUTEX_HASH 78
#define PR_FUTEX_HASH_SET_SLOTS 1
#endif

enum {
    MOST_HEAPS = 1 << 13,
    FUTEX_SLOTS = 1 << 14,
    STACK_BYTES = 1 << 17,
    NAME_SIZE = 32,
    /* For all to wait for the question. */
    SETTLING_US = 2000,
    SETTLING_US_PER_RANK = 20,
    N_TIMED_RANKS = 256,
    N_TIMINGS = 7,
};

typedef struct {
    const Setting *setting;
    const Costs *costs;
    WeftTransport *mailbox;
    WeftTreePlan *plan;
    guint *positions; /* by rank */
    guint n_requests;
    pthread_barrier_t barrier;
} Launch;

typedef struct {
    WeftTransport link;
    Launch *launch;
    guint rank;
    guint slowness;
} Rank;

static double
read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int
compare_numbers(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double
find_median(double *numbers, guint count)
{
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return numbers[(count - 1) / 2];
}

static void
use_link(const Rank *rank, gsize bytes)
{
    const Costs *costs = rank->launch->costs;

    g_usleep((gulong)(G_USEC_PER_SEC * rank->slowness *
                      (costs->latency + (double)bytes / costs->data_rate)));
}

static gboolean
send_letter(WeftTransport *link, WeftTreeAddress from, WeftTreeAddress to, GBytes *letter,
            GError **error)
{
    WeftTransport *mailbox = ((Rank *)link)->launch->mailbox;

    use_link((Rank *)link, 0);
    return mailbox->send(mailbox, from, to, letter, error);
}

static GBytes *
receive_letter(WeftTransport *link, WeftTreeAddress from, WeftTreeAddress to, GError **error)
{
    WeftTransport *mailbox = ((Rank *)link)->launch->mailbox;
    GBytes *letter = mailbox->receive(mailbox, from, to, error);

    use_link((Rank *)link, g_bytes_get_size(letter));
    return letter;
}

/* Functions with a call site each, which all ranks have; and entries that tell this one's load. */
static gboolean
make_pseudo_data(gpointer data, guint member, WeftBundle *bundle, GError **error)
{
    const Rank *rank = data;

    for (guint i = 0; weft_bundle_get_length(bundle) < N_SHARED_ENTRIES; i++) {
        char name[NAME_SIZE];
        const gsize length = (gsize)snprintf(name, sizeof name, "MPI_Function_%u", i);
        const WeftEntryId text =
            weft_bundle_add(bundle, &(WeftBundleEntry){WEFT_ENTRY_TEXT, .bytes = name,
                                                       .size = length, .rank = rank->rank});

        weft_bundle_add(bundle, &(WeftBundleEntry){WEFT_ENTRY_SITE,
                                                   1,
                                                   {text},
                                                   &(WeftAddressKey){i},
                                                   sizeof(WeftAddressKey),
                                                   rank->rank});
    }
    for (guint i = 0; i < N_OWN_ENTRIES; i++)
        weft_bundle_add(bundle,
                        &(WeftBundleEntry){WEFT_ENTRY_PROCESS, .bytes = (guint64[]){rank->rank, i},
                                           .size = 2 * sizeof(guint64), .rank = rank->rank,
                                           .note = rank->slowness});
    return TRUE;
}

static void
take_part(Rank *rank, WeftBundle *merged)
{
    const Launch *launch = rank->launch;
    g_autoptr(WeftTree) tree =
        weft_tree_new(&rank->link, &launch->plan->places[launch->positions[rank->rank]], 1, FALSE);
    GError *error = NULL;

    weft_tree_scatter(tree, NULL, &error);
    weft_tree_gather(tree, make_pseudo_data, rank, merged, &error);
    g_assert_no_error(error);
}

static gpointer
run_rank(gpointer data)
{
    Rank *rank = data;

    for (guint i = 0; i <= rank->launch->n_requests; i++) {
        pthread_barrier_wait(&rank->launch->barrier);
        take_part(rank, NULL);
        pthread_barrier_wait(&rank->launch->barrier);
    }
    return NULL;
}

/* By the loads that came with the last answer. */
static void
regroup(Launch *launch, const WeftBundle *merged)
{
    const guint n_ranks = launch->setting->n_ranks;
    g_autofree guint *slowness = g_new0(guint, n_ranks);

    g_assert_cmpuint(weft_bundle_get_length(merged), ==,
                     N_SHARED_ENTRIES + n_ranks * N_OWN_ENTRIES);
    for (WeftEntryId id = 0; id < weft_bundle_get_length(merged); id++) {
        const WeftBundleEntry entry = weft_bundle_get(merged, id);

        if (entry.kind == WEFT_ENTRY_PROCESS)
            slowness[entry.rank] = (guint)entry.note;
    }

    g_autofree guint *ranks = shape_dup_ranks(launch->setting, launch->plan, slowness);
    for (guint position = 0; position < n_ranks; position++)
        launch->positions[ranks[position]] = position;
}

static Timing
ask(Launch *launch, Rank *root)
{
    g_auto(WeftBundle) merged = {0};

    pthread_barrier_wait(&launch->barrier);
    g_usleep(SETTLING_US + SETTLING_US_PER_RANK * launch->setting->n_ranks);

    const Timing start = {read_clock(CLOCK_MONOTONIC), read_clock(CLOCK_PROCESS_CPUTIME_ID)};
    take_part(root, &merged);

    const Timing timing = {read_clock(CLOCK_MONOTONIC) - start.elapsed,
                           read_clock(CLOCK_PROCESS_CPUTIME_ID) - start.work};
    pthread_barrier_wait(&launch->barrier);
    regroup(launch, &merged);
    return timing;
}

Timing
virtual_ranks_measure(const Setting *setting, const Costs *costs, guint n_requests)
{
    const guint n_ranks = setting->n_ranks;
    g_autoptr(WeftTransport) mailbox = weft_mailbox_new();
    g_autoptr(WeftTreePlan) plan = shape_new_plan(setting);
    g_autofree guint *positions = g_new(guint, n_ranks);
    g_autofree Rank *ranks = g_new0(Rank, n_ranks + 1);
    g_autofree pthread_t *threads = g_new0(pthread_t, n_ranks);
    g_autofree double *elapsed = g_new0(double, n_requests + 1);
    g_autofree double *work = g_new0(double, n_requests + 1);
    Launch launch = {setting, costs, mailbox, plan, positions, n_requests};
    pthread_attr_t attributes;

    prctl(PR_SET_TIMERSLACK, 1);
    /* Real ranks would share neither a heap nor, where the kernel has that, a small table of
     * sleepers. */
    mallopt(M_ARENA_MAX, MOST_HEAPS);
    mallopt(M_MXFAST, 0);
    prctl(PR_FUTEX_HASH, PR_FUTEX_HASH_SET_SLOTS, FUTEX_SLOTS, 0, 0);
    pthread_barrier_init(&launch.barrier, NULL, n_ranks);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (guint rank = 0; rank < n_ranks; rank++) {
        positions[rank] = rank;
        ranks[rank] =
            (Rank){{send_letter, receive_letter}, &launch, rank, get_slowness(setting, rank)};
        if (rank > 0 && pthread_create(&threads[rank], &attributes, run_rank, &ranks[rank]) != 0)
            g_error("This system does not allow %u threads.", n_ranks);
    }

    /* The first request only tells the loads, and warms the memory. */
    for (guint i = 0; i <= n_requests; i++) {
        const Timing timing = ask(&launch, &ranks[0]);

        elapsed[i] = timing.elapsed;
        work[i] = timing.work;
    }
    for (guint rank = 1; rank < n_ranks; rank++)
        pthread_join(threads[rank], NULL);
    pthread_attr_destroy(&attributes);
    pthread_barrier_destroy(&launch.barrier);
    return (Timing){find_median(elapsed + 1, n_requests), find_median(work + 1, n_requests)};
}

typedef enum {
    STEP_PREPARING,
    STEP_WRITING,
    STEP_MERGING,
    STEP_WRITING_ALL,
    STEP_MERGING_ALL,
    N_STEPS,
} Step;

/* Writes @bundle, frees it, and merges it into @into. Adds to the two times, and returns the bytes.
 */
static gsize
pass_on(WeftBundle *bundle, WeftBundle *into, double *writing, double *merging)
{
    const double start = read_clock(CLOCK_MONOTONIC);
    g_auto(WeftBytes) bytes = {0};
    WeftEntryMap map;

    weft_bundle_write(bundle, &bytes);
    weft_bundle_clear(bundle);

    const double middle = read_clock(CLOCK_MONOTONIC);
    WeftByteReader reader = weft_byte_reader_of(bytes.data, bytes.length);
    weft_bundle_merge(into, &reader, &map);
    free(map.ids);
    *writing += middle - start;
    *merging += read_clock(CLOCK_MONOTONIC) - middle;
    return bytes.length;
}

static Growth
fit(double of_one, double of_all)
{
    const double per_rank = (of_all - of_one) / (N_TIMED_RANKS - 1);

    return (Growth){of_one - per_rank, per_rank};
}

void
virtual_ranks_time_steps(Costs *costs)
{
    double times[N_STEPS][N_TIMINGS] = {{0}};

    for (guint i = 0; i < N_TIMINGS; i++) {
        g_auto(WeftBundle) leader = {0};
        g_auto(WeftBundle) root = {0};
        gsize size = 0;

        make_pseudo_data(&(Rank){.rank = N_TIMED_RANKS}, 0, &root, NULL);
        for (guint rank = 0; rank < N_TIMED_RANKS; rank++) {
            const double start = read_clock(CLOCK_MONOTONIC);
            WeftBundle own = {0};

            make_pseudo_data(&(Rank){.rank = rank}, 0, &own, NULL);
            times[STEP_PREPARING][i] += read_clock(CLOCK_MONOTONIC) - start;
            size = pass_on(&own, &leader, &times[STEP_WRITING][i], &times[STEP_MERGING][i]);
        }
        costs->bytes =
            fit((double)size, (double)pass_on(&leader, &root, &times[STEP_WRITING_ALL][i],
                                              &times[STEP_MERGING_ALL][i]));
    }
    costs->preparing = find_median(times[STEP_PREPARING], N_TIMINGS) / N_TIMED_RANKS;
    costs->writing = fit(find_median(times[STEP_WRITING], N_TIMINGS) / N_TIMED_RANKS,
                         find_median(times[STEP_WRITING_ALL], N_TIMINGS));
    costs->merging = fit(find_median(times[STEP_MERGING], N_TIMINGS) / N_TIMED_RANKS,
                         find_median(times[STEP_MERGING_ALL], N_TIMINGS));
}

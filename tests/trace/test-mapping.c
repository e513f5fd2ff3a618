/* A model that is mapped from an index, against one that is built in memory. */
#include "config.h"

#include "support/tangle.h"
#include "trace/allowance.h"
#include "trace/index/builder.h"
#include "trace/index/paging.h"
#include "trace/index/tape.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    N_SEEDS = 4,
    MOST_RANKS = WEFT_TANGLE_RANKS + 1,
    MIB = 1 << 20,
    N_PLACES = 32,
    PLACE_BYTES = 128 << 10,
};

/* A crew of threads. */
typedef struct {
    const char *trace;
    pthread_barrier_t barrier;
    const WeftPile *const *outgoing[MOST_RANKS];
} Meeting;

typedef struct {
    WeftCrew crew;
    Meeting *meeting;
} Member;

static void
swap(WeftCrew *crew, const WeftPile *const *outgoing, WeftPile *incoming)
{
    Meeting *meeting = ((Member *)crew)->meeting;

    meeting->outgoing[crew->rank] = outgoing;
    pthread_barrier_wait(&meeting->barrier);
    for (guint32 rank = 0; rank < crew->size; rank++) {
        const WeftPile *pile = meeting->outgoing[rank][crew->rank];

        if (pile)
            weft_pile_append(&incoming[rank], pile->bulk.bytes, pile->size);
    }
    pthread_barrier_wait(&meeting->barrier);
}

static gpointer
take_part(gpointer data)
{
    Member *member = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftArchive) archive = weft_archive_open(member->meeting->trace, &error);
    WeftProgress progress = {0};
    g_autoptr(WeftAssembly) assembly = weft_assembly_new(archive, &progress, &error);
    g_auto(WeftIndexPlan) plan =
        member->crew.rank == 0 ? weft_index_plan_make(assembly, NULL) : (WeftIndexPlan){0};

    weft_index_build(assembly, &plan, &member->crew, &error);
    g_assert_no_error(error);
    return NULL;
}

static WeftModel *
build(const char *trace, guint32 n_ranks)
{
    Meeting meeting = {trace};
    Member members[MOST_RANKS];
    GThread *threads[MOST_RANKS];

    pthread_barrier_init(&meeting.barrier, NULL, n_ranks);
    for (guint32 rank = 0; rank < n_ranks; rank++) {
        members[rank] = (Member){{rank, n_ranks, swap}, &meeting};
        threads[rank] = g_thread_new("rank", take_part, &members[rank]);
    }
    for (guint32 rank = 0; rank < n_ranks; rank++)
        g_thread_join(threads[rank]);
    pthread_barrier_destroy(&meeting.barrier);

    WeftModel *model = weft_test_load(trace);
    g_assert_nonnull(model->index);
    return model;
}

static void
test_crews(void)
{
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        g_autofree char *trace = weft_tangle_write(seed);
        g_autofree char *copy = g_strconcat("plain/", trace, NULL);
        g_autoptr(WeftModel) expected = weft_test_load(trace);

        g_assert_null(expected->index);
        g_assert_cmpuint(expected->totals.unmatched[WEFT_SENDS], >, 0);
        weft_test_do("mkdir -p plain && cp -r %s plain", trace);
        for (guint32 n_ranks = 1; n_ranks <= MOST_RANKS; n_ranks++) {
            g_autoptr(WeftModel) found = build(trace, n_ranks);

            weft_assert_same_matching(expected, found);
            if (n_ranks == seed + 1)
                weft_assert_same_outputs(copy, trace);
        }
    }
}

static void
test_other_producers(void)
{
    const char *folder = g_getenv("WEFT_TEST_TRACES");
    g_autoptr(GDir) names = folder ? g_dir_open(folder, 0, NULL) : NULL;

    if (!names)
        g_test_skip("WEFT_TEST_TRACES is not set");
    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *trace = g_build_filename(folder, name, NULL);
        g_autoptr(WeftArchive) archive = weft_archive_open(trace, NULL);

        if (!archive)
            continue;
        weft_test_do("cp -r '%s' . && chmod -R u+w '%s'", trace, name);

        g_autoptr(WeftModel) expected = weft_test_load(name);
        g_autoptr(WeftModel) found = build(name, 3);
        weft_assert_same_matching(expected, found);
    }
}

static void
assert_no_pointer_is_left(gconstpointer structure, gsize size, const WeftArray *arrays, guint count)
{
    for (guint i = 0; i < count; i++)
        weft_array_point_to(&arrays[i], NULL);
    for (gsize at = 0; at < size; at += sizeof(guint64)) {
        guint64 word;

        memcpy(&word, (const guint8 *)structure + at, sizeof word);
        /* Programs and their mappings lie up here. So may a small number with its padding. */
        if (word >> 44 >= 5 && word >> 48 == 0 && (guint32)word > G_MAXUINT16 && word % 8 == 0)
            g_assert_cmpuint(at, ==, size);
    }
}

/* Else a new table would be missing from every index. */
static void
test_all_arrays_are_listed(void)
{
    g_autofree char *trace = weft_tangle_write(0);
    g_autoptr(WeftModel) model = weft_test_load(trace);
    WeftModel copy = *model;
    WeftArray arrays[WEFT_MOST_ARRAYS];

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftLocation location = model->locations[id];

        location.series = NULL;
        assert_no_pointer_is_left(&location, sizeof location, arrays,
                                  weft_location_list_arrays(&location, arrays));
    }
    copy.store = NULL;
    copy.warnings = NULL;
    copy.locations = NULL;
    assert_no_pointer_is_left(&copy, sizeof copy, arrays, weft_model_list_arrays(&copy, arrays));
}

static void
test_spilling(void)
{
    g_auto(WeftPile) pile = {0};
    const guint64 count = MIB;

    weft_allowance_limit_memory(8 * (guint64)MIB);
    weft_test_do("mkdir spill");
    weft_bulk_spill_into("spill");
    for (guint64 i = 0; i < count; i++)
        *weft_pile_add(&pile, guint64) = i * i;
    g_assert_true(pile.bulk.is_spilled);
    for (guint64 i = 0; i < count; i++)
        g_assert_cmpuint(weft_pile_get_rows(&pile, guint64)[i], ==, i * i);

    /* The files have no names, and without the folder the heap serves again. */
    weft_test_do("rmdir spill");

    g_auto(WeftBulk) bulk = weft_bulk_new(4 * (gsize)MIB);
    g_assert_false(bulk.is_spilled);
    g_assert_cmpuint(bulk.bytes[bulk.size - 1], ==, 0);
    weft_allowance_limit_memory(0);
}

static void
test_control_groups(void)
{
    weft_test_do("mkdir -p v2/job/step v1/cpu,cpuacct/job v1/memory/job && "
                 "echo 250000 100000 >v2/job/cpu.max && echo max 100000 >v2/job/step/cpu.max && "
                 "echo max >v2/job/memory.max && echo 5000 >v2/job/step/memory.high && "
                 "echo 9000 >v2/memory.max && cd v1 && echo -1 >cpu,cpuacct/cpu.cfs_quota_us && "
                 "echo 50000 >cpu,cpuacct/job/cpu.cfs_quota_us && "
                 "echo 100000 >cpu,cpuacct/job/cpu.cfs_period_us && "
                 "echo 7000 >memory/memory.limit_in_bytes && "
                 "echo 9223372036854771712 >memory/job/memory.limit_in_bytes");

    const WeftAllowance second = weft_allowance_of_groups("0::/job/step\n", "v2");
    const WeftAllowance first =
        weft_allowance_of_groups("5:pids:/\n4:cpu,cpuacct:/job\n3:memory:/job\n0::/\n", "v1");
    const WeftAllowance none = weft_allowance_of_groups("0::/job\nnonsense", "nowhere");
    g_assert_cmpfloat(second.cores, ==, 2.5);
    g_assert_cmpuint(second.memory, ==, 5000);
    g_assert_cmpfloat(first.cores, ==, 0.5);
    g_assert_cmpuint(first.memory, ==, 7000);
    g_assert_true(isinf(none.cores) && none.memory == G_MAXUINT64);

    weft_allowance_limit_threads(1);
    g_assert_cmpuint(weft_allowance_count_threads(), ==, 1);
    g_assert_cmpuint(weft_allowance_count_waiting_threads(), ==, 1);
    weft_allowance_limit_threads(0);
}

typedef struct {
    const guint8 *bytes;
    atomic_uint sum;
} Places;

static void
add_places(WeftTasks *tasks, gpointer shared)
{
    Places *places = shared;

    for (gsize place; weft_tasks_take(tasks, &place);)
        places->sum += places->bytes[place * PLACE_BYTES];
}

/* Each byte of the file is 1, so the sum counts the tasks. */
static void
test_fetching(void)
{
    const gsize size = (gsize)N_PLACES * PLACE_BYTES;
    g_autofree char *path = weft_test_dup_fresh_name();
    g_autofree char *ones = g_strnfill(size, 1);
    const int descriptor = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    guint8 is_resident = TRUE;

    g_assert_cmpint(write(descriptor, ones, size), ==, (gssize)size);
    g_assert_cmpint(fdatasync(descriptor), ==, 0);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);

    guint8 *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
    Places cold = {bytes};
    Places warm = {bytes};
    Places all = {bytes};
    madvise(bytes, size, MADV_RANDOM);
    mincore(bytes, 1, &is_resident);
    weft_paging_fetch(N_PLACES, add_places, &cold);
    weft_paging_run(N_PLACES, add_places, &all);
    weft_paging_fetch(N_PLACES, add_places, &warm);
    /* A file system in memory cannot drop its pages. */
    g_assert_cmpuint(cold.sum, ==, is_resident & 1 ? 1 : N_PLACES);
    g_assert_cmpuint(all.sum, ==, N_PLACES);
    g_assert_cmpuint(warm.sum, ==, 1);
    munmap(bytes, size);
    close(descriptor);
}

static void
test_missing_array(void)
{
    g_auto(WeftPile) pile = {0};

    weft_tape_pass_optional_array(&(WeftTape){.pile = &pile}, NULL, 1);

    WeftTape tape = weft_tape_of_pile(&pile);
    g_assert_null(weft_tape_pass_optional_array(&tape, NULL, 1));
    g_assert_false(tape.has_failed);

    tape = weft_tape_of_pile(&pile);
    g_autoptr(GArray) array = weft_tape_pass_array(&tape, NULL, 1);
    g_assert_cmpuint(array->len, ==, 0);
    g_assert_true(tape.has_failed);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/mapping/crews", test_crews);
    g_test_add_func("/mapping/other-producers", test_other_producers);
    g_test_add_func("/mapping/all-arrays-are-listed", test_all_arrays_are_listed);
    g_test_add_func("/mapping/missing-array", test_missing_array);
    g_test_add_func("/mapping/fetching", test_fetching);
    g_test_add_func("/mapping/spilling", test_spilling);
    g_test_add_func("/mapping/control-groups", test_control_groups);
    return weft_test_finish();
}

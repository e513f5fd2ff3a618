/* Journals of version 1, spelt out in numbers rather than through format.h, so that a change to
 * that cannot go unnoticed. They must open as they do here in every later release. */
#include "config.h"

#include "support/support.h"

#include <glib/gstdio.h>

enum {
    PAGE_WORDS = 512,
    N_SPOILINGS = 400,
};

#define HEAD(type, words, small, value)                                                            \
    ((guint64)(value) << 32 | (guint64)(small) << 16 | (words) << 8 | (type))
#define PAIR(low, high) ((guint64)(high) << 32 | (guint32)(low))
#define MS(n) ((n)*G_GUINT64_CONSTANT(1000000))
#define SECOND MS(1000)

/* "MPI_Send" or "MPI_Recv" as region 0, and the world. */
#define DEFINITIONS(last_four)                                                                     \
    HEAD(65, 0, 1, 3), PAIR(0, 0x5F49504D), last_four, HEAD(66, 0, 0, 3), PAIR(-1, 0), 0

typedef struct {
    guint64 words[3 * PAGE_WORDS];
} Journal;

static void
fill(Journal *journal, guint32 rank, guint64 start, const guint64 *definitions,
     gsize definitions_size, const guint64 *events, gsize events_size)
{
    const guint64 header[] = {0x4C4E524A54464557,
                              PAIR(1, 4096),
                              PAIR(rank, 2),
                              7,
                              100 + rank,
                              0,
                              start,
                              start + MS(2000),
                              0,
                              0,
                              'a' + rank};

    *journal = (Journal){{0}};
    memcpy(journal->words, header, sizeof header);
    memcpy(&journal->words[PAGE_WORDS], (guint64[]){1, 4096}, 16);
    memcpy(&journal->words[PAGE_WORDS + 2], definitions, definitions_size);
    memcpy(&journal->words[2 * PAGE_WORDS], (guint64[]){2, 4096}, 16);
    memcpy(&journal->words[2 * PAGE_WORDS + 2], events, events_size);
}

/* Rank 0 sends three ints twice, the second time as a repeat, and stalls in between. Rank 1's clock
 * is 50 s ahead at first, and gains a thousandth. */
static void
make_run(Journal journals[2])
{
    const guint64 sender_definitions[] = {DEFINITIONS(0x646E6553)};
    const guint64 sender[] = {
        HEAD(1, 2, 0, 0),
        SECOND + MS(10),
        HEAD(3, 3, 0, 0),
        PAIR(1, 9),
        PAIR(3, 4),
        HEAD(2, 2, 0, 0),
        SECOND + MS(11),
        HEAD(36, 3, 0, 0),
        SECOND + MS(100),
        SECOND + MS(300),
        HEAD(200, 2, 0, 0),
        0, /* from a later version */
        HEAD(31, 2, 12, MS(2)),
        SECOND + MS(900),
    };
    const guint64 receiver_definitions[] = {
        DEFINITIONS(0x76636552),
        HEAD(75, 0, 0, 5),
        51 * SECOND,
        -(50 * SECOND),
        100,
        2000,
        HEAD(75, 0, 0, 5),
        53 * SECOND,
        -(50 * SECOND) - MS(2),
        100,
        2000,
    };
    const guint64 receiver[] = {
        HEAD(1, 2, 0, 0),
        51 * SECOND,
        HEAD(4, 3, 0, 0),
        PAIR(-1, -1),
        PAIR(3, 4),
        HEAD(8, 3, 0, 0),
        PAIR(0, 9),
        12,
        HEAD(2, 2, 0, 0),
        51 * SECOND + MS(20),
        HEAD(31, 2, 10, MS(500)),
        51 * SECOND + MS(500),
    };

    fill(&journals[0], 0, SECOND, sender_definitions, sizeof sender_definitions, sender,
         sizeof sender);
    fill(&journals[1], 1, 51 * SECOND, receiver_definitions, sizeof receiver_definitions, receiver,
         sizeof receiver);
}

static char *
write_run(const Journal journals[2])
{
    char *folder = weft_test_dup_fresh_name();
    g_autofree char *inner = g_build_filename(folder, "journals", NULL);

    g_assert_cmpint(g_mkdir_with_parents(inner, 0777), ==, 0);
    for (guint rank = 0; rank < 2; rank++) {
        g_autofree char *path = g_strdup_printf("%s/%u.journal", inner, rank);
        FILE *file = fopen(path, "wb");

        g_assert_true(file && fwrite(&journals[rank], sizeof(Journal), 1, file) == 1 &&
                      fclose(file) == 0);
    }
    return folder;
}

static void
test_version_1(void)
{
    g_autofree Journal *journals = g_new(Journal, 2);

    make_run(journals);

    g_autofree char *folder = write_run(journals);
    g_autofree char *messages = weft_test_dup_output(
        "weft recover %s 2>/dev/null && weft dump %s --table messages 2>&1 | tail -n +2", folder,
        folder);
    g_autofree char *regions =
        weft_test_dup_output("weft dump %s --table regions | grep -v Recv | tail -n +2", folder);

    g_assert_cmpstr(messages, ==,
                    "0,1,MPI_COMM_WORLD,9,12,0.010000000,0.019980000,0\n0,1,MPI_COMM_WORLD,9,12,0."
                    "900000000,0.999000000,0\n");
    g_assert_cmpstr(regions, ==,
                    "TRACE BUFFER "
                    "FLUSH,1,0.200000000000,0.200000000000,unrecorded\nMPI_Send,2,0.003000000000,0."
                    "003000000000,point-to-point\n");
}

static void
test_newer_version(void)
{
    g_autofree Journal *journals = g_new(Journal, 2);

    make_run(journals);
    journals[1].words[1] = PAIR(1000, 4096);

    g_autofree char *folder = write_run(journals);
    g_autoptr(WeftTestRun) run =
        weft_test_run("weft recover %s; test $? = 1 -a -e %s/journals/0.journal", folder, folder);

    g_assert_cmpint(run->status, ==, 0);
    weft_assert_contains(run->err, "1.journal” needs a newer version of Weft");
}

/* Whatever happens to one journal, the other's calls are kept. */
static void
test_spoilt(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Journal *journals = g_new(Journal, 2);

    for (guint i = 0; i < N_SPOILINGS; i++) {
        make_run(journals);

        /* Not the version, nor what tells the launch. */
        const gsize page = i % 3;
        const gsize byte = (gsize)g_rand_int_range(random, page ? 0 : 32, 160);
        ((guint8 *)&journals[1].words[page * PAGE_WORDS])[byte] = (guint8)g_rand_int(random);

        g_autofree char *folder = write_run(journals);
        g_autoptr(WeftModel) model = weft_test_load(folder);
        g_assert_cmpuint(model->locations[0].ends[WEFT_SENDS].posted.length, ==, 2);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/journal/version-1", test_version_1);
    g_test_add_func("/journal/newer-version", test_newer_version);
    g_test_add_func("/journal/spoilt", test_spoilt);
    return weft_test_finish();
}

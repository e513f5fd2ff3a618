/* `weft pack` and `weft unpack` on constructed traces. */
#include "config.h"

#include "support/packs.h"
#include "support/script.h"

#include <glib/gstdio.h>
#include <math.h>

#define SAMPLES WEFT_SOURCE_FOLDER "/tests/data"

enum {
    SLOW_RANK = 2,
    STEP_NS = 10000,
    WORK_NS = 4000,
    SLOW_WORK_NS = 8000,
};

/* In each step a rank works, passes a message round a ring, writes its own record of a file, and
 * waits for all. One rank works twice as long, and all work varies by a tenth. */
static char *
write_ring(guint32 n_ranks, guint n_steps)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint32 rank = 0; rank < n_ranks; rank++) {
        for (guint step = 0; step < n_steps; step++) {
            const guint start = step * STEP_NS;
            const guint work = rank == SLOW_RANK ? SLOW_WORK_NS : WORK_NS;
            const guint done = start + work + (step % 2 ? work / 10 : 0 - work / 10);
            const guint late = start + 9000;

            g_string_append_printf(
                script,
                "%u: %u enter work; %u leave work; %u enter MPI_Sendrecv; %u send %u 1 7 64; %u "
                "recv %u 1 7 64; %u leave MPI_Sendrecv; %u enter MPI_File_write_at; %u access 1 8 "
                "%u 0; %u accessed 8; %u leave MPI_File_write_at; %u enter MPI_Barrier; %u begin; "
                "%u end 0 1 -1 0; %u leave MPI_Barrier\n",
                rank, start, done, done, done, (rank + 1) % n_ranks, late,
                (rank + n_ranks - 1) % n_ranks, late, late, late, 8 * (step * n_ranks + rank),
                late + 100, late + 100, late + 100, late + 100, start + STEP_NS, start + STEP_NS);
        }
    }
    return weft_script_write(n_ranks, script->str);
}

static double
measure(guint32 n_ranks, guint n_steps)
{
    g_autofree char *folder = write_ring(n_ranks, n_steps);
    GStatBuf status;

    weft_test_do("weft pack %s -o ring.weftpack", folder);
    g_assert_cmpint(g_stat("ring.weftpack", &status), ==, 0);
    return (double)status.st_size;
}

static void
test_round_trip(void)
{
    g_autofree char *folder = write_ring(5, 20);

    weft_test_assert_packs(folder);
}

static void
test_more_steps(void)
{
    g_assert_cmpfloat(measure(8, 500), <, 1.05 * measure(8, 50));
}

static double
find_work(const char *trace, guint rank)
{
    g_autofree char *sum = weft_test_dup_output(
        "weft dump %s --table calls | awk -F, '$1 == %u && $4 == \"work\" { sum += $6 - $5 } END { "
        "printf \"%%.0f\", sum * 1e9 }'",
        trace, rank);

    return g_ascii_strtod(sum, NULL);
}

static void
test_summary_is_true(void)
{
    const guint n_steps = 100;

    measure(16, n_steps);
    weft_test_do("weft pack ring.weftpack -o again.weftpack");
    for (guint i = 0; i < 2; i++) {
        const char *path = i ? "again.weftpack" : "ring.weftpack";
        g_autoptr(WeftModel) model = weft_test_load(path);

        g_assert_cmpfloat(fabs((double)model->duration / (n_steps * STEP_NS) - 1), <, 0.01);
        g_assert_cmpfloat(fabs(find_work(path, 0) / (n_steps * WORK_NS) - 1), <, 0.01);
        g_assert_cmpfloat(fabs(find_work(path, SLOW_RANK) / (n_steps * SLOW_WORK_NS) - 1), <, 0.01);
        g_assert_cmpuint(model->totals.messages, ==, (guint64)16 * n_steps);
        g_assert_cmpuint(model->totals.backward_messages, ==, 0);
    }
}

/* Of four ranks, three work 3,600 and 4,400 ns in turn, and one 7,200 and 8,800 ns. */
static void
test_timing_table(void)
{
    g_autofree char *folder = write_ring(4, 50);

    weft_test_assert_packs(folder);
    for (guint is_exact = 0; is_exact < 2; is_exact++) {
        g_autofree char *row = weft_test_dup_output(
            "weft dump %s.weftpack --table timing | grep ^work,", is_exact ? "exact" : "summary");
        g_auto(GStrv) cells = g_strsplit(row, ",", -1);
        const double expected[] = {5000e-9, 3600e-9, 8800e-9, 1811e-9};

        g_assert_cmpstr(cells[4], ==, "200");
        for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
            g_assert_cmpfloat(fabs(g_ascii_strtod(cells[5 + i], NULL) / expected[i] - 1), <,
                              is_exact || i == 0 ? 0.005 : 0.1);
    }
}

/* The mean wait is far too short for the first message, and too long for the others. */
static void
test_receive_follows_send(void)
{
    g_autoptr(GString) script = g_string_new("0: 0 enter setup; 9000 leave setup\n");

    for (guint at = 9000; at < 10000; at += 100)
        g_string_append_printf(script,
                               "0: %u enter MPI_Send; %u send 1 1 0 8; %u leave MPI_Send\n"
                               "1: %u enter MPI_Recv; %u recv 0 1 0 8; %u leave MPI_Recv\n",
                               at, at, at + 10, at > 9000 ? at - 80 : 0, at + 20, at + 20);

    g_autofree char *folder = weft_script_write(2, script->str);
    weft_test_do("weft pack %s -o late.weftpack", folder);

    g_autoptr(WeftModel) model = weft_test_load("late.weftpack");
    g_assert_cmpuint(model->totals.messages, ==, 10);
    g_assert_cmpuint(model->totals.backward_messages, ==, 0);
    g_assert_cmpint(model->duration, <, 10200);
}

/* Each waits for a message that the other sends only afterwards, and one for none at all. */
static void
test_impossible_order(void)
{
    g_autofree char *folder = weft_script_write(
        3, "0: 0 enter a; 10 recv 1 1 0 8; 20 send 1 1 0 8; 30 begin; 40 end 0 1 -1 0; 50 leave a\n"
           "1: 0 enter a; 10 recv 0 1 0 8; 20 send 0 1 0 8; 50 leave a\n"
           "2: 0 enter a; 10 recv 0 1 5 8; 50 leave a\n");

    weft_test_do("weft pack %s -o odd.weftpack", folder);
    weft_test_assert_same_but_times(folder, "odd.weftpack");
}

static void
assert_said(const char *line, int status, const char *part)
{
    g_autoptr(WeftTestRun) run = weft_test_run("%s", line);

    g_assert_cmpint(run->status, ==, status);
    if (part)
        weft_assert_contains(run->err, part);
    else
        g_assert_cmpstr(run->err, ==, "");
}

static void
test_every_command(void)
{
    static const char *const commands[] = {"info", "report", "dump --table io", "export -o a.svg",
                                           "compare exact.weftpack"};

    test_round_trip();
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        for (guint kind = 0; kind < 3; kind++) {
            g_autofree char *line = g_strdup_printf(
                "weft %s %s", commands[i],
                (const char *[]){"exact.weftpack", "summary.weftpack", "summary"}[kind]);

            assert_said(line, 0, kind > 0 ? "The times are reconstructed" : NULL);
        }
    }
    weft_test_do("weft info --json summary | grep '\"reconstructed_times\" *: true'");
    weft_test_do("weft info --json exact | grep '\"reconstructed_times\" *: false'");
}

static void
test_usage(void)
{
    test_round_trip();
    assert_said("weft pack exact", 2, "-o");
    assert_said("weft pack exact -o x --timing rough", 2, "summary or exact");
    assert_said("weft record --timing exact -- true", 2, "--pack");
    assert_said("weft pack exact -o nowhere/x", 1, "Cannot write “nowhere/x”");
    assert_said("weft pack exact -o exact/traces.def", 1, "exists already");
    assert_said("weft pack exact.weftpack -o ./exact.weftpack", 1, "exists already");
    assert_said("weft pack summary.weftpack -o x --timing exact", 1, "only a summary");
    assert_said("weft unpack exact.weftpack -o exact", 1, "--force");
    assert_said("weft unpack exact -o x", 1, "not a packed run");
    weft_test_do("! test -e x && weft info exact");
}

static void
test_what_is_lost(void)
{
    g_autofree char *folder = write_ring(4, 3);

    weft_test_do("mv %s flawed && touch flawed/traces.marker && rm \"$(ls flawed/traces/*.evt | "
                 "head -n 1)\"",
                 folder);
    assert_said("weft pack flawed -o flawed.weftpack", 0, "flawed/traces.marker” are not kept");
    assert_said("weft pack flawed -o flawed.weftpack", 0, "as far as they could be read: 1");
    assert_said("weft info flawed.weftpack", 0, "missing or damaged when the run was packed: 1");
    assert_said("weft unpack flawed.weftpack -o again && weft info again", 0, "file is missing");
}

/* These were packed from write_ring(5, 20), and must open for ever. */
static void
test_version_1(void)
{
    g_autofree char *folder = write_ring(5, 20);

    weft_test_assert_same_but_times(folder, SAMPLES "/version-1-summary.weftpack");
    g_assert_cmpfloat(
        fabs(find_work(SAMPLES "/version-1-summary.weftpack", SLOW_RANK) / (20 * SLOW_WORK_NS) - 1),
        <, 0.01);
    weft_test_do("weft dump %s --table calls >one && weft dump '%s/version-1-exact.weftpack' "
                 "--table calls >other && cmp one other",
                 folder, SAMPLES);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/packing/round-trip", test_round_trip);
    g_test_add_func("/packing/more-steps", test_more_steps);
    g_test_add_func("/packing/summary-is-true", test_summary_is_true);
    g_test_add_func("/packing/timing-table", test_timing_table);
    g_test_add_func("/packing/receive-follows-send", test_receive_follows_send);
    g_test_add_func("/packing/impossible-order", test_impossible_order);
    g_test_add_func("/packing/every-command", test_every_command);
    g_test_add_func("/packing/usage", test_usage);
    g_test_add_func("/packing/what-is-lost", test_what_is_lost);
    g_test_add_func("/packing/version-1", test_version_1);
    return weft_test_finish();
}

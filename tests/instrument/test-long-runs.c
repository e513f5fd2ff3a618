/* Windows, the newest events, excluded calls, and runs that hang. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"

#include "analysis/main-phase.h"

#include <stdlib.h>

/* Pairs are checked against the length that each receive itself has in the archive, which the model
 * never reads. The lengths of this program are random. Returns how many there are. */
static guint64
assert_true_pairs(const WeftModel *model)
{
    g_autofree char *wrong = weft_test_dup_output(
        "otf2-print trace/traces.otf2 | awk '$3 ~ /^[0-9]+$/ && !first { first = $3 } "
        "$1 == \"MPI_RECV\" || $1 == \"MPI_IRECV\" { sub(/,$/, \"\", $NF); for (i = 4; i < NF; "
        "i++) "
        "if ($i == \"Length:\") printf \"%%d %%.9f %%d\\n\", $2, ($3 - first) / 1e9, $(i + 1) }' | "
        "sort -u >received && "
        "weft dump trace --table messages 2>/dev/null | awk -F, 'NR == 1 { for (i = 1; i <= NF; "
        "i++) at[$i] = i; next } "
        "{ print $at[\"destination\"], $at[\"receive_s\"], $at[\"bytes\"] }' | sort -u | comm -13 "
        "received - | head");
    g_autofree char *report = weft_test_dup_output("weft report trace --json");

    g_assert_cmpstr(wrong, ==, "");
    g_assert_cmpuint(model->totals.backward_messages, ==, 0);
    g_assert_null(strstr(report, "mixed-collectives"));
    g_assert_null(strstr(report, "unfinished-run"));
    g_assert_null(strstr(report, "open-requests"));
    g_assert_null(strstr(report, "\"unreceived\""));
    return model->totals.messages;
}

static WeftModel *
record_random(const WeftTestMpi *mpi, const char *options, guint n_rounds)
{
    if (!g_file_test("random", G_FILE_TEST_EXISTS))
        weft_test_compile(mpi, "random", "-O2");
    weft_test_do("weft record -f -o trace %s -- '%s' -n %u ./random 7 %u", options, mpi->launcher,
                 n_rounds > 1000 ? 2 : MIN(mpi->many_ranks, 3), n_rounds);
    return weft_test_load_recorded("trace");
}

static guint64
count_ledgers(const char *kind)
{
    g_autofree char *count = weft_test_dup_output("cat ledger.* | grep -c ^%s", kind);

    return strtoull(count, NULL, 10);
}

static void
test_window(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = record_random(mpi, "--start-after 30ms --duration 60ms", 60000);
    g_autofree char *warnings = weft_test_dup_warnings(model);
    const WeftSpan phase = weft_main_phase_find(model);
    const guint64 n_pairs = assert_true_pairs(model);

    g_assert_cmpuint(n_pairs, >, 0);
    g_assert_cmpuint(n_pairs, <, count_ledgers("message"));
    g_assert_cmpfloat(weft_model_to_seconds(model, phase.end - phase.start), <,
                      weft_model_to_seconds(model, model->duration) / 2);
    g_assert_cmpstr(warnings, ==, "Only a window of the run was recorded.\n");
}

static void
test_keep_last(const WeftTestMpi *mpi)
{
    const char *const ways[] = {"--keep-last 1MB", "--keep-last 1MB --scratch scratch"};

    for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(WeftModel) model = record_random(mpi, ways[i], 20000);
        g_autofree char *warnings = weft_test_dup_warnings(model);
        const guint64 n_pairs = assert_true_pairs(model);

        g_assert_cmpuint(n_pairs, >, 100);
        g_assert_cmpuint(n_pairs, <, count_ledgers("message") / 2);
        g_assert_cmpuint(weft_test_count_calls(model, "MPI_Finalize"), ==, model->n_ranks);
        weft_assert_contains(warnings, "Only the newest events were kept.\n");
        g_assert_null(strstr(warnings, "wrongly"));
        weft_test_do("test $(cat trace/traces/*.evt | wc -c) -le 1000000");
    }
}

static void
test_exclude(const WeftTestMpi *mpi)
{
    static const struct {
        const char *patterns;
        const char *gone;
        gboolean keeps_messages;
    } cases[] = {
        {"'MPI_Test*,iprobe' --exclude MPI_Barrier", "MPI_Barrier", FALSE},
        {"MPI_Send,MPI_Issend,MPI_Recv", "MPI_Issend", FALSE},
        {"MPI_Irecv,MPI_Start,MPI_Ibcast", "MPI_Irecv", FALSE},
        {"'MPI_Wait*'", "MPI_Waitall", FALSE},
        {"'MPI_Comm_*,MPI_Cart_create,MPI_Allreduce'", "MPI_Comm_split", TRUE},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *option = g_strconcat("--exclude ", cases[i].patterns, NULL);
        g_autoptr(WeftModel) model = record_random(mpi, option, 600);
        const guint64 n_pairs = assert_true_pairs(model);

        g_assert_cmpuint(weft_test_count_calls(model, cases[i].gone), ==, 0);
        g_assert_cmpuint(weft_test_count_calls(model, "MPI_Sendrecv"), >, 0);
        g_assert_cmpuint(n_pairs, >=, count_ledgers("message") / (cases[i].keeps_messages ? 1 : 4));
    }
}

#define LAMMPS "lmp -in /usr/share/lammps/examples/melt/in.melt -log none"

/* The two whose size does not depend on the machine's speed are followed. */
static void
test_fit(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged("test -e /usr/share/lammps/examples/melt"))
        return;

    g_autofree char *told = weft_test_dup_output(
        "weft record --summary --fit 150kB -o totals -- '%s' -n 2 " LAMMPS " 2>&1", mpi->launcher);
    g_autofree char *json = weft_test_dup_output("weft info totals --fit 150kB --json");
    g_autofree char *roomy = weft_test_dup_output("weft info totals --fit 1GB");
    g_autoptr(JsonNode) first = weft_test_dup_match(json, "$.fits[0].options");
    const char *const advice[] = {json_node_get_string(first), "--keep-last 150kB"};

    g_assert_nonnull(advice[0]);
    weft_assert_contains(told, "To stay under 150kB");
    weft_assert_contains(told, "--duration ");
    weft_assert_contains(roomy, "under 1GB with no further option");
    weft_assert_contains(advice[0], "--exclude 'MPI_");
    g_assert_cmpfloat(weft_test_get_number(json, "$.trace_bytes"), >, 150000);
    for (guint i = 0; i < G_N_ELEMENTS(advice); i++) {
        g_assert_true(g_strstr_len(told, -1, advice[i]));
        weft_test_do("weft record -f -o trace %s -- '%s' -n 2 " LAMMPS
                     " && test $(cat trace/traces.* trace/traces/* | wc -c) -le 150000",
                     advice[i], mpi->launcher);
    }
}

static void
check_hang(const char *line, const char *stack)
{
    g_autoptr(WeftTestRun) run = weft_test_run("rm -rf trace; %s", line);

    /* A launcher may tell of the ranks that it has killed instead. */
    g_assert_true(run->status == 124 || (run->status != 0 && !g_str_has_prefix(line, "weft")));
    weft_assert_contains(run->err, "No rank made progress for 1s");
    weft_assert_contains(run->err, stack);

    g_autofree char *json =
        weft_test_dup_output("while test -e trace/journals -o -e trace/journals.spent; do sleep "
                             "0.05; done; weft report trace --json");
    g_assert_cmpfloat(weft_test_get_number(json, "$.last_stacks[0].ranks[0]"), ==, 1);
    g_assert_cmpfloat(weft_test_get_number(json, "$.last_stacks[1].ranks[0]"), ==, 0);
}

static void
test_hang(const WeftTestMpi *mpi)
{
    g_autofree char *outside = g_strdup_printf(
        "weft record -o trace --hang-after 1s -- '%s' -n 2 ./stalled sleep", mpi->launcher);
    g_autofree char *inside = g_strdup_printf(
        "'%s' -n 2 weft record -o trace --hang-after 1s --scratch scratch -- ./stalled poll",
        mpi->launcher);

    weft_test_compile(mpi, "stalled", "-O2");
    check_hang(outside, "← sleep_for_ever");
    check_hang(inside, "rank 1, outside MPI: spin_for_ever ← main");
}

static void
test_hang_outside_window(const WeftTestMpi *mpi)
{
    static const char *const windows[] = {"--start-after 1h", "--duration 300ms"};

    weft_test_compile(mpi, "stalled", "");
    for (guint i = 0; i < G_N_ELEMENTS(windows); i++) {
        g_autofree char *line =
            g_strdup_printf("weft record -o trace --hang-after 1s %s -- '%s' -n 2 ./stalled sleep",
                            windows[i], mpi->launcher);

        check_hang(line, "rank 0: MPI_Recv at stalled.c");
        weft_test_do("weft report trace --json | grep -q 'Rank 0 waits in MPI_Recv.* for rank 1'");
    }
}

static void
test_call_around_window(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "stalled", "");
    weft_test_do(
        "weft record -o trace --start-after 1s --duration 100ms -- '%s' -n 2 ./stalled late",
        mpi->launcher);
    weft_test_assert_rows("calls", "$4 == \"MPI_Recv\" { print $1 }", "0\n");
    weft_test_do("! weft report trace --json | grep '\"kind\" : \"transfer\"'");
}

static void
test_no_hang(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "stalled", "");
    weft_test_do("weft record -o trace --hang-after 1s --exclude MPI_Sendrecv_replace -- '%s' -n 2 "
                 "./stalled slow",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Finalize"), ==, 2);
}

static void
test_bad_options(void)
{
    static const char *const cases[][2] = {
        {"--hang-after 5m", "--hang-after takes a time"},
        {"--hang-after 1ms", "at least 500ms"},
        {"--duration 0", "at least 1ms"},
        {"--start-after 10:30", "--start-after takes a time"},
        {"--keep-last 1kB", "at least 64KiB"},
        {"--keep-last 1GB --max-size 1GB", "choose one"},
        {"--sample 0", "from 1Hz to 1000Hz"},
        {"--sample 2kHz", "from 1Hz to 1000Hz"},
        {"--sample 100Hz --summary", "need a full trace"},
        {"--fit 1GB", "needs --summary"},
        {"--scratch ''", "name of a folder"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("weft record %s -- true", cases[i][0]);

        g_assert_cmpint(run->status, ==, 2);
        weft_assert_contains(run->err, cases[i][1]);
    }

    g_autoptr(WeftTestRun) run = weft_test_run("weft record --exclude MPI_Sned,MPI_Send -- true");
    weft_assert_contains(run->err, "“MPI_Sned” names no call");
    g_assert_null(strstr(run->err, "“MPI_Send”"));
}

static void
test_spellings(void)
{
    static const char *const cases[][3] = {
        {"--start-after 1:30:00", "START_AFTER", "5400000000000"},
        {"--duration 1-00:00:01", "DURATION", "86401000000000"},
        {"--hang-after '2 hours'", "HANG_AFTER", "7200000000000"},
        {"--hang-after 5min", "HANG_AFTER", "300000000000"},
        {"--sample 100Hz", "SAMPLE", "10000000"},
        {"--sample 1kHz", "SAMPLE", "1000000"},
        {"--sample 20ms", "SAMPLE", "20000000"},
        {"--keep-last 64MB", "KEEP_LAST", "64000000"},
        {"--keep-last 1.5g", "KEEP_LAST", "1610612736"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *value =
            weft_test_dup_output("weft record %s -- printenv WEFT_%s", cases[i][0], cases[i][1]);

        g_assert_cmpstr(g_strchomp(value), ==, cases[i][2]);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/long-runs/window", test_window);
    weft_test_add_for_each_mpi("/long-runs/keep-last", test_keep_last);
    weft_test_add_for_each_mpi("/long-runs/exclude", test_exclude);
    weft_test_add_for_mpi("/long-runs/fit", &weft_test_openmpi, test_fit);
    weft_test_add_for_each_mpi("/long-runs/hang", test_hang);
    weft_test_add_for_mpi("/long-runs/hang-outside-window", &weft_test_openmpi,
                          test_hang_outside_window);
    weft_test_add_for_mpi("/long-runs/call-around-window", &weft_test_openmpi,
                          test_call_around_window);
    weft_test_add_for_mpi("/long-runs/no-hang", &weft_test_openmpi, test_no_hang);
    g_test_add_func("/long-runs/bad-options", test_bad_options);
    g_test_add_func("/long-runs/spellings", test_spellings);
    return weft_test_finish();
}

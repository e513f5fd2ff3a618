/* Runs that keep only totals, against what programs know that they did, what Open MPI counts, and
 * full traces. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "journal/format.h"
#include "support/json.h"

#include <math.h>

#define MATRIX                                                                                     \
    "weft export %s --view matrix -o out.csv && awk -F, 'NR > 1 { print $1, $2, $4, $3 }' "        \
    "out.csv | sort"

static void
record(const WeftTestMpi *mpi, const char *options, guint n_ranks, const char *command)
{
    weft_test_do("weft record -f %s -- '%s' -n %u %s", options, mpi->launcher, n_ranks, command);
}

/* It leaves the journals in ./totals, however the program ends. */
static void
record_unfinished(const WeftTestMpi *mpi, const char *command)
{
    weft_test_record_unfinished(mpi, 2, "totals", "totals", command);
}

/* @line has $run for the folder. */
static void
assert_same_as_trace(const char *line)
{
    g_autofree char *of_totals = weft_test_dup_output("run=totals; %s", line);
    g_autofree char *of_trace = weft_test_dup_output("run=trace; %s", line);

    g_assert_cmpstr(of_trace, !=, "");
    g_assert_cmpstr(of_totals, ==, of_trace);
}

static void
assert_same_counts(void)
{
    assert_same_as_trace("weft export $run --view profile --profile tree --sort name -o out.csv && "
                         "grep -v 'BUFFER FLUSH' out.csv | cut -d, -f1-3");
    assert_same_as_trace("weft export $run --view matrix -o out.csv && cut -d, -f1-4 out.csv");
    assert_same_as_trace(
        "weft export $run --view communicators -o out.csv && cut -d, -f1-4,7- out.csv");
    assert_same_as_trace("weft info $run --json | grep -E '\"(locations|mess.*|unmatched.*|"
                         "collectives|transfers|io_operations|parallel_regions|tasks)\"'");
}

/* Long enough for many turns. */
static void
test_ledgers(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");
    record(mpi, "--summary -o totals", 2, "./random 5 6000");

    g_autofree char *ours = weft_test_dup_output(MATRIX, "totals");
    g_autofree char *theirs = weft_test_dup_output(
        "awk '$1 == \"message\" { pair = $2 \" \" substr(FILENAME, 8); n[pair]++; b[pair] += $4 } "
        "END { for (pair in n) print pair, b[pair], n[pair] }' ledger.* | sort");
    g_autofree char *sent = weft_test_dup_output(
        "weft export totals --view communicators -o out.csv && awk -F, 'NR > 1 { b += $10 } END { "
        "print b }' out.csv");
    g_autofree char *noted =
        weft_test_dup_output("awk '$1 == \"collective\" { b += $4 } END { print b }' ledger.*");

    g_assert_cmpstr(theirs, !=, "");
    g_assert_cmpstr(ours, ==, theirs);
    g_assert_cmpstr(sent, ==, noted);
    weft_test_do("test \"$(ls totals)\" = traces.weftpack");
}

static void
test_lammps(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged(
            "ldd \"$(command -v lmp)\" | grep -q libmpi.so.40 && sed 's/^run.*/run "
            "40/' /usr/share/lammps/examples/melt/in.melt >in.melt"))
        return;
    record(mpi, "--summary -o totals", 4,
           "--mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3 --mca "
           "pml_monitoring_filename counted lmp -in in.melt -log none");

    g_autofree char *ours = weft_test_dup_output(MATRIX, "totals");
    g_autofree char *counted =
        weft_test_dup_output("awk '$1 == \"E\" { print $2, $3, $4, $6 }' counted.*.prof | sort");

    g_assert_cmpstr(counted, !=, "");
    g_assert_cmpstr(ours, ==, counted);
}

/* With phases, pauses, transfers and a call that is larger than a segment. */
static void
test_same_as_in_full(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "long-run", "-lm");
    record(mpi, "-o trace", 2, "./long-run 12000");
    record(mpi, "--summary -o totals", 2, "./long-run 12000");
    assert_same_counts();

    g_autoptr(WeftModel) totals = weft_test_load("totals");
    g_autoptr(WeftModel) trace = weft_test_load("trace");
    g_autofree char *size = weft_test_dup_output("cat trace/traces/*.evt | wc -c");

    /* The recorder's stalls are events too, and differ. */
    g_assert_cmpuint(
        totals->totals.events - 2 * weft_test_count_calls(totals, "TRACE BUFFER FLUSH"), ==,
        trace->totals.events - 2 * weft_test_count_calls(trace, "TRACE BUFFER FLUSH"));
    g_assert_cmpfloat(fabs((double)totals->totals.trace_bytes / g_ascii_strtod(size, NULL) - 1), <,
                      0.02);
}

/* A journal that has had no turn still has every event. With an older version and without its mark,
 * it gives the trace of the very same run. */
static void
copy_as_trace(void)
{
    weft_test_do(
        "rm -rf trace && cp -r totals trace && for journal in trace/journals/*.journal; do "
        "LC_ALL=C sed -i 's/events 1/nothing./' $journal && printf '\\%o' | dd "
        "of=$journal bs=1 seek=%zu conv=notrunc || exit; done",
        WEFT_PACKED_JOURNAL_VERSION,
        offsetof(WeftJournalHeader, version) + (G_BYTE_ORDER == G_BIG_ENDIAN ? 3 : 0));
}

static void
test_same_times(const WeftTestMpi *mpi)
{
    static const char *const commands[] = {"./endless polls 300", "./one-sided", "./long-run 300"};

    weft_test_compile(mpi, "endless", "");
    weft_test_compile(mpi, "one-sided", "");
    weft_test_compile(mpi, "long-run", "-lm -finstrument-functions");
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        record_unfinished(mpi, commands[i]);
        copy_as_trace();
        weft_test_do("weft recover totals && weft recover trace");
        assert_same_counts();
        assert_same_as_trace(
            "weft export $run --view profile --profile tree -o out.csv && cat out.csv");
        assert_same_as_trace("weft export $run --view communicators -o out.csv && cat out.csv");
        assert_same_as_trace(
            "weft report $run --json | grep -E '\"(parallel|load_balance|communication)\"'");
        assert_same_as_trace("weft info $run --json | grep -E '\"(events|duration_s)\"'");
    }
}

static void
test_constructs(gconstpointer compiler)
{
    g_autofree char *line =
        g_strdup_printf("%s -g -fopenmp -o constructs '" WEFT_TEST_PROGRAMS "/constructs.c'",
                        (const char *)compiler);

    if (!weft_test_require(line))
        return;
    weft_test_do("weft record -f -o trace -- ./constructs && weft record -f --summary -o totals -- "
                 "./constructs");
    assert_same_as_trace("weft dump $run --table regions | grep -v FLUSH | cut -d, -f1,2 | sort");
    assert_same_as_trace("weft info $run --json | grep -E '\"(parallel_regions|tasks)\"'");
}

/* The worker learns of neither of the last joins before its master sleeps. */
static void
test_idle_workers(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "endless", "-fopenmp");
    weft_test_do("OMP_WAIT_POLICY=passive weft record --summary -o totals -- '%s' -n 1 ./endless "
                 "serial 4000",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load("totals");
    g_autofree char *report = weft_test_dup_output("weft report totals --json");
    const WeftTallies *worker = &model->locations[1].tallies;

    g_assert_cmpuint(model->totals.parallel_regions, ==, 8000);
    g_assert_cmpuint(worker->n_parts, ==, 8000);
    g_assert_cmpint(worker->paths[0].category, ==, WEFT_CATEGORY_IDLE);
    g_assert_cmpfloat(weft_model_to_seconds(model, worker->path_tallies[0].ticks), >=, 0.4);
    g_assert_cmpfloat(weft_test_get_number(report, "$.efficiency.openmp"), >, 0);
    g_assert_cmpfloat(weft_test_get_number(report, "$.efficiency.openmp"), <, 1);
}

/* In full, its journals would have 20 MB. */
static void
test_churn(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "endless", "");
    record_unfinished(mpi, "./endless churn 30000");
    weft_test_do("test $(cat totals/journals/*.journal | wc -c) -lt 4000000");

    g_autoptr(WeftModel) model = weft_test_load("totals");
    g_autofree char *warnings = weft_test_dup_warnings(model);

    g_assert_cmpuint(model->totals.messages, ==, 60000);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Comm_dup"), ==, 60000);
    g_assert_cmpuint(model->n_communicators, ==, 2 + 100);
    g_assert_cmpuint(weft_test_count_calls(model, "(unnamed phase)"), ==, 2 * (30000 - 1024));
    weft_assert_contains(warnings, "count as the hundredth");
    weft_assert_contains(warnings, "too many names of phases");
}

static char *
dup_report_of_killed(const WeftTestMpi *mpi, const char *how, guint n_steps)
{
    g_autofree char *command = g_strdup_printf("./endless %s %u", how, n_steps);

    record_unfinished(mpi, command);
    return weft_test_dup_output("weft report totals --json");
}

/* In full, its journals would have 6 MB. */
static void
test_killed(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "endless", "");

    g_autofree char *before = dup_report_of_killed(mpi, "waitall", 200000);
    g_autofree char *after = weft_test_dup_output(
        "test $(cat totals/journals/*.journal | wc -c) -lt 1500000 && weft recover totals && test "
        "$(wc -c <totals/traces.weftpack) -lt 3000 && weft report totals --json");
    g_autoptr(WeftModel) model = weft_test_load("totals");

    g_assert_cmpstr(after, ==, before);
    g_assert_cmpuint(model->totals.messages, ==, 400000);
    weft_test_assert_text(after, "$.findings[0].kind", "deadlock");
    weft_assert_contains(after, "Rank 0 waits in MPI_Waitall at endless.c");
    weft_assert_contains(after, "Rank 1 waits in MPI_Waitall at endless.c");
}

/* A deadlock is never a guess. */
static void
test_last_stands(const WeftTestMpi *mpi)
{
    static const char *const cases[][3] = {
        {"ssend", "\"kind\" : \"deadlock\"", "waits in MPI_Ssend"},
        {"unread", "\"kind\" : \"unfinished-run\"", "are in MPI_Recv"},
        {"passed", "\"kind\" : \"unfinished-run\"", "Rank 0 waits in MPI_Recv"},
    };

    weft_test_compile(mpi, "endless", "");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *report = dup_report_of_killed(mpi, cases[i][0], 3);

        weft_assert_contains(report, cases[i][1]);
        weft_assert_contains(report, cases[i][2]);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/totals/ledgers", test_ledgers);
    weft_test_add_for_mpi("/totals/lammps", &weft_test_openmpi, test_lammps);
    weft_test_add_for_mpi("/totals/same-as-in-full", &weft_test_openmpi, test_same_as_in_full);
    weft_test_add_for_mpi("/totals/same-times", &weft_test_mpich, test_same_times);
    g_test_add_data_func("/totals/constructs/gcc", "gcc", test_constructs);
    g_test_add_data_func("/totals/constructs/clang", "clang", test_constructs);
    weft_test_add_for_mpi("/totals/idle-workers", &weft_test_openmpi, test_idle_workers);
    weft_test_add_for_mpi("/totals/churn", &weft_test_openmpi, test_churn);
    weft_test_add_for_mpi("/totals/killed", &weft_test_openmpi, test_killed);
    weft_test_add_for_mpi("/totals/last-stands", &weft_test_openmpi, test_last_stands);
    return weft_test_finish();
}

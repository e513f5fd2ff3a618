/* A replay is recorded in turn, and that trace is held against the original run's. */
#include "config.h"

#include "instrument/mpi-support.h"

#include <json-glib/json-glib.h>

#define PROGRAMS WEFT_SOURCE_FOLDER "/tests/parallel/programs"

/* Whether these find something, and so how many there are, is a matter of timing. */
#define POLLS "Test|probe|Waitsome|Win_test"

static void
compile(const WeftTestMpi *mpi, const char *name)
{
    g_autofree char *path = g_strdup_printf(PROGRAMS "/%s.c", name);

    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return;
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        weft_test_do("'%s' -pthread -o %s '%s'", mpi->compiler, name, path);
    else
        weft_test_compile(mpi, name, "");
}

/* Into ./trace, however the program ends, and from there into ./exact and ./summary. */
static void
record(const WeftTestMpi *mpi, guint n_ranks, const char *name, const char *arguments)
{
    compile(mpi, name);
    weft_test_do("weft record --force -o trace -- '%s' -n %u ./%s %s; rm -f exact summary && "
                 "weft pack trace -o exact --timing exact && weft pack trace -o summary",
                 mpi->launcher, n_ranks, name, arguments);
}

/* Records it into ./again, and returns its report. */
static JsonNode *
replay(const WeftTestMpi *mpi, guint n_ranks, const char *arguments)
{
    g_autofree char *text =
        weft_test_dup_output("weft record --force -o again -- '%s' -n %u weft replay --json %s",
                             mpi->launcher, n_ranks, arguments);
    JsonNode *report = json_from_string(text, NULL);

    g_assert_nonnull(report);
    return report;
}

static gint64
get_count(JsonNode *report, const char *key)
{
    return json_object_get_int_member(json_node_get_object(report), key);
}

static double
get_seconds(JsonNode *report, const char *key)
{
    return json_object_get_double_member(json_node_get_object(report), key);
}

static gboolean
is_complete(JsonNode *report)
{
    return json_object_get_boolean_member(json_node_get_object(report), "complete");
}

/* What the line of shell prints of the trace $t must be the same for both, and not nothing. */
static void
assert_same(const char *line)
{
    g_autofree char *original = weft_test_dup_output("t=trace; %s", line);
    g_autofree char *replayed = weft_test_dup_output("t=again; %s", line);

    g_assert_cmpstr(original, !=, "");
    g_assert_cmpstr(replayed, ==, original);
}

#define MESSAGES "weft dump $t --table messages | cut -d, -f1,2,4,5 | sort"
#define ACCESSES "weft dump $t --table io | cut -d, -f1,3-5 | sort"

/* Each rank's operations in order and with all their arguments, as libotf2 reads them. */
#define OPERATIONS                                                                                 \
    "otf2-print $t/traces.otf2 | awk '$1 ~ /^(MPI_I?SEND|MPI_COLLECTIVE_END|NON_BLOCKING_.*_"      \
    "COMPLETE|RMA_(PUT|GET|ATOMIC|REQUEST_LOCK|SYNC)|IO_(OPERATION_BEGIN|CREATE_HANDLE)|PARAMETER" \
    "_(U?INT64|STRING))$/ { $3 = \"\"; print }' | sed -E 's/ <[0-9]+>//g; s/(, Request|Matching( " \
    "Id)?)"                                                                                        \
    ": [0-9]+//; s/\"[^\"]*\\/[^\"]*\"/FILE/' | sort -s -k2,2n"

#define COMMUNICATORS                                                                              \
    "weft info $t --json | sed -n '/\"communicators\"/,/\"reconstructed_times\"/p'"
#define CALLS                                                                                      \
    "weft dump $t --table regions | cut -d, -f1,2 | grep ^MPI_ | grep -vE '" POLLS "' | sort"

static void
assert_faithful(JsonNode *report)
{
    g_autoptr(WeftModel) original = weft_test_load("trace");
    g_autoptr(WeftModel) again = weft_test_load_recorded("again");
    g_autofree char *warnings = weft_test_dup_warnings(again);

    g_assert_cmpstr(warnings, ==, "");
    g_assert_true(is_complete(report));
    g_assert_cmpint(get_count(report, "skipped"), ==, 0);
    g_assert_cmpint(get_count(report, "messages"), ==, (gint64)original->totals.messages);
    g_assert_cmpint(get_count(report, "message_bytes"), ==, (gint64)original->totals.message_bytes);
    g_assert_cmpint(get_count(report, "collectives"), ==, (gint64)original->totals.collectives);
    g_assert_cmpint(get_count(report, "transfers"), ==, (gint64)original->totals.transfers);
    g_assert_cmpint(get_count(report, "reads") + get_count(report, "writes"), ==,
                    (gint64)original->totals.accesses);
    assert_same(MESSAGES "; " ACCESSES "; " OPERATIONS "; " COMMUNICATORS);
}

static void
test_random_programs(const WeftTestMpi *mpi)
{
    static const char *const runs[][2] = {{"1 300", "exact"}, {"2 300", "summary --compute 0"}};

    for (guint i = 0; i < G_N_ELEMENTS(runs); i++) {
        record(mpi, mpi->many_ranks, "random", runs[i][0]);

        g_autoptr(JsonNode) report = replay(mpi, mpi->many_ranks, runs[i][1]);
        g_autoptr(WeftModel) again = weft_test_load("again");
        assert_faithful(report);
        assert_same(CALLS);
        weft_test_assert_ledgers(again);
    }
}

static void
test_corners(const WeftTestMpi *mpi)
{
    record(mpi, 2, "corners", "");

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary");
    g_autoptr(WeftModel) again = weft_test_load("again");
    weft_test_assert_ledgers(again);
    assert_same(MESSAGES "; " COMMUNICATORS);
    g_assert_cmpuint(weft_test_count_calls(again, "MPI_Cancel"), ==, 2);
    /* Three on each rank failed. */
    g_assert_cmpuint(weft_test_count_calls(again, "MPI_Send"), ==, 3);
}

static void
test_communicators(const WeftTestMpi *mpi)
{
    record(mpi, mpi->many_ranks, "groups", "");

    g_autoptr(JsonNode) report = replay(mpi, mpi->many_ranks, "summary");
    assert_faithful(report);
    assert_same(CALLS);
}

static void
test_one_sided(const WeftTestMpi *mpi)
{
    static const char *const programs[] = {"one-sided", "epochs"};

    for (guint i = 0; i < G_N_ELEMENTS(programs); i++) {
        record(mpi, 2, programs[i], "");

        g_autoptr(JsonNode) report = replay(mpi, 2, "summary");
        g_assert_cmpint(get_count(report, "transfers"), >=, 12);
        assert_faithful(report);
    }
}

static void
test_files(const WeftTestMpi *mpi)
{
    record(mpi, 2, "files", "");

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary");
    assert_faithful(report);
    weft_test_do("! ls -d weft-replay-*");
}

static void
test_scratch(const WeftTestMpi *mpi)
{
    weft_test_do("mkdir own scratch && head -c 4000 /dev/zero >own/input");
    record(mpi, 2, "storage", "own/input \"$PWD/own/../output\" own/../temporary");
    weft_test_do("for f in own/input output temporary; do echo mine >$f; done");

    g_autoptr(JsonNode) report = replay(mpi, 2, "exact --scratch scratch --keep");
    g_autofree char *own = weft_test_dup_output("cat own/input output temporary; ls own");
    g_autofree char *sizes = weft_test_dup_output(
        "cd '%s' && test \"$(dirname \"$PWD\")\" -ef \"$OLDPWD/scratch\" && stat -c '%%n %%s' *",
        json_object_get_string_member(json_node_get_object(report), "scratch"));
    assert_faithful(report);
    assert_same(CALLS);
    g_assert_cmpstr(own, ==, "mine\nmine\nmine\ninput\n");
    g_assert_cmpstr(sizes, ==, "file-0 4040\nfile-1 9000\n");

    g_autoptr(JsonNode) io_report = replay(mpi, 2, "summary --only io --scratch own");
    g_autoptr(WeftModel) again = weft_test_load_recorded("again");
    g_autofree char *left = weft_test_dup_output("ls own");
    assert_same(ACCESSES);
    g_assert_cmpuint(again->totals.messages + again->totals.collectives, ==, 0);
    g_assert_cmpfloat(get_seconds(io_report, "compute"), ==, 0);
    g_assert_cmpstr(left, ==, "input\n");
}

static void
test_pauses(const WeftTestMpi *mpi)
{
    record(mpi, 2, "structure", "");

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary");
    assert_same(MESSAGES);
    /* Two sends and a broadcast, whose other ends lie in rank 1's pause. */
    g_assert_cmpint(get_count(report, "skipped"), ==, 3);
    g_assert_cmpint(get_count(report, "collectives"), ==, 1);
    g_assert_true(is_complete(report));

    record(mpi, 2, "awkward", "torn");

    g_autoptr(JsonNode) torn = replay(mpi, 2, "summary");
    g_assert_cmpint(get_count(torn, "transfers"), ==, 8);
    g_assert_cmpint(get_count(torn, "collectives"), ==, 4);
}

static void
test_threads(const WeftTestMpi *mpi)
{
    record(mpi, 2, "threads", "");

    g_autoptr(JsonNode) report = replay(mpi, 2, "exact");
    g_autoptr(WeftTestRun) run = weft_test_run("'%s' -n 2 weft replay summary", mpi->launcher);
    assert_same(MESSAGES);
    g_assert_cmpint(run->status, ==, 1);
    weft_assert_contains(run->err, "--timing exact");

    record(mpi, 2, "awkward", "threaded");

    g_autoptr(JsonNode) blocking = replay(mpi, 2, "exact");
    assert_same(MESSAGES);
    g_assert_cmpint(get_count(blocking, "collectives"), ==, 2);
}

static void
test_far_wildcard(const WeftTestMpi *mpi)
{
    record(mpi, 2, "awkward", "far");

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary");
    assert_faithful(report);
    weft_test_do("otf2-print trace/traces.otf2 | grep -q 'weft::source.*-1)' && "
                 "! otf2-print again/traces.otf2 | grep -E 'weft::(source|tag)[^)]*-1\\)'");
}

static void
test_killed(const WeftTestMpi *mpi)
{
    const gint64 n_ranks = mpi->many_ranks;

    record(mpi, 2, "awkward", "stuck");

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary");
    assert_same(MESSAGES);
    g_assert_false(is_complete(report));
    g_assert_cmpint(get_count(report, "messages"), ==, 40);
    g_assert_cmpint(get_count(report, "collectives"), ==, 0);
    g_assert_cmpint(get_count(report, "transfers"), ==, 1);
    g_assert_cmpint(get_count(report, "writes"), ==, 2);
    weft_test_do("! ls -d weft-replay-*");

    /* Of twenty rounds, the last rank is paused in ten, which takes ten messages from each side. */
    record(mpi, mpi->many_ranks, "awkward", "uneven");

    g_autoptr(JsonNode) uneven = replay(mpi, mpi->many_ranks, "exact");
    g_assert_false(is_complete(uneven));
    g_assert_cmpint(get_count(uneven, "messages"), ==, 20 * n_ranks - 2 * 10);
}

static void
test_deadlocked(const WeftTestMpi *mpi)
{
    compile(mpi, "ending");
    weft_test_do("weft record -o trace -- '%s' -n 2 ./ending hang 7 & "
                 "until test -s ledger.0 -a -s ledger.1; do sleep 0.1; done; "
                 "kill -9 $(cat ledger.0 ledger.1); wait; weft pack trace -o summary",
                 mpi->launcher);

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary --compute 0");
    assert_same(MESSAGES);
    g_assert_false(is_complete(report));
    g_assert_cmpint(get_count(report, "messages"), ==, 14);
}

/* A delay is never short, however busy the machine is. */
static void
test_compute(const WeftTestMpi *mpi)
{
    record(mpi, 2, "awkward", "slow");

    g_autoptr(JsonNode) report = replay(mpi, 2, "summary --compute 2");
    g_assert_cmpfloat(get_seconds(report, "recorded_s"), >=, 0.39);
    g_assert_cmpfloat(get_seconds(report, "replayed_s"), >=, 0.78);
}

static void
test_unsafe_sends(const WeftTestMpi *mpi)
{
    static const char small_buffers[] = "OMPI_MCA_btl_vader_eager_limit=256";

    record(mpi, 2, "awkward", "unsafe");

    g_autoptr(WeftTestRun) run =
        weft_test_run("%s '%s' -n 2 weft replay exact --timeout 1", small_buffers, mpi->launcher);
    g_assert_cmpint(run->status, ==, 1);
    weft_assert_contains(run->err, "has waited in MPI_Send");
    weft_test_do("%s '%s' -n 2 weft replay exact --buffered | grep '^Messages  *2 '", small_buffers,
                 mpi->launcher);
}

static void
assert_refusal(const WeftTestMpi *mpi, guint n_ranks, const char *arguments, int status,
               const char *message)
{
    g_autoptr(WeftTestRun) run =
        weft_test_run("'%s' -n %u weft replay %s", mpi->launcher, n_ranks, arguments);
    const char *line = strstr(run->err, "weft: ");

    g_assert_cmpint(run->status, ==, status);
    weft_assert_contains(line, message);
    g_assert_null(strstr(line + 1, "weft: "));
}

static void
test_refusals(const WeftTestMpi *mpi)
{
    record(mpi, 2, "files", "");
    weft_test_do("head -c 300 exact >cut");
    assert_refusal(mpi, 3, "exact", 1, "recorded on 2 ranks, but this launch has 3");
    assert_refusal(mpi, 2, "trace", 1, "weft pack");
    assert_refusal(mpi, 2, "cut", 1, "“cut”");
    assert_refusal(mpi, 2, "exact --scratch nowhere", 1, "“nowhere”");
    assert_refusal(mpi, 2, "exact --compute -1", 2, "--compute");
    assert_refusal(mpi, 2, "exact --only messages", 2, "--only");
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/replay/random-programs", test_random_programs);
    weft_test_add_for_each_mpi("/replay/corners", test_corners);
    weft_test_add_for_each_mpi("/replay/communicators", test_communicators);
    weft_test_add_for_each_mpi("/replay/one-sided", test_one_sided);
    weft_test_add_for_each_mpi("/replay/files", test_files);
    weft_test_add_for_each_mpi("/replay/scratch", test_scratch);
    weft_test_add_for_each_mpi("/replay/pauses", test_pauses);
    weft_test_add_for_each_mpi("/replay/threads", test_threads);
    weft_test_add_for_each_mpi("/replay/far-wildcard", test_far_wildcard);
    weft_test_add_for_each_mpi("/replay/killed", test_killed);
    weft_test_add_for_each_mpi("/replay/deadlocked", test_deadlocked);
    weft_test_add_for_mpi("/replay/compute", &weft_test_openmpi, test_compute);
    weft_test_add_for_mpi("/replay/unsafe-sends", &weft_test_openmpi, test_unsafe_sends);
    weft_test_add_for_each_mpi("/replay/refusals", test_refusals);
    return weft_test_finish();
}

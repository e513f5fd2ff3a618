/* `weft sense`: on a stored experiment, on a stand-in whose times are known, and on a real program.
 */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"

#include <math.h>

#define STORED                                                                                     \
    "mkdir -p stored && cp '" WEFT_SOURCE_FOLDER                                                   \
    "/tests/data/version-1.experiment' stored/experiment"
#define SENSE "weft sense --loads none --bandwidths 1GB/s "

static void
assert_near(const char *json, const char *path, double expected)
{
    g_autofree char *whole = g_strconcat("$.programs[0].", path, NULL);

    g_assert_cmpfloat(fabs(weft_test_get_number(json, whole) / expected - 1), <, 1e-6);
}

static void
assert_said(const char *line, int status, const char *part)
{
    g_autoptr(WeftTestRun) run = weft_test_run("%s", line);

    g_assert_cmpint(run->status, ==, status);
    weft_assert_contains(run->err, part);
}

static void
test_stored(void)
{
    g_autofree char *json = weft_test_dup_output(
        STORED " && weft sense --show stored stored --json --export a.svg --export a.csv");

    weft_test_assert_text(json, "$.programs[0].class", "both");
    weft_test_assert_text(json, "$.programs[0].bandwidth.sensitive", "no");
    weft_test_assert_text(json, "$.pairs[0].may_share", "no");
    assert_near(json, "time_s.value", 2);
    assert_near(json, "latency.points[1].slowdown.value", 1.32);
    /* A tenth of the way from 2% at 1 µs to 32% at 10 µs. */
    assert_near(json, "latency.tolerance.value", 1.9e-6);
    assert_near(json, "bandwidth.tolerance.value", -1);
    assert_near(json, "load.points[0].slowdown.value", 1.5);
    assert_near(json, "load.points[0].whole_slowdown.value", 3);
    assert_near(json, "load.points[0].control_slowdown.value", 2);
    assert_near(json, "disruption.slowdown.value", 1.5);
    assert_near(json, "energy_j.value", -1);
    weft_test_do("grep -c \"^'=app<b>,\" a.csv | grep -x 36 && test -s a.svg && weft sense --show "
                 "stored | grep RAPL");

    g_autofree char *unfair = weft_test_dup_output(
        "sed -i s/time_s=4/time_s=40/ stored/experiment && weft sense --show stored --json");
    weft_test_assert_text(unfair, "$.programs[0].load.sensitive", "unclear");

    assert_said("sed -i s/version=1/version=2/ stored/experiment && weft sense --show stored", 1,
                "needs a newer version");
    assert_said("echo = >stored/experiment && weft sense --show stored", 1,
                "“stored/experiment” is damaged");
    assert_said("weft sense --show nowhere", 1, "“nowhere/experiment”");
}

/* It says that it took a second, and 10,000 latencies more; and uses 5 J, as the counter goes
 * round. */
static void
write_stand_in(const char *mishap)
{
    g_autofree char *script = g_strdup_printf(
        "#!/bin/sh\n"
        "echo \"${WEFT_LATENCY:-quiet} ${WEFT_BANDWIDTH:-}\" >>runs\n"
        "n=$(wc -l <runs)\n"
        "%s\n"
        "echo $(((n * 5000000) %% 12000000)) >power/intel-rapl:0/energy_uj\n"
        "ln -s $((1000000000 + 10000 * ${WEFT_LATENCY:-0})) \"$WEFT_JOURNALS/1-a.span\"\n"
        "ln -s 5 \"$WEFT_JOURNALS/1-b.span\"\n",
        mishap);

    g_assert_true(g_file_set_contents("app", script, -1, NULL));
    weft_test_do("chmod +x app && rm -rf runs weft-sense-app && mkdir -p power/intel-rapl:0 && cd "
                 "power/* && echo package-0 >name && echo 0 >energy_uj && echo 12000000 "
                 ">max_energy_range_uj");
}

static void
test_known_times(void)
{
    write_stand_in("");

    g_autofree char *json = weft_test_dup_output("WEFT_POWERCAP=power " SENSE
                                                 "--latencies 1ms,2us,300us --json -- ./app");

    weft_test_assert_text(json, "$.programs[0].class", "sensitive");
    assert_near(json, "latency.tolerance.value", 5e-6);
    assert_near(json, "latency.points[1].slowdown.value", 4);
    assert_near(json, "energy_j.value", 5);
    /* Five rounds of all but the harshest latency, the first in order and the others not. */
    assert_near(json, "runs", 25);
    weft_test_do("test \"$(head -n 5 runs | xargs)\" = 'quiet 0 0 2000 0 300000 0 0 1000000000' && "
                 "test $(paste - - - - - <runs | sort -u | wc -l) -gt 2");
}

static void
test_interruption(void)
{
    write_stand_in(
        "[ $n != 6 ] || { setsid sleep 50 & echo $! >left; kill -TERM $PPID; sleep 50; }");
    assert_said(SENSE "--latencies 1us -- ./app", 128 + 15, "the same command goes on");
    weft_test_do("! kill -0 $(cat left)");
    assert_said(SENSE "--latencies 2us -- ./app", 1, "other options");
    assert_said(SENSE "--latencies 1us -- ./app", 0, "Run 6 of 20, about");
    weft_test_do("test $(wc -l <runs) = 21");
    assert_said(SENSE "--latencies 1us --repeats 6 -- ./app", 0, "Run 21 of 24");
}

static void
test_failures(void)
{
    write_stand_in("[ $n != 3 ] || { echo broken; exit 7; }; [ $n != 5 ] || sleep 50");
    assert_said(SENSE "--latencies 1us --timeout 2s --json -- ./app >out", 0,
                "Run 3 (with 1.00 µs more latency) failed: it ended with status 7");
    weft_test_do("grep broken weft-sense-app/failed-3.log && grep 'failed_runs.*: 2' out && grep "
                 "failure=timeout weft-sense-app/experiment");

    assert_said(SENSE "-- false", 1, "status 1");
    assert_said(SENSE "-- true", 1, "MPI_Init");
    assert_said(SENSE "-- ./none", 1, "Cannot run “./none”");
    assert_said("weft sense -- ./app", 2, "--load-launcher");
    assert_said("weft sense --loads 200% -- ./app", 2, "“200%”");
    assert_said("weft sense --export a.txt -- ./app", 2, "a.txt");
    assert_said("weft sense -f --latencies none --bandwidths none --load-launcher false -- ./app",
                1, "the load did not run");
}

/* Fifty messages in a row take fifty latencies at least. */
static void
test_real_program(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");

    g_autofree char *json = weft_test_dup_output(
        "weft sense --repeats 1 --latencies 4ms --bandwidths none --loads 50%% --json -- '%s' -n 2 "
        "./ending well 50",
        mpi->launcher);

    weft_test_assert_text(json, "$.programs[0].name", "ending");
    weft_test_assert_text(json, "$.programs[0].class", "not distinguishable from noise");
    assert_near(json, "runs", 7);
    g_assert_cmpfloat(weft_test_get_number(json, "$.programs[0].failed_runs"), ==, 0);
    g_assert_cmpfloat(weft_test_get_number(json, "$.programs[0].latency.points[0].time_s.value"),
                      >=, 0.19);
    g_assert_cmpfloat(weft_test_get_number(json, "$.programs[0].load.points[0].slowdown.value"), >,
                      0);
    g_assert_cmpfloat(weft_test_get_number(json, "$.programs[0].disruption.control_slowdown.value"),
                      >, 0);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    g_test_add_func("/sensing/stored", test_stored);
    g_test_add_func("/sensing/known-times", test_known_times);
    g_test_add_func("/sensing/interruption", test_interruption);
    g_test_add_func("/sensing/failures", test_failures);
    weft_test_add_for_each_mpi("/sensing/real-program", test_real_program);
    return weft_test_finish();
}

/* predict, as a script and a reader see it. */
#include "config.h"

#include "support/slow-run.h"

#include <json-glib/json-glib.h>
#include <math.h>

static double
ask(const char *arguments, const char *path)
{
    g_autofree char *text = weft_test_dup_output("weft predict %s --json", arguments);
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    g_autoptr(JsonNode) found = json_path_query(path, root, NULL);

    g_assert_cmpuint(json_array_get_length(json_node_get_array(found)), ==, 1);
    return json_array_get_double_element(json_node_get_array(found), 0);
}

#define assert_answer(arguments, path, expected)                                                   \
    g_assert_cmpfloat(fabs(ask(arguments, path) / (expected)-1), <, 1e-6)

static void
assert_says(const char *arguments, const char *part)
{
    g_autofree char *text = weft_test_dup_output("weft predict %s | tr -s ' \\n' ' '", arguments);

    weft_assert_contains(text, part);
}

/* The run has ten barriers of two levels. Rank 0 computes for 12 ms in all, and the others for 4.
 */
static void
test_figures(void)
{
    assert_answer("run", "$.recorded_s", 0.012);
    assert_answer("run", "$.predicted_s", 0.012);
    assert_answer("run --latency +20us", "$.predicted_s", 0.0124);
    assert_answer("run --latency 1ms", "$.predicted_s", 0.032);
    assert_answer("run --latency -1us", "$.predicted_s", 0.012);
    assert_answer("run --speed-up solve=2", "$.predicted_s", 0.006);
    assert_answer("run --speed-up '*=4' --speed-up 's*e=0.5x'", "$.predicted_s", 0.024);
    assert_answer("run", "$.tolerances[1].added_latency_s", 30e-6);
    assert_answer("run --bandwidth 1GB/s", "$.scenario.bytes_per_s", 1e9);
    assert_answer("run --bandwidth 10Gbit/s", "$.scenario.bytes_per_s", 1.25e9);
    assert_answer("run --bandwidth 10Gbps", "$.scenario.bytes_per_s", 1.25e9);
    assert_answer("run --eager-limit 64KiB", "$.network.eager_limit_bytes", 65536);
}

static void
test_text(void)
{
    assert_says(
        "run --latency +20us",
        "With 20.0 µs more latency, the run would take 12.4 ms instead of 12.0 ms (+3.3%).");
    assert_says("run", "5% +30.0 µs");
    assert_says("run --latency -1us", "is less than what was to be taken off");
    assert_says("run --bandwidth 1GB/s --shared-link", "1 GB/s for all ranks together");
}

static void
test_files(void)
{
    g_autofree char *table =
        weft_test_dup_output("weft predict run -o curve.csv >/dev/null && cat curve.csv");
    g_autofree char *alone = weft_script_write(1, "0: 0 enter main; 10 leave main");
    g_autoptr(WeftTestRun) empty = weft_test_run("weft predict %s -o empty.png", alone);

    weft_assert_contains(table, "added_latency_s,predicted_s\n0,0.012\n2e-05,0.0124\n");
    weft_test_do("weft predict run --latency +1ms -o curve.svg && test -s curve.svg");
    g_assert_cmpint(empty->status, ==, 0);
    weft_assert_contains(empty->err, "nothing to show");
    weft_assert_contains(empty->out, "no messages or collectives");
}

static void
test_packed(void)
{
    weft_test_do("weft pack run -o run.weftpack");
    g_assert_cmpfloat(ask("run.weftpack", "$.predicted_s"), ==,
                      ask("run.weftpack", "$.recorded_s"));
    assert_says("run.weftpack", "reconstructed from a summary");
}

static void
test_wrong_usage(void)
{
    static const struct {
        const char *arguments;
        const char *complaint;
    } cases[] = {
        {"", "Name a trace"},
        {"run --latency fast", "--latency takes"},
        {"run --latency +-1us", "--latency takes"},
        {"run --latency ''", "--latency takes"},
        {"run --latency nan", "--latency takes"},
        {"run --bandwidth 0", "--bandwidth takes"},
        {"run --bandwidth -1GB/s", "--bandwidth takes"},
        {"run --shared-link", "needs a --bandwidth"},
        {"run --eager-limit some", "--eager-limit takes"},
        {"run --speed-up solve", "--speed-up takes"},
        {"run --speed-up solve=0", "--speed-up takes"},
        {"run --speed-up =2", "--speed-up takes"},
        {"run --speed-up slove=2", "is called “slove”"},
        {"run --speed-up MPI_Barrier=2", "No region outside MPI"},
        {"run -o plot.txt", "plot.txt"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("weft predict %s", cases[i].arguments);

        weft_assert_contains(run->err, cases[i].complaint);
        g_assert_cmpint(run->status, ==, 2);
        g_assert_cmpstr(run->out, ==, "");
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *script = weft_test_dup_slow_run(3, 1000, 400, 3000);
    g_autofree char *path = weft_script_write(3, script);
    weft_test_do("mv %s run", path);
    g_test_add_func("/predict/figures", test_figures);
    g_test_add_func("/predict/text", test_text);
    g_test_add_func("/predict/files", test_files);
    g_test_add_func("/predict/packed", test_packed);
    g_test_add_func("/predict/wrong-usage", test_wrong_usage);
    return weft_test_finish();
}

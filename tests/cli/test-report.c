/* report and compare, as a script and a reader see them. */
#include "config.h"

#include "support/slow-run.h"

#include <json-glib/json-glib.h>
#include <math.h>

static void
write_run(const char *name, guint n_ranks, guint first_us, guint others_us, guint fifth_us)
{
    g_autofree char *script = weft_test_dup_slow_run(n_ranks, first_us, others_us, fifth_us);
    g_autofree char *path = weft_script_write(n_ranks, script);

    weft_test_do("mv %s %s", path, name);
}

static JsonNode *
ask(const char *arguments)
{
    g_autofree char *text = weft_test_dup_output("weft %s --json", arguments);

    return json_from_string(text, NULL);
}

static void
assert_number(JsonNode *root, const char *path, double expected)
{
    g_autoptr(JsonNode) found = json_path_query(path, root, NULL);

    g_assert_cmpuint(json_array_get_length(json_node_get_array(found)), ==, 1);
    if (fabs(json_array_get_double_element(json_node_get_array(found), 0) - expected) > 1e-7)
        g_error("%s is not %g", path, expected);
}

static void
assert_says(const char *command, const char *part)
{
    g_autofree char *text = weft_test_dup_output("%s 2>&1 | tr -s ' \\n' ' '", command);

    weft_assert_contains(text, part);
}

static void
test_figures(void)
{
    g_autoptr(JsonNode) report = ask("report slow");
    g_autoptr(JsonNode) range = ask("report slow --from 4ms --to 7ms");

    assert_number(report, "$.waits.collective_s", 2 * 0.008);
    assert_number(report, "$.waits.late_sender_s", 0);
    assert_number(report, "$.efficiency.load_balance", 20.0 / 36);
    assert_number(report, "$.efficiency.communication", 1);
    assert_number(report, "$.critical_path.length_s", 0.012);
    assert_number(report, "$.critical_path.by_rank_s[0]", 0.012);
    assert_number(report, "$.loops[0].iterations", 10);
    assert_number(report, "$.findings[*].cost_s", 0.016);
    assert_number(report, "$.findings[0].at_s", 0.0044);
    assert_number(report, "$.findings[0].cause_rank", 0);
    g_assert_true(json_object_get_null_member(json_node_get_object(report), "deadlock"));
    assert_number(range, "$.efficiency.parallel", 3.8 / 9);
}

static void
test_words(void)
{
    assert_says("weft report slow", "Ranks 1, 2 wait 16.0 ms (44% of all ranks’ time) in "
                                    "MPI_Barrier, because rank 0 computes longer in solve.");
    assert_says("weft report even", "nothing significant");
    assert_says("weft report even --from 1s", "leave nothing");
    assert_says("weft compare even", "Name two traces");
}

static void
test_clocks(void)
{
    g_autofree char *path =
        weft_script_write(2, "0: 0 enter main; 900 send 1 1 0 8; 1000 leave main\n1: 0 enter main; "
                             "100 recv 0 1 0 8; 1000 leave main");

    weft_test_do("mv %s skewed && cp -r skewed before", path);

    g_autoptr(JsonNode) mended = ask("report --fix-clocks skewed");
    assert_says("weft report skewed", "clocks disagree");
    assert_number(mended, "$.backward_messages", 0);
    weft_test_do("diff -r skewed before");
}

static void
test_compare(void)
{
    g_autoptr(JsonNode) pair = ask("compare even slow -o pair.svg");

    assert_number(pair, "$.runs[1].speed_up", 10.0 / 12);
    assert_number(pair, "$.regions[0].change_s", 0.016 / 3);
    assert_number(pair, "$.waits[0].change_s", 0.016 / 3);
    assert_number(pair, "$.computing_by_rank[0].change_s", -0.006);
    assert_says("weft compare even slow", "MPI_Barrier 0 s 5.33 ms +5.33 ms");
    weft_test_do("test -s pair.svg");
}

/* Four ranks halve the time of two. With eight, rank 0 gets no faster. */
static void
test_scaling(void)
{
    write_run("four", 4, 500, 500, 500);
    write_run("eight", 8, 500, 250, 500);

    g_autoptr(JsonNode) strong = ask("compare eight even four -o plot.png");
    g_autoptr(JsonNode) weak = ask("compare even four --scaling weak");
    assert_number(strong, "$.runs[1].scaling_efficiency", 1);
    assert_number(strong, "$.runs[2].speed_up", 2);
    assert_number(strong, "$.stops_scaling[*].from_ranks", 8);
    assert_number(weak, "$.runs[1].speed_up", 4);
    assert_says("weft compare even four eight", "MPI_Barrier stops scaling at 8 ranks");
    assert_says("weft compare even four eight -o plot.csv && cat plot.csv", "four,4,0.005,2,1,");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    write_run("slow", 3, 1000, 400, 3000);
    write_run("even", 2, 1000, 1000, 1000);
    g_test_add_func("/report/figures", test_figures);
    g_test_add_func("/report/words", test_words);
    g_test_add_func("/report/clocks", test_clocks);
    g_test_add_func("/report/compare", test_compare);
    g_test_add_func("/report/scaling", test_scaling);
    return weft_test_finish();
}

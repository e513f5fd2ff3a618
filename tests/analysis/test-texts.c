/* What users type and read: searches, bounds, and the names of communicators. */
#include "config.h"

#include "analysis/communicators.h"
#include "analysis/query.h"
#include "analysis/values.h"
#include "support/script.h"

static void
test_queries(void)
{
    static const char *const cases[][2] = {
        {"  ", ""},
        {"wait", "wait"},
        {"Rank 3 MPI_Wait", "MPI_Wait rank:3"},
        {"tag=7 size > 1 KiB", "tag:7 size:>=1025"},
        {"size 4k-8k to:2", "to:2 size:4KiB..8KiB"},
        {"from 1..3 duration<1.5ms", "from:1..3 duration:<=1499999ns"},
        {"copy to device", "copy to device"},
        {"\"send tag 3\" time:1us..2us", "\"send tag 3\" time:1us..2us"},
        {"size>=0", "size:>=0"},
        {"rank>=0", "rank:>=0"},
    };
    static const char *const wrong[] = {"tag:x", "tag 5..3", "size:1XB", "rank<0",
                                        "duration 1,5ms"};
    g_autoptr(WeftModel) model = weft_script_load(1, "0: 0 fork");

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        WeftQuery query;
        WeftQuery again;

        g_assert_true(weft_query_parse(model, cases[i][0], &query, NULL));

        g_autofree char *text = weft_query_dup_text(model, &query);
        g_assert_cmpstr(text, ==, cases[i][1]);
        g_assert_true(weft_query_parse(model, text, &again, NULL) &&
                      weft_query_equal(&query, &again));
    }
    for (guint i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) error = NULL;
        WeftQuery query;

        g_assert_false(weft_query_parse(model, wrong[i], &query, &error));
        weft_assert_contains(error->message, "takes a value or a rising range");
    }
}

static void
test_sets(void)
{
    g_autoptr(WeftIdSet) set = NULL;

    g_assert_true(weft_values_parse_ids("", "12, 0-3,2..7", &set, NULL));
    weft_id_set_toggle(&set, 5);
    weft_id_set_toggle(&set, 11);
    weft_id_set_toggle(&set, 0);

    g_autofree char *text = weft_id_set_dup_text(set);
    g_assert_cmpstr(text, ==, "1-4,6-7,11-12");
    g_assert_false(weft_values_parse_ids("", "1,,2", &set, NULL));
}

static void
test_communicator_labels(void)
{
    static const char *const labels[] = {
        "#0: all ranks, reordered",
        "world",
        "self",
        "inter",
        "#4: copy, all ranks",
        "#5: odd ranks",
        "#6: ranks 2–6",
        "#7: ranks 0, 3, …, 15",
        "#8: ranks 1, 2, 4, 8 and 1 more",
    };
    g_autoptr(WeftModel) model = weft_script_load(
        16, "comm 1: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\ncomm 1: 1 3 5 7 9 11 13 15\n"
            "comm 1: 2 3 4 5 6\ncomm 1: 0 3 6 9 12 15\ncomm 1: 1 2 4 8 9\ncomm 10: 7\ncomm 9: 7");
    g_autofree char *sides = weft_communicator_dup_members(model, WEFT_SCRIPT_INTER);
    g_autoptr(GError) error = NULL;
    WeftCommunicatorId id;

    /* The last two name each other as their parents. */
    g_assert_true((model->communicators[9].parent == WEFT_NONE) !=
                  (model->communicators[10].parent == WEFT_NONE));
    for (WeftCommunicatorId i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_autofree char *label = weft_communicator_dup_label(model, i);

        g_assert_cmpstr(label, ==, labels[i]);
        g_assert_true(weft_communicator_find(model, "", label, &id, NULL) && id == i);
    }
    g_assert_cmpstr(sides, ==, "even ranks ↔ odd ranks");
    g_assert_true(weft_communicator_find(model, "", "#6", &id, NULL) && id == 6);
    g_assert_true(weft_communicator_find(model, "", "Communicator 7", &id, NULL) && id == 7);
    g_assert_false(weft_communicator_find(model, "--comm", "row", &id, &error));
    weft_assert_contains(error->message,
                         "no communicator “row”; it has 0 (all ranks, reordered), 1 (world), ");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/texts/queries", test_queries);
    g_test_add_func("/texts/sets", test_sets);
    g_test_add_func("/texts/communicator-labels", test_communicator_labels);
    return weft_test_finish();
}

/* Samples in another tool's trace, and nodes that are slow. */
#include "config.h"

#include "layout/findings/findings.h"
#include "support/scenes.h"

/* Without a period, each stands for the time since the last. That at 900 is inside MPI. */
#define BESIDE_CALLS                                                                               \
    "0: 0 enter MPI_Init; 0 leave MPI_Init; 0 sample 1 0; 300 sample 2 0; 600 sample 2 0; "        \
    "700 sample 1 0; 800 enter MPI_Barrier; 900 sample 3 0; 1000 leave MPI_Barrier"

static void
test_beside_calls(void)
{
    g_autoptr(WeftModel) model = weft_script_load(1, BESIDE_CALLS);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autofree char *flame = weft_view_dup_table(&weft_flame_view, &request);
    g_autofree char *profile = weft_view_dup_table(&weft_profile_view, &request);
    g_autoptr(WeftScene) timeline = weft_test_lay_out(&weft_timeline_view, &request);
    g_autoptr(WeftScene) table = weft_test_lay_out(&weft_profile_view, &request);

    g_assert_cmpuint(weft_call_table_get_max_depth(&model->locations[0].calls), ==, 1);
    weft_assert_contains(flame, "\"c0;c1;c2\",2,2,0.000000600,0.000000600\n");
    g_assert_null(strstr(flame, "c3"));
    weft_assert_contains(profile, "\nc2,0,,0.000000600000,0.000000600000,");
    weft_assert_contains(profile, "\nMPI_Barrier,0,1,0.000000200000,");
    weft_test_assert_texts(timeline, "|≈ c2|");
    weft_test_assert_texts(table, "|≈ 600 ns|≈ 600 ns|sampled|");
}

static void
test_widening(void)
{
    g_autoptr(WeftModel) model = weft_script_load(1, BESIDE_CALLS);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    for (guint n_clicks = 0; n_clicks < 3; n_clicks++) {
        g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_flame_view, &request);
        const WeftShape *root =
            weft_test_find_shape(scene, WEFT_SHAPE_BOX, WEFT_SUBJECT_CONTROL, 0);
        const WeftShape *leaf =
            weft_test_find_shape(scene, WEFT_SHAPE_BOX, WEFT_SUBJECT_CONTROL, 2);

        g_assert_cmpfloat(
            ABS(leaf->box.area.width / root->box.area.width - (n_clicks == 1 ? 1 : 6.0 / 7)), <,
            0.01);
        weft_test_click(&request, scene, weft_test_get_place(leaf));
    }
}

static void
test_only_stacks(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(1, "0: 0 sample 1 3; 20 sample 2 2; 40 sample 2 1; 50 sample 0 1");
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autofree char *flame = weft_view_dup_table(&weft_flame_view, &request);
    g_autofree char *profile = weft_view_dup_table(&weft_profile_view, &request);

    weft_assert_contains(flame, "\"c0;c1;c2\",2,2,0.000000040,");
    g_assert_null(strstr(strstr(profile, "\nc2,") + 1, "\nc2,"));
}

/* Six ranks on three hosts meet 16 times. @work is each one's, and only in the first @n_slow rounds
 * do they differ. */
static WeftFinding
find_first(const guint work[6], guint n_slow, char **text)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint rank = 0; rank < 6; rank++) {
        g_string_append_printf(script, "%u: 0 enter MPI_Init; 0 leave MPI_Init", rank);
        for (guint round = 0, start = 0; round < 16; round++) {
            const guint arrival = start + 1000 * (round < n_slow ? work[rank] : work[0]);

            start += 1000 * (round < n_slow ? work[5] : work[0]);
            g_string_append_printf(
                script, "; %u enter MPI_Barrier; %u begin; %u end 0 1 -1 0; %u leave MPI_Barrier",
                arrival, arrival, start, start);
            if (round == 15)
                g_string_append_printf(script, "; %u enter MPI_Finalize; %u leave MPI_Finalize\n",
                                       start, start);
        }
    }

    g_autoptr(WeftModel) model = weft_script_load(6, script->str);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, NULL);
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);
    g_assert_cmpuint(findings->len, ==, 1);
    if (text)
        *text = g_strdup(g_array_index(findings, WeftFinding, 0).text);
    return g_array_index(findings, WeftFinding, 0);
}

static void
test_slow_node(void)
{
    g_autofree char *text = NULL;
    const WeftFinding slow = find_first((guint[]){10, 10, 10, 10, 15, 15}, 16, &text);

    g_assert_cmpint(slow.kind, ==, WEFT_FINDING_SLOW_NODE);
    g_assert_cmpfloat(ABS(slow.cost - 4 * 16 * 5000), <, 1);
    weft_assert_contains(text, "Every rank on node host2 (ranks 4, 5) computes 1.50 times as long");

    /* Only for a while; only one rank there; work that rises with the rank. */
    g_assert_cmpint(find_first((guint[]){10, 10, 10, 10, 15, 15}, 8, NULL).kind, ==,
                    WEFT_FINDING_IMBALANCE);
    g_assert_cmpint(find_first((guint[]){10, 10, 10, 10, 10, 15}, 16, NULL).kind, ==,
                    WEFT_FINDING_IMBALANCE);
    g_assert_cmpint(find_first((guint[]){10, 12, 14, 16, 18, 20}, 16, NULL).kind, ==,
                    WEFT_FINDING_IMBALANCE);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/stacks/beside-calls", test_beside_calls);
    g_test_add_func("/stacks/widening", test_widening);
    g_test_add_func("/stacks/only-stacks", test_only_stacks);
    g_test_add_func("/placement/slow-node", test_slow_node);
    return weft_test_finish();
}

/* Counters: their modes and scopes, and what the views, the tables and the findings make of them.
 */
#include "config.h"

#include "analysis/counters/meter.h"
#include "layout/findings/findings.h"
#include "support/scenes.h"

#include <math.h>
#include <otf2/otf2.h>

/* Misses, references, instructions and cycles. "bad" misses half the time, and "good" 1 in 100. */
#define CACHES                                                                                     \
    "counter 0 0 cache-misses\ncounter 0 0 cache-references\ncounter 0 0 instructions\n"           \
    "counter 0 0 cycles\nclass 0 1 2 3\n"                                                          \
    "0: 0 metric 0 0 0 0 0; 0 enter good; 400 metric 0 10 1000 2000 1000; 400 leave good; "        \
    "400 enter MPI_Barrier; 500 metric 0 10 1000 2000 1000; 500 leave MPI_Barrier; "               \
    "500 enter bad; 1000 metric 0 510 2000 2500 3000; 1000 leave bad"

/* The same three samples in each mode. The first two of them are 100 ns apart, the last two 300. */
static void
test_modes(void)
{
    static const struct {
        OTF2_MetricMode mode;
        double sum;   /* over all; for a level, the mean */
        double early; /* per nanosecond, or the level, from 20 to 80 */
    } cases[] = {
        {OTF2_METRIC_ACCUMULATED_START, 60, 0.2},
        {OTF2_METRIC_ACCUMULATED_LAST, 100, 0.3},
        {OTF2_METRIC_ACCUMULATED_NEXT, 40, 0.1},
        {OTF2_METRIC_RELATIVE_LAST, 100, 0.3},
        {OTF2_METRIC_ABSOLUTE_POINT, 110.0 / 3, NAN},
        {OTF2_METRIC_ABSOLUTE_LAST, (30 + 3 * 70) / 4.0, 30},
        {OTF2_METRIC_ABSOLUTE_NEXT, (10 + 3 * 30) / 4.0, 10},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strdup_printf(
            "counter %u 1 c\nclass 0\n0: 0 metric 0 1; 100 metric 0 3; 400 metric 0 7",
            cases[i].mode);
        g_autoptr(WeftModel) model = weft_script_load(1, script);
        g_auto(WeftScope) scope =
            weft_scope_begin(model, (WeftSpan){0, 400}, &WEFT_NO_FILTER, NULL);
        g_auto(WeftMeter) meter =
            weft_meter_begin(&scope, (WeftGauge){WEFT_GAUGE_PLAIN, 0, WEFT_NONE}, FALSE);
        const double early = weft_meter_read(&meter, (WeftRowRange){0, 1}, (WeftSpan){20, 80}) *
                             (weft_counter_is_level(model->counters) ? 1 : 1e-9);

        g_assert_cmpfloat(
            fabs(weft_meter_sum_up(&meter, (WeftRowRange){0, 1}, scope.span) - cases[i].sum), <,
            1e-9);
        g_assert_true(isnan(cases[i].early) ? isnan(early) : fabs(early - cases[i].early) < 1e-9);
    }
}

/* Rank 0 samples for its own process, for host0 and for rank 1. */
static void
test_dump(void)
{
    g_autofree char *trace =
        weft_script_write(2, "counter 0 0 =a\ncounter 1 0 b\ncounter 1 -1 c\nclass 0 1 2\nclass 1\n"
                             "instance 1 1 0\ninstance 1 2 1\ninstance 1 0 1\n"
                             "0: 0 metric 0 -4 9007199254740992 15; 1 metric 2 5; 2 metric 3 6; 3 "
                             "metric 4 7\n1: 0 enter f; 9 leave f");
    g_autofree char *table = weft_test_dup_output("weft dump %s --table counters", trace);

    g_assert_cmpstr(table, ==,
                    "counter,scope,rank,thread,node,time_s,value,unit,mode\n"
                    "'=a,location,0,0,host0,0.000000000,-4,,total\n"
                    "b,location,0,0,host0,0.000000000,9007199254740992,,level\n"
                    "c,location,0,0,host0,0.000000000,1.5,,level\n"
                    "b,process,0,,host0,0.000000001,5,,level\n"
                    "b,node,,,host0,0.000000002,6,,level\n"
                    "b,location,1,0,host0,0.000000003,7,,level\n");
}

/* What is counted while "inner" comes and goes is not shared out. */
static void
test_profile(void)
{
    g_autofree char *trace = weft_script_write(
        1, "counter 0 0 n\nclass 0\n0: 0 metric 0 5; 0 enter outer; 10 metric 0 8; 20 enter inner; "
           "25 leave inner; 40 metric 0 108; 40 enter exact; 50 metric 0 128; 50 leave exact; 50 "
           "leave outer");
    g_autofree char *table =
        weft_test_dup_output("weft dump %s --table regions | cut -d, -f1,6,7", trace);

    g_assert_cmpstr(table, ==,
                    "region,inclusive_n,exclusive_n\nouter,123,3\nexact,20,20\ninner,,\n");
}

static void
test_views(void)
{
    g_autoptr(WeftModel) model = weft_script_load(1, CACHES);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autoptr(WeftScene) counters = weft_test_lay_out(&weft_counters_view, &request);
    g_autoptr(WeftScene) profile = weft_test_lay_out(&weft_profile_view, &request);

    weft_test_assert_texts(counters, "|Miss ratio (cache-misses)|26%|");
    weft_test_assert_texts(counters, "|Instructions per cycle|0.833|");
    weft_test_assert_texts(profile, "|bad|50.0%|500 ns|500 ns|1|50%|");
    weft_test_click(&request, counters, weft_test_find_text(counters, "Instructions per cycle"));

    g_autoptr(WeftScene) timeline = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(timeline, "|Instructions per cycle, rank 0|2|0|");
    weft_test_set(&request, "counter", "CYCLES", "counter-form", "values", NULL);

    g_autoptr(WeftScene) values = weft_test_lay_out(&weft_counters_view, &request);
    weft_test_assert_texts(values, "|cycles, rank 0|3 k|0|");
}

static void
test_misses(void)
{
    g_autoptr(WeftModel) model = weft_script_load(1, CACHES);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);
    const WeftFinding *last = &g_array_index(findings, WeftFinding, findings->len - 1);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    g_assert_cmpuint(last->kind, ==, WEFT_FINDING_CACHE_MISSES);
    weft_assert_contains(last->text, "missed in bad");
    weft_assert_contains(last->text, "50% there, and 1.0% in the rest");
    request.diagnosis = diagnosis;

    g_autoptr(WeftScene) graph = weft_test_lay_out(&weft_graph_view, &request);
    weft_test_assert_tooltip(
        &request, graph, weft_test_find_text(graph, "bad"),
        "bad\n500 ns in all; 100% on the critical path\nMiss ratio (cache-misses): 50%");
    /* The key has one too. */
    g_assert_cmpuint(weft_test_count_shapes(graph, WEFT_SHAPE_BOX, weft_ink_for_heat(1)), ==, 2);
}

static void
test_unknown_counter(void)
{
    g_autofree char *trace = weft_script_write(1, CACHES);
    g_autoptr(WeftTestRun) run =
        weft_test_run("weft export %s --view counters --counter cyles -o a.png", trace);

    g_assert_cmpint(run->status, ==, 2);
    weft_assert_contains(run->err, "instructions, cycles.");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/counters/modes", test_modes);
    g_test_add_func("/counters/dump", test_dump);
    g_test_add_func("/counters/profile", test_profile);
    g_test_add_func("/counters/views", test_views);
    g_test_add_func("/counters/misses", test_misses);
    g_test_add_func("/counters/unknown", test_unknown_counter);
    return weft_test_finish();
}

/* The timing graph. */
#include "config.h"

#include "layout/graph/timing-graph.h"
#include "support/scenes.h"
#include <math.h>

/* Each letter is a call of 10 ns, and each digit that many hundreds of sequential ones. */
static WeftModel *
load(const char *const *programs)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint rank = 0;

    for (; programs[rank]; rank++) {
        guint time = 0;

        g_string_append_printf(script, "\n%u: 0 enter main; ", rank);
        for (const char *c = programs[rank]; *c; c++) {
            if (g_ascii_isalpha(*c))
                g_string_append_printf(script, "%u enter MPI_%c; %u leave MPI_%c; ", time, *c,
                                       time + 10, *c);
            time += g_ascii_isalpha(*c) ? 10 : 100 * (guint)g_ascii_digit_value(*c);
        }
        g_string_append_printf(script, "%u leave main", time);
    }
    return weft_script_load(rank, script->str);
}

static GArray *
recall(const WeftRequest *request)
{
    g_auto(WeftScope) scope = weft_scope_begin(
        request->model, (WeftSpan){0, request->model->duration}, &request->settings.filter, NULL);

    return weft_timing_graph_recall(request, &scope);
}

/* A line for each column, with a dot for each level of nesting. */
static void
assert_graph(const WeftRequest *request, const char *expected)
{
    g_autoptr(GArray) graph = recall(request);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < graph->len; i++) {
        const WeftGraphColumn *column = weft_timing_graph_get_column(graph, i);

        g_string_append_printf(text, "%s%s", i ? "\n" : "", column->title);
        for (guint row = 0; row < column->lines->len; row++) {
            const WeftLine *line = weft_timing_graph_get_line(column, row);

            g_string_append_printf(
                text, "|%.*s%s %g", (int)line->depth, "......",
                line->kind == WEFT_LINE_SEQUENTIAL && line->nodes.end > 0 ? "S" : line->label,
                line->ticks);
        }
    }
    g_assert_cmpstr(text->str, ==, expected);
}

#define BEGIN(...)                                                                                 \
    g_autoptr(WeftModel) model = load((const char *const[]){__VA_ARGS__, NULL});                   \
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_PATH, NULL);      \
    g_auto(WeftRequest) request = weft_test_make_request(model);                                   \
    request.diagnosis = diagnosis;                                                                 \
    request.has_controls = TRUE

static void
click(WeftRequest *request, const char *text)
{
    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_graph_view, request);

    weft_test_click(request, scene, weft_test_find_text(scene, text));
}

/* The code before a loop is not in it. */
static void
test_nested_loops(void)
{
    BEGIN("9A2BB1A2BBB1A2BBBB3");

    assert_graph(&request,
                 "rank 0|S 900|Loop × 3 920|.S 200|.MPI_A 30|.S 600|.Loop × 3 90|..MPI_B 90|S 300");
}

static void
test_unfolding(void)
{
    BEGIN("A1A1A", "A3A3A", "B5");

    assert_graph(&request, "ranks 0, 1|Loop × 3 430|.S 400|.MPI_A 30\nrank 2|MPI_B 10|S 500");
    click(&request, "ranks 0, 1");
    assert_graph(&request, "rank 0|Loop × 3 230|.S 200|.MPI_A 30\nrank 1|Loop × 3 630|.S "
                           "600|.MPI_A 30\nrank 2|MPI_B 10|S 500");
    weft_test_set(&request, "ranks", "1", NULL);
    click(&request, "Loop × 3");
    assert_graph(&request, "rank 1|Loop × 3 630|.Iteration 1 10|..MPI_A 10|.Iteration 2 310|..S "
                           "300|..MPI_A 10|.Iteration 3 310|..S 300|..MPI_A 10");
}

/* As in LAMMPS: two things recur with periods that do not fit each other. */
static void
test_loose_loop(void)
{
    g_autoptr(GString) program = g_string_new(NULL);

    for (guint step = 1; step <= 200; step++)
        g_string_append_printf(program, "AB%s%s1", step % 7 ? "C" : "DE", step % 11 ? "" : "F");
    g_string_append(program, "A");

    BEGIN(program->str);
    assert_graph(
        &request,
        "rank 0|Loop × 201 26470|.S 20000|.MPI_A 2010|.MPI_B 2000|.MPI_D, only 28 times "
        "280|.MPI_E, only 28 times 280|.MPI_C, only 172 times 1720|.MPI_F, only 18 times 180");
}

/* Whatever the program, the lines add up to its time, and stay few. */
static void
test_random(void)
{
    for (guint seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) program = g_string_new(NULL);
        double sum = 0;

        for (guint i = 0; i < 4U << seed % 12; i++)
            g_string_append_c(program, (char)('A' + g_rand_int_range(random, 0, 2 + (int)seed)));

        BEGIN(program->str);

        g_autoptr(GArray) graph = recall(&request);
        const WeftGraphColumn *column = weft_timing_graph_get_column(graph, 0);
        for (guint row = 0; row < column->lines->len; row++) {
            const WeftLine *line = weft_timing_graph_get_line(column, row);

            sum += line->kind == WEFT_LINE_GROUP ? 0 : line->ticks;
        }
        g_assert_cmpfloat(sum, ==, (double)model->duration);
        g_assert_cmpuint(column->lines->len, <=, 60);
    }
}

static void
test_playhead_and_selection(void)
{
    BEGIN("1A5B1");
    g_autoptr(WeftScene) scene = weft_test_lay_out_at(&weft_graph_view, &request, 615);
    guint n_pointers = 0;

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->sign == WEFT_SIGN_POINTER && ++n_pointers)
            g_assert_cmpfloat(weft_scene_get_points(scene, shape)->y, ==,
                              weft_test_find_text(scene, "MPI_B").y);
    }
    g_assert_cmpuint(n_pointers, ==, 1);
    click(&request, "MPI_A");
    g_assert_cmpfloat(fabs(request.settings.playhead_s - 105e-9), <, 1e-15);
    g_assert_cmpint(weft_subject_get_call(model, request.settings.selection).span.start, ==, 100);
}

/* The fork is part of the region. Rank 1's call waits, which has a line of its own. */
static void
test_inside_a_team(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 0 fork; 100 team 0; 100 enter !$omp parallel; 800 enter MPI_Send; "
                            "800 send 1 1 0 8; 850 leave MPI_Send; "
                            "900 leave !$omp parallel; 900 part 0; 1000 join\n"
                            "0.1: 100 team 0; 100 enter !$omp parallel; 200 enter !$omp task; 500 "
                            "leave !$omp task; 900 leave !$omp parallel; 900 part 0\n"
                            "1: 0 enter MPI_Recv; 1000 recv 0 1 0 8; 1000 leave MPI_Recv");
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_PATH, NULL);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    guint column;
    guint32 line;

    request.diagnosis = diagnosis;
    assert_graph(&request, "rank 0|Fork: 2 threads nan|!$omp parallel 1000|In it, 1 × MPI_Send "
                           "50|In it, 1 × !$omp task 300|Join nan\n"
                           "rank 1|Waits for rank 0 800|MPI_Recv 200");

    g_autoptr(GArray) graph = recall(&request);
    g_assert_true(weft_timing_graph_find(&request, graph, 2, 799, &column, &line) && line == 0);
    g_assert_true(weft_timing_graph_find(&request, graph, 2, 800, &column, &line) && line == 1);
}

/* Rank 1 waits for rank 0, whose team is uneven. */
static void
test_dot(void)
{
    g_autofree char *trace =
        weft_script_write(2, "0: 0 fork; 0 team 0; 0 enter !$omp parallel \"\\N&; 900 leave !$omp "
                             "parallel \"\\N&; 900 part 0; "
                             "900 join; 900 enter MPI_Send; 900 send 1 1 0 8; 910 leave MPI_Send\n"
                             "0.1: 0 team 0; 500 part 0\n"
                             "1: 0 enter MPI_Recv; 1000 recv 0 1 0 8; 1000 leave MPI_Recv");
    g_autofree char *dot =
        weft_test_dup_output("weft export %s --view graph -o a.dot && cat a.dot", trace);
    g_autoptr(WeftTestRun) refused = weft_test_run("weft export %s -o b.dot", trace);

    weft_assert_contains(dot, "n0_0 [shape=trapezium, label=\"Fork: 2 threads\", color=");
    weft_assert_contains(dot, "label=\"!$omp parallel \\\"\\\\N&amp;\\n900 ns\"");
    weft_assert_contains(dot, "n1_0 [shape=diamond, label=\"Waits for rank 0\\n900 ns\"];");
    weft_assert_contains(dot, "n0_3 -> n1_0 [style=dashed");
    weft_assert_contains(refused->err, "no DOT form");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/graph/nested-loops", test_nested_loops);
    g_test_add_func("/graph/unfolding", test_unfolding);
    g_test_add_func("/graph/loose-loop", test_loose_loop);
    g_test_add_func("/graph/random", test_random);
    g_test_add_func("/graph/playhead-and-selection", test_playhead_and_selection);
    g_test_add_func("/graph/inside-a-team", test_inside_a_team);
    g_test_add_func("/graph/dot", test_dot);
    return weft_test_finish();
}

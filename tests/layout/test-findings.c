/* The views of a diagnosis, and the findings of habits. */
#include "config.h"

#include "layout/findings/findings.h"
#include "support/scenes.h"
#include "support/slow-run.h"

#include <math.h>

static WeftModel *
load_slow_run(void)
{
    g_autofree char *script = weft_test_dup_slow_run(3, 1000, 400, 3000);

    return weft_script_load(3, script);
}

static WeftScene *
lay_out(const WeftView *view, const WeftModel *model)
{
    g_auto(WeftRequest) request = weft_test_make_request(model);

    weft_test_set(&request, "critical-path", "yes", NULL);

    g_autoptr(WeftDiagnosis) diagnosis =
        weft_diagnosis_new(model, weft_view_get_needs(view, &request.settings), NULL);
    request.diagnosis = diagnosis;
    return weft_test_lay_out(view, &request);
}

static void
test_timeline(void)
{
    g_autoptr(WeftModel) model = load_slow_run();
    g_autoptr(WeftScene) scene = lay_out(&weft_timeline_view, model);
    double striped = 0;
    double on_path = 0;

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->kind == WEFT_SHAPE_BOX && shape->ink == WEFT_INK_TEXT && shape->opacity < 1)
            striped += shape->box.area.width / scene->axis.area.width;
        if (shape->kind == WEFT_SHAPE_LINE && shape->ink == WEFT_INK_STRAY)
            on_path += (shape->line.to.x - shape->line.from.x) / scene->axis.area.width;
    }
    g_assert_cmpfloat(fabs(striped - 16.0 / 12), <, 0.02);
    g_assert_cmpfloat(fabs(on_path - 1), <, 0.01);
}

static void
test_iterations(void)
{
    g_autoptr(WeftModel) model = load_slow_run();
    g_autoptr(WeftScene) scene = lay_out(&weft_iterations_view, model);

    g_assert_cmpuint(scene->stops->len, ==, 10);
    /* The legend has one too. */
    g_assert_cmpuint(
        weft_test_count_shapes(scene, WEFT_SHAPE_BOX, weft_ink_for_category(WEFT_CATEGORY_WAITING)),
        ==, 2);
    weft_test_assert_texts(scene, "|Usual, about 1.00 ms|");
}

/* Both send at step 1, and receive at step 2; rank 1 is 500 late at first. */
static void
test_logical_and_unsafe(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 enter main; 100 enter MPI_Send; 100 send 1 1 0 8; 110 leave MPI_Send; 120 enter "
           "MPI_Recv; 700 recv 1 1 0 8; 700 leave MPI_Recv; 1000 leave main\n"
           "1: 0 enter main; 600 enter MPI_Send; 600 send 0 1 0 8; 610 leave MPI_Send; 620 enter "
           "MPI_Recv; 700 recv 0 1 0 8; 700 leave MPI_Recv; 1000 leave main\n");
    g_autoptr(WeftScene) logical = lay_out(&weft_logical_view, model);
    g_autoptr(WeftScene) hang = lay_out(&weft_hang_view, model);
    const WeftShape *early = weft_test_find_shape(logical, WEFT_SHAPE_BOX, WEFT_SUBJECT_CALL, 0);
    const WeftShape *late = weft_test_find_shape(logical, WEFT_SHAPE_BOX, WEFT_SUBJECT_CALL, 2);

    g_assert_cmpfloat(early->box.area.x, ==, late->box.area.x);
    g_assert_cmpint(early->ink, ==, weft_ink_for_heat(0));
    g_assert_cmpint(late->ink, ==, weft_ink_for_heat(1));
    weft_test_assert_texts(logical, "|500 ns|");
    weft_test_assert_texts(hang, "if no send were buffered");
    g_assert_cmpuint(weft_test_count_signs(hang, WEFT_SIGN_EDGE), ==, 2);
}

static void
assert_top(guint32 n_ranks, const char *script, WeftFindingKind kind, double cost)
{
    g_autoptr(WeftModel) model = weft_script_load(n_ranks, script);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, NULL);
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);

    g_assert_cmpuint(findings->len, ==, 1);
    g_assert_cmpint(g_array_index(findings, WeftFinding, 0).kind, ==, kind);
    g_assert_cmpfloat(fabs(g_array_index(findings, WeftFinding, 0).cost - cost), <, 0.01);
}

static void
test_habits(void)
{
    g_autoptr(GString) flood = g_string_new("0: 0 enter main\n1: 0 enter main");

    for (guint at = 0; at < 2000 * 100; at += 100)
        g_string_append_printf(flood,
                               "\n0: %u enter MPI_Send; %u send 1 1 0 8; %u leave MPI_Send\n1: %u "
                               "enter MPI_Recv; %u recv 0 1 0 8; %u leave MPI_Recv",
                               at, at, at + 80, at, at + 80, at + 80);
    g_string_append(flood, "\n0: 900000 leave main\n1: 900000 leave main");
    assert_top(2, flood->str, WEFT_FINDING_TINY_MESSAGES, 2 * (2000 * 100 - 20));
    assert_top(
        4,
        "0: 0 enter main; 250 enter MPI_Send; 250 send 1 1 0 8; 250 leave MPI_Send; 250 enter "
        "MPI_Barrier; 250 begin; 1000 end 0 1 -1 8 8; 1000 leave MPI_Barrier; 1000 leave main\n"
        "1: 0 enter main; 0 enter MPI_Recv; 250 recv 0 1 0 8; 250 leave MPI_Recv; 500 enter "
        "MPI_Send; 500 send 2 1 0 8; 500 leave MPI_Send; 500 enter MPI_Barrier; 500 begin; 1000 "
        "end 0 1 -1 8 8; 1000 leave MPI_Barrier; 1000 leave main\n"
        "2: 0 enter main; 0 enter MPI_Recv; 500 recv 1 1 0 8; 500 leave MPI_Recv; 750 enter "
        "MPI_Send; 750 send 3 1 0 8; 750 leave MPI_Send; 750 enter MPI_Barrier; 750 begin; 1000 "
        "end 0 1 -1 8 8; 1000 leave MPI_Barrier; 1000 leave main\n"
        "3: 0 enter main; 0 enter MPI_Recv; 750 recv 2 1 0 8; 750 leave MPI_Recv; 1000 enter "
        "MPI_Barrier; 1000 begin; 1000 end 0 1 -1 8 8; 1000 leave MPI_Barrier; 1000 leave main\n",
        WEFT_FINDING_CHAIN, 3000);
    assert_top(
        2,
        "0: 0 enter main; 0 enter MPI_File_write; 600 leave MPI_File_write; 600 enter MPI_Barrier; "
        "600 begin; 600 end 0 1 -1 8 8; 600 leave MPI_Barrier; 1000 leave main\n"
        "1: 0 enter main; 0 enter MPI_Barrier; 0 begin; 600 end 0 1 -1 8 8; 600 leave MPI_Barrier; "
        "1000 leave main\n",
        WEFT_FINDING_SERIAL_IO, 600);
    assert_top(2,
               "0: 0 enter main; 0 enter MPI_Iprobe; 600 leave MPI_Iprobe; 1000 leave main\n"
               "1: 0 enter main; 1 enter solve; 2 leave solve; 1000 leave main\n",
               WEFT_FINDING_POLLING, 600);
    assert_top(2,
               "0: 0 enter main; 100 enter MPI_Send; 100 send 1 1 0 8; 101 leave MPI_Send; 1000 "
               "leave main\n"
               "1: 0 enter main; 1 enter solve; 2 leave solve; 1000 leave main\n",
               WEFT_FINDING_UNRECEIVED, 0);
    assert_top(2,
               "0: 0 enter main; 100 enter MPI_Isend; 100 isend 1 1 0 8 1; 101 leave MPI_Isend; "
               "102 enter MPI_Wait; 103 sent 1; 103 leave MPI_Wait; 110 enter MPI_Isend; 110 isend "
               "1 1 0 8 2; 111 leave MPI_Isend; 1000 leave main\n"
               "1: 0 enter main; 200 enter MPI_Recv; 201 recv 0 1 0 8; 201 leave MPI_Recv; 210 "
               "enter MPI_Recv; 211 recv 0 1 0 8; 211 leave MPI_Recv; 1000 leave main\n",
               WEFT_FINDING_OPEN_REQUESTS, 0);
}

/* Rank 0 costs most, and most of all to rank 1. Rank 2 waits longest, but mainly for rank 3. */
static void
test_instance_of_culprit(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        4, "0: 0 enter solve; 400 leave solve; 400 enter MPI_Send; 400 send 1 1 0 8; "
           "401 leave MPI_Send; 401 enter solve; 801 leave solve; 801 enter MPI_Send; "
           "801 send 2 1 0 8; 803 leave MPI_Send\n"
           "1: 0 enter MPI_Recv; 402 recv 0 1 0 8; 402 leave MPI_Recv; 402 enter rest; 803 leave "
           "rest\n"
           "2: 0 enter MPI_Recv; 501 recv 3 1 0 8; 501 leave MPI_Recv; 501 enter MPI_Recv; "
           "803 recv 0 1 0 8; 803 leave MPI_Recv\n"
           "3: 0 enter solve; 500 leave solve; 500 enter MPI_Send; 500 send 2 1 0 8; "
           "501 leave MPI_Send; 501 enter rest; 803 leave rest");
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);

    g_assert_cmpuint(findings->len, >, 0);
    g_assert_cmpint(g_array_index(findings, WeftFinding, 0).kind, ==, WEFT_FINDING_IMBALANCE);
    g_assert_cmpuint(g_array_index(findings, WeftFinding, 0).cause.location, ==, 0);
    g_assert_cmpuint(g_array_index(findings, WeftFinding, 0).instance.location, ==, 1);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/findings/timeline", test_timeline);
    g_test_add_func("/findings/iterations", test_iterations);
    g_test_add_func("/findings/logical-and-unsafe", test_logical_and_unsafe);
    g_test_add_func("/findings/habits", test_habits);
    g_test_add_func("/findings/instance-of-culprit", test_instance_of_culprit);
    return weft_test_finish();
}

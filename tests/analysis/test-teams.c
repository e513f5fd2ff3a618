/* Waits, findings, the critical path and the timeline, where threads work together. */
#include "config.h"

#include "layout/findings/findings.h"
#include "support/scenes.h"

#include <math.h>

#define BEGIN(time) #time " team 0; " #time " enter !$omp parallel; "
#define FORK(time) #time " fork; " BEGIN(time)
#define CALL(name, from, to) #from " enter " name "; " #to " leave " name "; "
#define END(from, to) CALL("!$omp barrier", from, to) #to " leave !$omp parallel; " #to " part 0; "
#define JOIN(from, to) END(from, to) #to " join; "

typedef struct {
    WeftModel *model;
    WeftDiagnosis *diagnosis;
    GArray *findings;
} Run;

static Run
diagnose(guint32 n_ranks, const char *script)
{
    Run run = {weft_script_load(n_ranks, script)};

    run.diagnosis = weft_diagnosis_new(run.model, WEFT_DIAGNOSE_ALL, NULL);
    run.findings = weft_findings_list(run.diagnosis);
    return run;
}

static void
clear_run(Run *run)
{
    g_array_unref(run->findings);
    weft_diagnosis_unref(run->diagnosis);
    weft_model_free(run->model);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

static void
assert_finding(const Run *run, guint position, WeftFindingKind kind, double cost, const char *text)
{
    g_assert_cmpuint(position, <, run->findings->len);

    const WeftFinding *finding = &g_array_index(run->findings, WeftFinding, position);
    g_assert_cmpstr(weft_finding_kind_get_key(finding->kind), ==, weft_finding_kind_get_key(kind));
    g_assert_cmpfloat(fabs(finding->cost - cost), <, 1e-6);
    weft_assert_contains(finding->text, text);
}

/* Each stretch as "location:start". */
static void
assert_path(const Run *run, const char *expected)
{
    const GArray *stretches = run->diagnosis->path.stretches;
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < stretches->len; i++) {
        const WeftStretch *stretch = &g_array_index(stretches, WeftStretch, i);

        if (i == 0 || stretch[-1].location != stretch->location)
            g_string_append_printf(text, "%s%u:%d", i ? " " : "", stretch->location,
                                   (int)stretch->span.start);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static guint
count_signs(const Run *run, WeftSign sign)
{
    g_auto(WeftRequest) request = weft_test_make_request(run->model);
    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_timeline_view, &request);
    guint count = 0;

    for (guint i = 0; i < scene->shapes->len; i++)
        count += weft_scene_get_shape(scene, i)->sign == sign;
    return count;
}

static void
test_imbalance_and_serial(void)
{
    g_auto(Run) run = diagnose(
        1, "0: " CALL("solve", 0, 400) FORK(400) CALL("loop", 400, 500)
               JOIN(500, 1000) "\n"
                               "0.1: " BEGIN(400) CALL("loop", 400, 1000)
                                   END(1000, 1000) "\n"
                                                   "0.2: " BEGIN(400) CALL("loop", 400, 600)
                                                       END(600, 1000) "\n"
                                                                      "0.3: " BEGIN(400)
                                                                          CALL("loop", 400, 600)
                                                                              END(600, 1000));
    const WeftEfficiency *efficiency = &run.diagnosis->efficiency;

    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_TEAM_BARRIER], ==, 500 + 400 + 400);
    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_FORK], ==, 3 * 400);
    assert_finding(&run, 0, WEFT_FINDING_THREAD_IMBALANCE, 1300.0 / 4,
                   "in loop; at worst it is rank 0, thread 1");
    assert_finding(&run, 1, WEFT_FINDING_SERIAL_SECTION, 300, "400 ns in solve");
    assert_path(&run, "0:0 1:400");
    g_assert_cmpfloat(efficiency->mpi, ==, 1);
    g_assert_cmpfloat(fabs(efficiency->openmp - (500 + 600 + 200 + 200) / 4000.0), <, 1e-9);
    g_assert_cmpfloat(efficiency->parallel, ==, efficiency->openmp);
    g_assert_cmpuint(count_signs(&run, WEFT_SIGN_FORK), ==, 3);
    g_assert_cmpuint(count_signs(&run, WEFT_SIGN_JOIN), ==, 3);
}

static void
test_healthy(void)
{
    g_auto(Run) run =
        diagnose(1, "0: 0 enter main; " FORK(10) JOIN(995, 1000) "1000 leave main\n"
                                                                 "0.1: " BEGIN(12) END(998, 1000));

    g_assert_cmpuint(run.findings->len, ==, 0);
}

static void
test_locks(void)
{
    g_auto(Run) run = diagnose(
        1,
        "0: " FORK(0) "0 enter omp_set_lock; 5 acquire 7 0; 5 leave omp_set_lock; 500 release 7 "
                      "0; " JOIN(1000,
                                 1000) "\n"
                                       "0.1: " BEGIN(
                                           0) "100 enter omp_set_lock; 510 acquire 7 1; 510 leave "
                                              "omp_set_lock; 900 release 7 1; " END(990, 1000));

    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_LOCK], ==, 400);
    assert_finding(&run, 0, WEFT_FINDING_LOCK_CONTENTION, (5 + 410) / 2.0, "omp_set_lock");
    g_assert_cmpuint(count_signs(&run, WEFT_SIGN_HAND_OVER), ==, 1);
}

/* The worker runs two tasks inside its barrier. The second needs the first. */
static void
test_tasks(void)
{
    g_auto(Run) run = diagnose(
        1,
        "0: " FORK(0) "200 spawn 0 1; 200 depend 9; 210 spawn 0 2; 210 depend 9; " CALL(
            "!$omp taskwait", 220, 910)
            JOIN(1000, 1000) "\n"
                             "0.1: " BEGIN(0) "0 enter !$omp barrier; 205 switch 0 1; " CALL(
                                 "!$omp task", 205, 500) "500 complete 0 1; 505 switch 0 "
                                                         "2; " CALL("!$omp task", 505,
                                                                    900) "900 complete 0 2; 900 "
                                                                         "switch 0 0; 1000 leave "
                                                                         "!$omp barrier; 1000 "
                                                                         "leave !$omp parallel; "
                                                                         "1000 part 0");

    g_assert_cmpuint(run.model->totals.tasks, ==, 2);
    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_TASK], ==, 200 + (900 - 220));
    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_TEAM_BARRIER], ==, 100);
    assert_path(&run, "0:0 1:200 0:900");
    g_assert_cmpuint(count_signs(&run, WEFT_SIGN_TASK), ==, 2);
    g_assert_cmpuint(count_signs(&run, WEFT_SIGN_DEPENDENCE), ==, 1);
}

/* The barriers of an inner team are not those of the outer. */
static void
test_nested(void)
{
    g_auto(Run) run = diagnose(
        1, "0: " FORK(0) "0 fork; 0 team 1; 0 enter !$omp parallel 2; " CALL(
               "!$omp barrier", 100,
               300) "300 leave !$omp parallel 2; 300 part 1; 300 "
                    "join; " JOIN(1000, 1000) "\n"
                                              "0.1: " BEGIN(0)
                                                  END(950, 1000) "\n"
                                                                 "0.2: 0 team 1; 0 enter "
                                                                 "!$omp parallel 2; " CALL(
                                                                     "!$omp barrier", 300,
                                                                     300) "300 leave !$omp "
                                                                          "parallel 2; 300 "
                                                                          "part 1");

    g_assert_cmpuint(run.model->processes->n_threads, ==, 3);
    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_TEAM_BARRIER], ==, 200 + 50);
}

/* Rank 0 is late because of its worker, and rank 1's worker idles while its master receives. */
#define HYBRID                                                                                     \
    "0: " FORK(0)                                                                                  \
        JOIN(200, 600) "600 enter MPI_Send; 600 send 1 1 0 8; 600 leave MPI_Send\n"                \
                       "0.1: " BEGIN(0)                                                            \
                           END(600, 600) "\n"                                                      \
                                         "1: " FORK(0) JOIN(                                       \
                                             200, 200) "200 enter MPI_Recv; 600 recv 0 1 0 8; "    \
                                                       "600 leave MPI_Recv; " CALL(                \
                                                           "last", 600, 610) "\n"                  \
                                                                             "1.1: " BEGIN(0)      \
                                                                                 END(200, 200)

static void
test_hybrid(void)
{
    g_auto(Run) run = diagnose(2, HYBRID);
    const WeftEfficiency *efficiency = &run.diagnosis->efficiency;

    assert_finding(&run, 0, WEFT_FINDING_IMBALANCE, 400, "longer in !$omp parallel");
    assert_finding(&run, 1, WEFT_FINDING_THREAD_IMBALANCE, 200, "rank 0, thread 1");
    assert_finding(&run, 2, WEFT_FINDING_IDLE_THREADS, 200,
                   "in MPI_Recv. For most of that time it waits");
    assert_path(&run, "1:0 2:600");
    g_assert_cmpfloat(fabs(efficiency->mpi - (600 + 210) / 1220.0), <, 1e-9);
    g_assert_cmpfloat(fabs(efficiency->parallel - (200 + 600 + 210 + 200) / 2440.0), <, 1e-9);
    g_assert_cmpfloat(fabs(efficiency->parallel - efficiency->mpi * efficiency->openmp), <, 1e-9);
}

/* While any thread works, MPI holds up nobody; whichever thread is in it. */
static void
test_overlap(void)
{
    g_auto(Run) overlapped = diagnose(1, "0: " FORK(0) CALL("MPI_Barrier", 0, 900)
                                             JOIN(1000, 1000) "\n0.1: " BEGIN(0) END(1000, 1000));
    g_auto(Run) held = diagnose(1, "0: " FORK(0) JOIN(400, 1000) "\n0.1: " BEGIN(0)
                                       CALL("MPI_Barrier", 300, 1000) END(1000, 1000));

    g_assert_cmpfloat(overlapped.diagnosis->efficiency.mpi, ==, 1);
    g_assert_cmpfloat(fabs(overlapped.diagnosis->efficiency.openmp - 0.55), <, 1e-9);
    g_assert_cmpfloat(fabs(held.diagnosis->efficiency.mpi - 0.4), <, 1e-9);
    g_assert_cmpfloat(fabs(held.diagnosis->efficiency.openmp - 350.0 / 400), <, 1e-9);
}

/* The first team is slow to start, and the second has one thread. */
static void
test_other_losses(void)
{
    g_auto(Run) run =
        diagnose(1, "0: 0 fork; " BEGIN(300) JOIN(400, 400) "400 fork; 400 team 1; " CALL(
                        "!$omp parallel 2", 400, 900) "900 part 1; 900 join\n0.1: " BEGIN(300)
                        END(400, 400));

    assert_finding(&run, 0, WEFT_FINDING_THREAD_OVERHEAD, 300, "in !$omp parallel.");
    assert_finding(&run, 1, WEFT_FINDING_SMALL_TEAMS, 250, "in !$omp parallel 2 has");
    g_assert_cmpfloat(fabs(run.diagnosis->efficiency.parallel - 700.0 / 1800), <, 1e-9);
    g_assert_cmpfloat(run.diagnosis->waits.totals[WEFT_WAIT_FORK], ==, 500);
}

#define STUCK(second)                                                                              \
    "0: " FORK(0) "5 acquire 1 0; 10 enter omp_set_lock; 1000000000 switch 0 0\n0.1: " BEGIN(      \
        0) "5 acquire 2 0; 10 enter " second

static void
test_deadlock(void)
{
    g_auto(Run) stuck = diagnose(1, STUCK("omp_set_lock"));
    g_auto(Run) working = diagnose(1, STUCK("work"));

    assert_finding(&stuck, 0, WEFT_FINDING_DEADLOCK, 1e9, "thread 1 is in omp_set_lock");
    g_assert_nonnull(working.diagnosis->halt.stands);
    g_assert_false(working.diagnosis->halt.is_deadlock);
}

static void
test_animation(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, HYBRID);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autoptr(WeftScene) scene = weft_test_lay_out_at(&weft_animation_view, &request, 400);
    g_auto(WeftSettings) opening = weft_settings_for_opening(model);

    for (guint i = 0; i < 2; i++) {
        const WeftShape *rim = weft_test_find_sign(scene, WEFT_SIGN_THREAD, i);

        g_assert_cmpuint(rim->subject.location, ==, 2 * i + 1);
        g_assert_cmpuint(rim->ink, ==, i ? WEFT_CATEGORY_IDLE : WEFT_CATEGORY_OPENMP);
    }
    g_assert_cmpuint(opening.grouping, ==, WEFT_GROUP_BY_PROCESS);
}

static void
test_device(void)
{
    g_auto(Run) run = diagnose(1, "0: 0 enter main; " CALL("cudaMemcpy", 100, 300)
                                      CALL("cudaDeviceSynchronize", 300, 850) "1000 leave main");

    g_assert_cmpuint(run.model->categories & WEFT_DEVICE_CATEGORIES, ==,
                     1U << WEFT_CATEGORY_COPY | 1U << WEFT_CATEGORY_DEVICE_WAITING);
    g_assert_cmpfloat(run.diagnosis->efficiency.parallel, ==, 0.25);
    g_assert_true(isnan(run.diagnosis->efficiency.openmp));
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/teams/imbalance-and-serial", test_imbalance_and_serial);
    g_test_add_func("/teams/healthy", test_healthy);
    g_test_add_func("/teams/locks", test_locks);
    g_test_add_func("/teams/tasks", test_tasks);
    g_test_add_func("/teams/nested", test_nested);
    g_test_add_func("/teams/hybrid", test_hybrid);
    g_test_add_func("/teams/overlap", test_overlap);
    g_test_add_func("/teams/other-losses", test_other_losses);
    g_test_add_func("/teams/deadlock", test_deadlock);
    g_test_add_func("/teams/animation", test_animation);
    g_test_add_func("/teams/device", test_device);
    return weft_test_finish();
}

/* Recording OpenMP, functions and counters. The counts are read by otf2-print. */
#include "config.h"

#include "instrument/mpi-support.h"

#define INCLUDE "-I'" WEFT_SOURCE_FOLDER "/src/instrument'"

static void
assert_events(const char *pattern, guint expected)
{
    g_autofree char *count =
        weft_test_dup_output("otf2-print trace/traces.otf2 | grep -c '^%s' || true", pattern);

    g_assert_cmpuint(g_ascii_strtoull(count, NULL, 10), ==, expected);
}

/* A build line, in which $SOURCE is the program. */
static void
test_constructs(gconstpointer data)
{
    static const struct {
        const char *pattern;
        guint count;
    } events[] = {
        {"THREAD_FORK", 5 + 2 + 3 + 1},
        {"THREAD_JOIN", 11},
        {"THREAD_TEAM_BEGIN", 8 * 4 + 2 + 6},
        {"THREAD_TEAM_END", 40},
        {"THREAD_ACQUIRE_LOCK", 20 + 6 + 1},
        {"THREAD_RELEASE_LOCK", 27},
        {"THREAD_TASK_CREATE", 66 + 6 + 10 + 1},
        {"THREAD_TASK_COMPLETE", 83},
        {"PARAMETER.*weft::depend_out", 6},
        {"ENTER.*omp taskwait @constructs.c", 33},
        {"ENTER.*omp task @constructs.c", 83},
        {"ENTER.*omp critical sblock @constructs.c", 20},
        {"ENTER.*omp \\(for\\|sections\\) @constructs.c", 20 + 4 + 4},
    };
    g_autofree char *probe =
        g_strdup_printf("SOURCE='" WEFT_TEST_PROGRAMS "/constructs.c'; %s", (const char *)data);

    if (!weft_test_require(probe))
        return;

    g_autofree char *output = weft_test_dup_output("weft record -f -o trace -- ./constructs");
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autofree char *rounds = weft_test_dup_output(
        "grep -n 'the rounds' '" WEFT_TEST_PROGRAMS
        "/constructs.c' | awk -F: '{ printf \"!$omp parallel @constructs.c:%%d\", $1 }'");

    g_assert_cmpstr(output, ==, "right\n");
    g_assert_cmpuint(model->warnings->len, ==, 0);
    for (guint i = 0; i < G_N_ELEMENTS(events); i++)
        assert_events(events[i].pattern, events[i].count);
    g_assert_cmpuint(weft_test_count_calls(model, rounds), ==, 20);
}

/* gcc knows that the first iteration has nothing to wait for. */
static void
test_hidden_waits(gconstpointer compiler)
{
    g_autofree char *probe = g_strdup_printf(
        "%s -g -O2 -fopenmp '" WEFT_TEST_PROGRAMS "/hidden-waits.c'", (const char *)compiler);

    if (!weft_test_require(probe))
        return;
    weft_test_do("weft record -f -o trace -- ./a.out");
    assert_events("ENTER.*omp ordered depend", g_str_equal(compiler, "gcc") ? 7 : 8);
    assert_events("ENTER.*omp taskwait", 1);
}

static void
test_other_languages(void)
{
    if (!weft_test_require("gfortran --version && c++ --version"))
        return;
    weft_test_do("printf 'use omp_lib\\ninteger(omp_lock_kind) l\\nn = 0\\ncall "
                 "omp_init_lock(l)\\n!$omp parallel num_threads(3)\\n"
                 "call omp_set_lock(l)\\nn = n + 1\\ncall omp_unset_lock(l)\\n!$omp task\\nprint "
                 "*\\n!$omp end task\\n!$omp end parallel\\n"
                 "if (n /= 3) error stop\\nend\\n' >a.f90 && gfortran -g -fopenmp a.f90 && weft "
                 "record -f -o trace -- ./a.out");
    assert_events("THREAD_ACQUIRE_LOCK", 3);
    assert_events("ENTER.*omp task @a.f90", 3);

    /* A task's copy of an object is made by its constructor, and its event is in its data. */
    weft_test_do("printf '#include <omp.h>\\n#include <vector>\\nint main() { std::vector<int> "
                 "v(9, 1); int n = 0; omp_event_handle_t e;\\n"
                 "#pragma omp parallel num_threads(2)\\n#pragma omp single\\n{\\n#pragma omp task "
                 "firstprivate(v) detach(e)\\n"
                 "{ n += v.size(); omp_fulfill_event(e); }\\n#pragma omp taskwait\\n#pragma omp "
                 "task detach(e)\\n{ n++; omp_fulfill_event(e); }\\n#pragma omp taskwait\\n"
                 "#pragma omp taskloop firstprivate(v) num_tasks(3) reduction(+: n)\\nfor (int i = "
                 "0; i < 9; i++) n += v[i]; }\\n"
                 "return n != 19; }\\n' >a.cpp && c++ -g -O2 -fopenmp a.cpp && weft record -f -o "
                 "trace -- ./a.out");
    assert_events("THREAD_TASK_COMPLETE", 5);
}

static void
test_two_runtimes(void)
{
    if (!weft_test_require("cp \"$(cc -print-file-name=libgomp.so.1)\" libgomq.so.1"))
        return;
    weft_test_do("sed -i s/libgomp.so.1/libgomq.so.1/ libgomq.so.1 && SOURCE='" WEFT_TEST_PROGRAMS
                 "/plugins.c' && "
                 "cc -O2 -fopenmp -fPIC -shared -DPLUGIN -o a.so \"$SOURCE\" && sed "
                 "s/libgomp.so.1/libgomq.so.1/ a.so >b.so && "
                 "cc -o plugins \"$SOURCE\" -ldl && LD_LIBRARY_PATH=. weft record -f -o trace -- "
                 "./plugins ./a.so ./b.so ./a.so");
    assert_events("THREAD_TEAM_BEGIN", 9);
    assert_events("THREAD_ACQUIRE_LOCK", 9);
}

static WeftModel *
record_functions(const char *options)
{
    weft_test_do("cc -g -O1 -finstrument-functions " INCLUDE " -o functions '" WEFT_TEST_PROGRAMS
                 "/functions.c' -ldl && "
                 "weft record -f -o trace %s -- ./functions",
                 options);
    return weft_test_load_recorded("trace");
}

static void
test_functions(void)
{
    g_autoptr(WeftModel) all = record_functions("--no-muting");
    g_assert_cmpuint(all->warnings->len, ==, 0);
    g_assert_cmpuint(weft_test_count_calls(all, "tiny"), ==, 30000);
    weft_test_assert_rows(
        "calls", "$4 != \"tiny\" && $4 !~ /FLUSH/ && !seen[$3, $4]++ { printf \"%s%s \", $3, $4 }",
        "0main 1jump 2dive 3dive 4dive 5dive 1touch 1solve 2rows 3solve_row ");

    g_autoptr(WeftModel) muted = record_functions("");
    g_autofree char *warnings = weft_test_dup_warnings(muted);
    g_assert_cmpuint(weft_test_count_calls(muted, "tiny"), <, 30000);
    g_assert_cmpuint(weft_test_count_calls(muted, "solve_row"), ==, 7);
    weft_assert_contains(warnings, "their later calls count for their callers: tiny.");

    weft_model_free(record_functions("--functions 'solve*, touch, !*_row'"));
    weft_test_assert_rows("calls", "$4 !~ /FLUSH/ { printf \"%s \", $4 }", "touch solve rows ");
    weft_model_free(record_functions("--functions '!tiny,!dive,!solve*'"));
    weft_test_assert_rows("calls", "$4 !~ /FLUSH/ { printf \"%s \", $4 }", "main jump touch rows ");
}

static void
test_counters(void)
{
    g_autoptr(WeftModel) model = record_functions(
        "--counters Page_Faults,context-switches,cycles --functions touch,solve_row");
    g_autofree char *warnings = weft_test_dup_warnings(model);
    g_autofree char *printed = weft_test_dup_output("otf2-print trace/traces.otf2");
    g_autofree char *faults = weft_test_dup_output(
        "otf2-print trace/traces.otf2 | sed -n 's/.*page-faults[^)]*; \\([0-9]*\\)).*/\\1/p' | awk "
        "'NR == 1 { first = $1 } NR == 2 { print $1 - first }'");
    g_autoptr(WeftTestRun) refused = weft_test_run("weft record --counters cache-hits -- true");

    /* The journal's own pages may fall inside. */
    g_assert_cmpuint(g_ascii_strtoull(faults, NULL, 10), >=, 500);
    g_assert_cmpuint(g_ascii_strtoull(faults, NULL, 10), <=, 520);
    g_assert_true((strstr(printed, "\"cycles\"") != NULL) !=
                  (strstr(warnings, ": cycles.") != NULL));
    g_assert_cmpint(refused->status, ==, 2);
    weft_assert_contains(refused->err, "not “cache-hits”");
}

static void
test_hybrid(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "hybrid", "-fopenmp");
    weft_test_do("cc -fopenmp -o before '" WEFT_TEST_PROGRAMS "/constructs.c' && "
                 "OMP_WAIT_POLICY=passive weft record -o trace --counters page-faults -- sh -c "
                 "\"./before && '%s' -n 2 ./hybrid\"",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autoptr(WeftModel) before = weft_test_load("trace/launch-2");
    g_assert_cmpuint(model->n_locations, ==, 4);
    g_assert_cmpuint(model->warnings->len, ==, 0);
    g_assert_true(before->n_ranks == 0 && before->n_processes == 1);
    assert_events("THREAD_TEAM_END", 2 * 2 * 4);

    weft_test_do("weft record -f -o trace --no-openmp -- '%s' -n 2 ./hybrid", mpi->launcher);
    assert_events("THREAD", 0);
}

static void
test_hang(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "hybrid", "-fopenmp");

    g_autoptr(WeftTestRun) run = weft_test_run(
        "OMP_WAIT_POLICY=passive weft record -o trace --timeout 3s -- '%s' -n 1 ./hybrid hang",
        mpi->launcher);
    g_assert_cmpint(run->status, ==, 124);
    weft_test_assert_rows("calls",
                          "$6 == \"\" { sub(/ @.*/, \"\", $4); printf \"%s %s, \", $2, $4 }",
                          "0 !$omp parallel, 0 omp_set_lock, 1 !$omp parallel, 1 omp_set_lock, ");
}

#define EXAMPLES WEFT_SOURCE_FOLDER "/examples/threads"

static void
test_circuit(void)
{
    if (!weft_test_require("gcc -g -O2 -fopenmp -finstrument-functions '" EXAMPLES
                           "/circuit.c' -lm"))
        return;

    g_autofree char *output =
        weft_test_dup_output("OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive weft record -f -o trace -- "
                             "./a.out 90 2 && weft report trace --json");
    weft_assert_contains(output, "steps, right");
    weft_assert_contains(output, "serial-section");
    weft_assert_contains(output, " in solve_sparse.");
}

static void
test_matmul(const WeftTestMpi *mpi)
{
    g_autofree char *output =
        weft_test_dup_output("'%s' -O2 -fopenmp -DWITH_MPI '" EXAMPLES
                             "/matmul.c' && for order in good bad; do OMP_NUM_THREADS=3 "
                             "OMP_WAIT_POLICY=passive weft record -f -o trace -- '%s' -n 2 ./a.out "
                             "$order 61 || exit; done",
                             mpi->compiler, mpi->launcher);

    g_assert_cmpstr(output, ==, "matmul: 61 x 61, right\nmatmul: 61 x 61, right\n");
    assert_events("THREAD_TEAM_BEGIN", 2 * 3 * 3);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    g_test_add_data_func("/threads/gcc", "gcc -g -O2 -fopenmp -o constructs \"$SOURCE\"",
                         test_constructs);
    g_test_add_data_func("/threads/clang", "clang -g -O2 -fopenmp -o constructs \"$SOURCE\"",
                         test_constructs);
    g_test_add_data_func(
        "/threads/gcc-on-llvm",
        "gcc -g -O2 -fopenmp -c \"$SOURCE\" && clang -fopenmp -o constructs constructs.o",
        test_constructs);
    g_test_add_data_func("/threads/hidden-waits/gcc", "gcc", test_hidden_waits);
    g_test_add_data_func("/threads/hidden-waits/clang", "clang", test_hidden_waits);
    g_test_add_func("/threads/other-languages", test_other_languages);
    g_test_add_func("/threads/two-runtimes", test_two_runtimes);
    g_test_add_func("/threads/functions", test_functions);
    g_test_add_func("/threads/counters", test_counters);
    g_test_add_func("/threads/circuit", test_circuit);
    weft_test_add_for_each_mpi("/threads/matmul", test_matmul);
    weft_test_add_for_each_mpi("/threads/hybrid", test_hybrid);
    weft_test_add_for_mpi("/threads/hang", &weft_test_openmpi, test_hang);
    return weft_test_finish();
}

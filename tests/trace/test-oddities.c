/* What real archives do, and what is left of damaged ones. */
#include "config.h"

#include "support/script.h"
#include "trace/error.h"
#include "trace/model-reader.h"

#define HEALTHY "0: 0 enter a; 5 leave a; 6 enter b; 9 leave b\n1: 1 enter a; 20 leave a"

/* "name start-end" for each call of a location, with a bar between depths. */
static void
assert_calls(const WeftModel *model, WeftLocationId location, const char *expected)
{
    const WeftCallTable *table = &model->locations[location].calls;
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint32 depth = 1; depth <= weft_call_table_get_max_depth(table); depth++) {
        for (WeftRowRange lane = weft_call_table_get_lane(table, depth); lane.first < lane.end;
             lane.first++) {
            WeftCall call = weft_call_table_get_call(table, lane.first);

            g_string_append_printf(
                text, "%s %d-%d%s ", weft_model_get_region_name(model, call.region),
                (int)call.span.start, (int)call.span.end, call.is_open ? "+" : "");
        }
        g_string_append(text, "| ");
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void
assert_warning(const WeftModel *model, guint count, const char *part)
{
    g_autofree char *warnings = weft_test_dup_warnings(model);

    weft_assert_contains(warnings, part);
    g_assert_cmpuint(model->warnings->len, ==, count);
}

static void
test_healthy(void)
{
    g_autoptr(WeftModel) model = weft_script_load(3, HEALTHY "\n1.5: 3 fork");

    assert_calls(model, 0, "a 0-5 b 6-9 | ");
    assert_warning(model, 0, "");
    g_assert_cmpuint(model->n_locations, ==, 4);
    g_assert_cmpuint(model->n_processes, ==, 3);
    g_assert_cmpuint(model->totals.events, ==, 7);
    g_assert_cmpuint(model->totals.parallel_regions, ==, 1);
    g_assert_cmpint(model->duration, ==, 20);
    g_assert_cmpuint(model->nodes[model->nodes[0].parent].parent, ==, WEFT_NONE);
}

static void
test_names(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        1,
        "0: 0 enter mpi_allreduce_; 1 leave MPI_ALLREDUCE; 1 enter mpi_wait_f08_; 2 leave MPI_Wait;"
        "2 enter mpi_helper; 3 leave mpi_helper; 3 enter MPI_File_read; 4 leave MPI_File_read; 4 "
        "enter a\033\377; 5 leave a\033\377");
    static const WeftCategory categories[] = {WEFT_CATEGORY_COLLECTIVE, WEFT_CATEGORY_WAITING,
                                              WEFT_CATEGORY_COMPUTE, WEFT_CATEGORY_IO};

    assert_calls(model, 0,
                 "MPI_Allreduce 0-1 MPI_Wait 1-2 mpi_helper 2-3 MPI_File_read 3-4 a␛� 4-5 | ");
    assert_warning(model, 0, "");
    for (guint time = 0; time < G_N_ELEMENTS(categories); time++)
        g_assert_cmpuint(weft_call_table_find_path(&model->locations[0].calls, time)->category, ==,
                         categories[time]);
}

static void
test_unbalanced(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 enter a; 1 enter b; 2 leave a; 3 leave b; 4 enter undefined\n1: 9 fork");

    assert_calls(model, 0, "a 0-2 (undefined region) 4-9+ | b 1-2 | ");
    assert_warning(model, 4, "ending with it: 1, first on rank 0");
    assert_warning(model, 4, "not open, ignored: 1");
    assert_warning(model, 4, "never return, shown as lasting to the end: 1");
    assert_warning(model, 4, "does not define: 1");
}

static void
test_calling_contexts(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(1, "0: 0 sample 1 3; 2 sample 2 2; 4 sample 2 1; 5 sample 2 2; 6 push 3 "
                            "2; 7 pop 3; 8 sample 0 1; 9 pop 0");

    assert_calls(model, 0, "c0 0-9 | c1 0-8 | c2 2-5 c2 5-8 | c3 6-7 | ");
    assert_warning(model, 0, "");
}

static void
test_paused(void)
{
    g_autoptr(WeftModel) model = weft_script_load(1, "0: 0 enter a; 2 off; 6 on; 9 leave a");

    assert_calls(model, 0, "a 0-9 | ");
    g_assert_cmpuint(weft_call_table_find_path(&model->locations[0].calls, 3)->category, ==,
                     WEFT_CATEGORY_UNRECORDED);
    g_assert_cmpuint(weft_call_table_find_path(&model->locations[0].calls, 7)->category, ==,
                     WEFT_CATEGORY_COMPUTE);
}

static WeftModel *
load_spoilt(const char *command, GError **error)
{
    g_autofree char *folder = weft_script_write(2, HEALTHY);

    weft_test_do("cd %s && %s", folder, command);
    return weft_model_read(folder, NULL, error);
}

static void
test_backward_time(void)
{
    /* The low byte of the third timestamp: a header of 18 bytes, and two events of 15. */
    g_autoptr(WeftModel) model = load_spoilt(
        "printf '\\102' | dd of=traces/0.evt bs=1 seek=49 conv=notrunc status=none", NULL);

    assert_calls(model, 0, "a 0-5 b 5-9 | ");
    assert_warning(model, 1, "earlier than the one before them");
}

static void
test_lost_event_files(void)
{
    g_autoptr(WeftModel) missing = load_spoilt("rm traces/0.evt", NULL);
    g_autoptr(WeftModel) cut = load_spoilt("truncate -s 66 traces/0.evt", NULL);
    g_autoptr(WeftModel) piped = load_spoilt("rm traces/0.evt && mkfifo traces/0.evt", NULL);
    g_autoptr(WeftModel) none = load_spoilt("rm -r traces", NULL);

    assert_calls(missing, 1, "a 0-19 | ");
    assert_warning(missing, 1, "traces/0.evt”: the file is missing, so rank 0 has no events");
    assert_calls(cut, 0, "a 0-5 b 6-6+ | ");
    assert_calls(cut, 1, "a 1-20 | ");
    assert_warning(cut, 1, "traces/0.evt”: the file is cut short, so rank 0 ends early");
    assert_warning(piped, 1, "traces/0.evt");
    assert_warning(none, 2, "traces/1.evt");
}

static void
test_lost_definitions(void)
{
    static const char *const cases[][2] = {
        {"rm traces.def", "traces.def"},
        {"truncate -s 100 traces.def", "traces.def"},
        {": >traces.def", "traces.def"},
        {"truncate -s 30 traces.otf2", "traces.otf2"},
        {"printf '\\71' | dd of=traces.otf2 bs=1 seek=52 conv=notrunc status=none", "traces.otf2"},
        {"echo text >traces.otf2", "traces.otf2"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(load_spoilt(cases[i][0], &error));
        weft_assert_contains(error->message, cases[i][1]);
    }
}

static void
test_paths(void)
{
    static const char *const members[] = {"", "/", "/run.otf2", "/run.def", "/run", "/run/1.evt"};
    g_autofree char *folder = weft_script_write(2, HEALTHY);

    weft_test_do("cd %s && mv traces run && mv traces.def run.def && mv traces.otf2 run.otf2 && cp "
                 "run/0.evt run/9.evt",
                 folder);
    for (guint i = 0; i < G_N_ELEMENTS(members); i++) {
        g_autofree char *path = g_strconcat(folder, members[i], NULL);
        g_autoptr(WeftModel) model = weft_test_load(path);

        g_assert_cmpuint(model->totals.events, ==, 6);
    }
}

static void
test_cancel(void)
{
    g_autofree char *folder = weft_script_write(2, HEALTHY);
    g_autoptr(GError) error = NULL;
    WeftProgress progress = {0};

    weft_model_free(weft_model_read(folder, &progress, NULL));
    g_assert_cmpfloat(ABS(weft_progress_get(&progress) - 1), <, 1e-6);
    weft_progress_cancel(&progress);
    g_assert_null(weft_model_read(folder, &progress, &error));
    g_assert_error(error, WEFT_ERROR, WEFT_ERROR_CANCELLED);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/oddities/healthy", test_healthy);
    g_test_add_func("/oddities/names", test_names);
    g_test_add_func("/oddities/unbalanced", test_unbalanced);
    g_test_add_func("/oddities/calling-contexts", test_calling_contexts);
    g_test_add_func("/oddities/paused", test_paused);
    g_test_add_func("/oddities/backward-time", test_backward_time);
    g_test_add_func("/oddities/lost-event-files", test_lost_event_files);
    g_test_add_func("/oddities/lost-definitions", test_lost_definitions);
    g_test_add_func("/oddities/paths", test_paths);
    g_test_add_func("/oddities/cancel", test_cancel);
    return weft_test_finish();
}

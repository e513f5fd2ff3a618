#include "config.h"

#include "instrument/mpi-support.h"

#include "analysis/profile.h"
#include "trace/collective-table.h"
#include "trace/message-table.h"

#include <glib/gstdio.h>

WeftTestMpi weft_test_openmpi = {"openmpi", WEFT_OPENMPI_MPICC, WEFT_OPENMPI_MPIRUN, 5};
WeftTestMpi weft_test_mpich = {"mpich", WEFT_MPICH_MPICC, WEFT_MPICH_MPIRUN, 2};

typedef struct {
    const WeftTestMpi *mpi;
    WeftMpiTest test;
} Case;

static void
choose(WeftTestMpi *mpi, const char *prefix)
{
    g_autofree char *compiler = g_build_filename(prefix, "bin", "mpicc", NULL);
    g_autofree char *launcher = g_build_filename(prefix, "bin", "mpirun", NULL);

    if (prefix) {
        mpi->compiler = g_intern_string(compiler);
        mpi->launcher = g_intern_string(launcher);
    }
}

void
weft_test_init_mpi(int *argc, char ***argv)
{
    static const char *const settings[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
        {"OMPI_MCA_mpi_yield_when_idle", "1"},
        {"OMP_NUM_THREADS", "1"},
        {"OPENBLAS_NUM_THREADS", "1"},
    };

    weft_test_init(argc, argv);
    choose(&weft_test_openmpi, g_getenv("WEFT_TEST_OPENMPI"));
    choose(&weft_test_mpich, g_getenv("WEFT_TEST_MPICH"));
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
}

static void
run_case(gconstpointer data)
{
    const Case *test_case = data;
    g_autofree char *folder = weft_test_dup_fresh_name();

    if (!*test_case->mpi->compiler) {
        g_test_skip("this MPI was not found");
        return;
    }
    g_assert_true(g_mkdir(folder, 0777) == 0 && g_chdir(folder) == 0);
    test_case->test(test_case->mpi);
    g_assert_cmpint(g_chdir(".."), ==, 0);
}

void
weft_test_add_for_mpi(const char *path, const WeftTestMpi *mpi, WeftMpiTest test)
{
    g_autofree char *full_path = g_strconcat(path, "/", mpi->name, NULL);
    Case *test_case = g_new(Case, 1);

    *test_case = (Case){mpi, test};
    g_test_add_data_func_full(full_path, test_case, run_case, g_free);
}

void
weft_test_add_for_each_mpi(const char *path, WeftMpiTest test)
{
    weft_test_add_for_mpi(path, &weft_test_openmpi, test);
    weft_test_add_for_mpi(path, &weft_test_mpich, test);
}

void
weft_test_compile(const WeftTestMpi *mpi, const char *name, const char *flags)
{
    weft_test_do("'%s' -g -pthread -I'%s/src/instrument' -o %s '%s/%s.c' %s -ldl", mpi->compiler,
                 WEFT_SOURCE_FOLDER, name, WEFT_TEST_PROGRAMS, name, flags);
}

gboolean
weft_test_require(const char *line)
{
    g_autoptr(WeftTestRun) run = weft_test_run("%s", line);
    g_autofree char *reason = g_strconcat("this fails here: ", line, NULL);

    if (run->status != 0)
        g_test_skip(reason);
    return run->status == 0;
}

gboolean
weft_test_require_packaged(const char *line)
{
    return weft_test_require("test -z \"$WEFT_TEST_OPENMPI\"") && weft_test_require(line);
}

WeftModel *
weft_test_load_recorded(const char *folder)
{
    g_autofree char *complaints = weft_test_dup_output(
        "otf2-print -Werror -A '%s/traces.otf2' 2>&1 >/dev/null && test ! -e '%s/journals'", folder,
        folder);

    g_assert_cmpstr(complaints, ==, "");
    return weft_test_load(folder);
}

WeftModel *
weft_test_record(const WeftTestMpi *mpi, guint n_ranks, const char *name, const char *arguments)
{
    if (!g_file_test(name, G_FILE_TEST_EXISTS))
        weft_test_compile(mpi, name, "");
    weft_test_do("weft record --force -o trace -- '%s' -n %u ./%s %s", mpi->launcher, n_ranks, name,
                 arguments);
    return weft_test_load_recorded("trace");
}

static void
list_messages(const WeftModel *model, WeftLocationId id, GString *text)
{
    WeftMessage message;

    for (WeftRow row = 0; row < model->locations[id].ends[WEFT_RECEIVES].posted.length; row++) {
        if (weft_message_table_get(model, (WeftMessageEnd){id, WEFT_RECEIVES, row}, &message))
            g_string_append_printf(text, "message %u %u %" G_GUINT64_FORMAT "\n",
                                   model->locations[message.sender].process, message.tag,
                                   message.bytes);
    }
}

static void
list_collectives(const WeftModel *model, const WeftCollectiveParts *parts, GString *text)
{
    for (WeftRow row = 0; row < parts->start.length; row++) {
        if (weft_column_get(&parts->communicator, row) == 0 ||
            weft_column_get(&parts->skipped, row) > 0)
            continue;

        const WeftCollective *collective =
            &model->collectives[weft_column_get(&parts->collective, row)];
        g_assert_cmpuint(collective->n_ranks, ==,
                         MAX(model->communicators[collective->communicator].n_members, 1));
        g_string_append_printf(text, "collective %s %d %" G_GUINT64_FORMAT "\n",
                               weft_collective_get_operation_name(collective),
                               (int)collective->root, weft_column_get(&parts->sent, row));
    }
}

void
weft_test_assert_ledgers(const WeftModel *model)
{
    g_autofree char *warnings = weft_test_dup_warnings(model);

    if (model->warnings->len != (guint)model->are_times_reconstructed)
        g_assert_cmpstr(warnings, ==, "");
    for (WeftRank rank = 0; rank < model->n_ranks; rank++) {
        const WeftLocationId id = model->processes[rank].first_location;
        g_autofree char *ledger = weft_test_dup_output("sort -s -r -k1,1 ledger.%u", rank);
        g_autoptr(GString) text = g_string_new(NULL);

        list_messages(model, id, text);
        list_collectives(model, &model->locations[id].parts, text);
        g_assert_cmpstr(text->str, ==, ledger);
    }
}

guint64
weft_test_count_calls(const WeftModel *model, const char *region)
{
    g_autoptr(GArray) profile = weft_profile_list_regions(model);

    for (guint i = 0; i < profile->len; i++) {
        if (g_str_equal(
                weft_model_get_region_name(model, g_array_index(profile, WeftProfileRow, i).region),
                region))
            return g_array_index(profile, WeftProfileRow, i).calls;
    }
    return 0;
}

char *
weft_test_dup_rows(const char *table, const char *awk)
{
    return weft_test_dup_output(
        "weft dump trace --table %s >table.csv && tail -n +2 table.csv | awk -F, '%s'", table, awk);
}

void
weft_test_assert_rows(const char *table, const char *awk, const char *expected)
{
    g_autofree char *rows = weft_test_dup_rows(table, awk);

    g_assert_cmpstr(rows, ==, expected);
}

int
weft_test_record_unfinished(const WeftTestMpi *mpi, guint n_ranks, const char *packing,
                            const char *folder, const char *command)
{
    weft_test_do("rm -rf %s && mkdir -p %s/journals", folder, folder);

    g_autoptr(WeftTestRun) run =
        weft_test_run("WEFT_PACK=%s WEFT_OWNER=a WEFT_JOURNALS=$PWD/%s/journals '%s' -n %u env "
                      "LD_PRELOAD='%s/.libs/libweft-recorder.so' %s",
                      packing, folder, mpi->launcher, n_ranks, WEFT_BUILD_FOLDER, command);
    return run->status;
}

/* Each way of loading on several threads. `./dev races` runs these under ThreadSanitizer. */
#include "config.h"

#include "support/script.h"
#include "trace/error.h"
#include "trace/index/builder.h"
#include "trace/model-reader.h"
#include "trace/packed/packing.h"

#include <pthread.h>

enum {
    N_RANKS = 32,
    N_ROUNDS = 100,
    N_REPETITIONS = 5,
};

static char *ring;

static char *
write_ring(void)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint rank = 0; rank < N_RANKS; rank++) {
        for (guint at = 0; at < 100 * N_ROUNDS; at += 100)
            g_string_append_printf(script,
                                   "%u: %u enter MPI_Sendrecv; %u send %u 1 0 8; %u recv %u 1 0 8;"
                                   "%u leave MPI_Sendrecv; %u begin; %u end 0 1 -1 0\n",
                                   rank, at, at, (rank + 1) % N_RANKS, at + 10,
                                   (rank + N_RANKS - 1) % N_RANKS, at + 20, at + 30, at + 40);
    }
    return weft_script_write(N_RANKS, script->str);
}

static void
assert_messages(const char *path, WeftExcerpt excerpt, guint64 count)
{
    for (guint i = 0; i < N_REPETITIONS; i++) {
        g_autoptr(WeftModel) model = weft_model_read_as(path, &(WeftReading){excerpt}, NULL, NULL);

        g_assert_cmpuint(model->totals.messages, ==, count);
    }
}

static void
test_archive(void)
{
    assert_messages(ring, WEFT_WHOLE_RUN, N_RANKS * N_ROUNDS);
    assert_messages(ring, (WeftExcerpt){NULL, 0, 950e-9}, N_RANKS * 10);
}

static void
test_packed(void)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(ring, NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

    for (gboolean is_exact = FALSE; is_exact <= TRUE; is_exact++) {
        g_assert_true(
            weft_packing_run(&(WeftPacking){is_exact, .notes = notes}, archive, "packed", NULL));
        assert_messages("packed", WEFT_WHOLE_RUN, N_RANKS * N_ROUNDS);
    }
}

static void
test_index(void)
{
    g_autofree char *folder = write_ring();
    g_autoptr(WeftArchive) archive = weft_archive_open(folder, NULL);
    WeftProgress progress = {0};
    g_autoptr(WeftAssembly) assembly = weft_assembly_new(archive, &progress, NULL);
    g_auto(WeftIndexPlan) plan = weft_index_plan_make(assembly, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_true(weft_index_build(assembly, &plan, &WEFT_ALONE, &error));

    g_autoptr(WeftModel) model = weft_test_load(folder);
    g_assert_nonnull(model->index);
    g_assert_cmpuint(model->totals.messages, ==, N_RANKS * N_ROUNDS);
}

static void
test_journals(void)
{
    weft_test_do("tar -xzf '%s/tests/data/stored/journals.tar.gz'", WEFT_SOURCE_FOLDER);
    assert_messages("journals-1", WEFT_WHOLE_RUN, 8);
    assert_messages("journals-2", WEFT_WHOLE_RUN, 8);
}

static gpointer
cancel_when_begun(gpointer progress)
{
    while (weft_progress_get(progress) == 0)
        g_thread_yield();
    weft_progress_cancel(progress);
    return NULL;
}

static void
test_cancelling(void)
{
    for (guint i = 0; i < N_REPETITIONS; i++) {
        WeftProgress progress = {0};
        g_autoptr(GError) error = NULL;
        pthread_t watcher;

        g_assert_cmpint(pthread_create(&watcher, NULL, cancel_when_begun, &progress), ==, 0);

        g_autoptr(WeftModel) model = weft_model_read(ring, &progress, &error);
        pthread_join(watcher, NULL);
        if (model)
            g_assert_cmpuint(model->totals.messages, ==, N_RANKS * N_ROUNDS);
        else
            g_assert_error(error, WEFT_ERROR, WEFT_ERROR_CANCELLED);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    ring = write_ring();
    g_test_add_func("/races/archive", test_archive);
    g_test_add_func("/races/packed", test_packed);
    g_test_add_func("/races/index", test_index);
    g_test_add_func("/races/journals", test_journals);
    g_test_add_func("/races/cancelling", test_cancelling);
    return weft_test_finish();
}

#include "config.h"

#include "support/support.h"

#include "trace/files.h"
#include "trace/model-reader.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <sys/wait.h>

#define TIME_LIMIT_S 180

static char *scratch;

void
weft_test_init(int *argc, char ***argv)
{
    g_autofree char *path =
        g_strconcat(WEFT_BUILD_FOLDER ":" WEFT_BUILD_FOLDER "/bench:", g_getenv("PATH"), NULL);

    g_test_init(argc, argv, NULL);
    g_setenv("PATH", path, TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
    setlocale(LC_ALL, "");
    scratch = g_dir_make_tmp("weft-test-XXXXXX", NULL);
    g_assert_nonnull(scratch);
    g_assert_cmpint(g_chdir(scratch), ==, 0);

    g_autofree char *cache = g_build_filename(scratch, "cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
}

int
weft_test_finish(void)
{
    int status = g_test_run();

    weft_files_remove_tree(scratch);
    g_free(scratch);
    return status;
}

char *
weft_test_dup_fresh_name(void)
{
    static guint count;

    return g_strdup_printf("t%u", ++count);
}

G_GNUC_PRINTF(1, 0) static WeftTestRun *run_line(const char *format, va_list arguments)
{
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    const char *words[] = {"timeout", "-k", "5", G_STRINGIFY(TIME_LIMIT_S), "sh", "-c", line, NULL};
    g_auto(GStrv) command = g_strdupv((char **)words);
    g_autoptr(GError) error = NULL;
    WeftTestRun *run = g_new0(WeftTestRun, 1);
    g_autoptr(GTimer) timer = g_timer_new();
    int status = 0;

    g_test_message("$ %s", g_strdelimit(line, "\n", ' '));
    g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &run->out, &run->err,
                 &status, &error);
    g_assert_no_error(error);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (*run->err)
        g_printerr("%s", run->err);
    /* A command that had to be stopped must not pass for one that was meant to fail. */
    g_assert_cmpfloat(g_timer_elapsed(timer, NULL), <, TIME_LIMIT_S);
    /* Beside ASan, GCC's UBSan writes no log. */
    g_assert_null(g_strstr_len(run->err, -1, ": runtime error: "));
    return run;
}

WeftTestRun *
weft_test_run(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    WeftTestRun *run = run_line(format, arguments);
    va_end(arguments);
    return run;
}

char *
weft_test_dup_output(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autoptr(WeftTestRun) run = run_line(format, arguments);
    va_end(arguments);
    g_assert_cmpint(run->status, ==, 0);
    return g_steal_pointer(&run->out);
}

void
weft_test_assert_fails(int status, const char *part, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autoptr(WeftTestRun) run = run_line(format, arguments);
    va_end(arguments);
    g_assert_cmpint(run->status, ==, status);
    g_assert_cmpstr(run->out, ==, "");
    weft_assert_contains(run->err, part);
}

void
weft_test_run_free(WeftTestRun *run)
{
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

WeftModel *
weft_test_load(const char *path)
{
    g_autoptr(GError) error = NULL;
    WeftModel *model = weft_model_read(path, NULL, &error);

    g_assert_no_error(error);
    return model;
}

char *
weft_test_dup_warnings(const WeftModel *model)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < model->warnings->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)model->warnings->pdata[i]);
    return g_string_free(text, FALSE);
}

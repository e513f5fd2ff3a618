/* What all tests share: a scratch folder, and running programs. */
#pragma once

#include "trace/model.h"

/* Makes a scratch folder the current one, until weft_test_finish has run the tests. */
void weft_test_init(int *argc, char ***argv);
int weft_test_finish(void);

/* A name in the scratch folder that was not given out before. */
char *weft_test_dup_fresh_name(void);

typedef struct {
    int status;
    char *out;
    char *err;
} WeftTestRun;

/* Runs a line of shell, in which `weft` is the one that was built. It is killed if it hangs. */
WeftTestRun *weft_test_run(const char *format, ...) G_GNUC_PRINTF(1, 2);
void weft_test_run_free(WeftTestRun *run);

/* The same for a line that must succeed. Returns its output. */
char *weft_test_dup_output(const char *format, ...) G_GNUC_PRINTF(1, 2);
#define weft_test_do(...) g_free(weft_test_dup_output(__VA_ARGS__))

/* Starts a line of shell that may take little memory and time. */
#ifdef __SANITIZE_ADDRESS__
#define WEFT_TEST_CAPS "ulimit -t 120; ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=3000; "
#else
#define WEFT_TEST_CAPS "ulimit -t 30; ulimit -d 1500000; "
#endif

/* The line must exit with @status, print nothing, and have @part in its complaint. */
void weft_test_assert_fails(int status, const char *part, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* It must load. */
WeftModel *weft_test_load(const char *path);

/* All warnings, a line each. */
char *weft_test_dup_warnings(const WeftModel *model);

#define weft_assert_contains(text, part)                                                           \
    G_STMT_START                                                                                   \
    {                                                                                              \
        if (!(text) || !strstr((text), (part)))                                                    \
            g_assert_cmpstr((text), ==, (part));                                                   \
    }                                                                                              \
    G_STMT_END

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTestRun, weft_test_run_free)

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

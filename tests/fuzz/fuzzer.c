/* What libFuzzer calls. `./dev fuzz` builds and runs it. */
#include "config.h"

#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "support/support.h"
#include "trace/allowance.h"
#include "trace/files.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

void stop_tracking_leaks(void) __asm__("__lsan_disable");
void track_leaks(void) __asm__("__lsan_enable");

static const WeftFuzzTarget *target;

/* GLib leaks its table of interned texts on purpose each time that it grows, and has no frames by
 * which to suppress that. */
const char *
g_intern_string(const char *text)
{
    stop_tracking_leaks();

    const GQuark quark = g_quark_from_string(text);
    track_leaks();
    return g_quark_to_string(quark);
}

static void
sow(const char *corpus)
{
    g_autoptr(GPtrArray) seeds = weft_fuzz_list_seeds(target);

    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", corpus, i);

        weft_fuzz_write_file(path, seeds->pdata[i]);
    }
}

/* GLib ends a process with a trap, for which libFuzzer would not save the input. */
static void
abort_on_trap(int signal)
{
    abort();
}

/* It changes the folder, so all paths that libFuzzer is given must be absolute. */
int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
    target = weft_fuzz_find_target(g_getenv("WEFT_FUZZ_TARGET"));
    if (!target)
        g_error("WEFT_FUZZ_TARGET names no target.");
    weft_test_init(&(int){1}, &(char **){(char *[]){**argv, NULL}});
    signal(SIGTRAP, abort_on_trap);
    weft_allowance_limit_threads(1);
    weft_fuzz_lay_out_samples();
    if (g_file_test((*argv)[*argc - 1], G_FILE_TEST_IS_DIR))
        sow((*argv)[*argc - 1]);
    return 0;
}

int
LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autoptr(GBytes) input = g_bytes_new_static(bytes, length);

    weft_fuzz_run(target, input, g_bytes_hash(input) % WEFT_FUZZ_EVERYTHING);
    return 0;
}

#include "config.h"

#include "pack/loop-finder.h"
#include "support/support.h"

/* A pass is covered once at the last level, whatever was folded. */
typedef struct {
    WeftLoopListener listener;
    GString *loops;
    uint64_t n_covered;
} Notes;

static void
take_item(WeftLoopListener *listener, unsigned level, const WeftLoopItem *item)
{
    Notes *notes = (Notes *)listener;

    if (level == WEFT_LOOP_LEVELS) {
        g_assert_cmpuint(item->first, ==, notes->n_covered);
        notes->n_covered = item->last + 1;
    }
}

static void
take_loop(WeftLoopListener *listener, unsigned level, const WeftLoop *loop)
{
    g_string_append_printf(((Notes *)listener)->loops, "%u:%lux%zu@%lu ", level, loop->count,
                           loop->body_length, loop->item.first);
}

/* As "LEVEL:COUNTxBODY@FIRST ". */
static void
assert_loops(const char *symbols, const char *expected)
{
    g_autoptr(GString) loops = g_string_new(NULL);
    Notes notes = {{take_item, take_loop}, loops};
    WeftLoopFinder *finder = weft_loop_finder_new(&notes.listener);

    for (const char *symbol = symbols; *symbol; symbol++)
        weft_loop_finder_add(finder, (guchar)*symbol, (uint64_t)(symbol - symbols));
    weft_loop_finder_finish(finder);
    weft_loop_finder_free(finder);
    g_assert_cmpuint(notes.n_covered, ==, strlen(symbols));
    if (expected)
        g_assert_cmpstr(loops->str, ==, expected);
}

static void
test_shapes(void)
{
    assert_loops("", "");
    assert_loops("abcdefg", "");
    assert_loops("xabcabcabcabz", "0:3x3@1 ");
    assert_loops("aaaxbcbc", "0:3x1@0 0:2x2@4 ");
    assert_loops("aaabaabaaaab", "0:3x1@0 0:2x1@4 0:4x1@7 1:3x2@0 ");
}

static void
test_long_streams(void)
{
    g_autoptr(GString) regular = g_string_new(NULL);
    g_autoptr(GString) noise = g_string_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint i = 0; i < 200000; i++) {
        g_string_append(regular, "abcde");
        g_string_append_c(noise, (char)g_rand_int_range(random, 'a', 'e'));
    }
    assert_loops(regular->str, "0:200000x5@0 ");
    assert_loops(noise->str, NULL);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/loop-finder/shapes", test_shapes);
    g_test_add_func("/loop-finder/long-streams", test_long_streams);
    return weft_test_finish();
}

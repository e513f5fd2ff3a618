/* At each limit of docs/limits.md a trace still opens, and past it comes a quick refusal. */
#include "config.h"

#include "journal/output.h"
#include "layout/view.h"
#include "support/script.h"
#include "trace/limits.h"

/* Its first location nests one region. */
static void
write_trace(const char *folder, guint n_locations, guint depth, gsize name_bytes)
{
    WeftFailure failure;
    OTF2_Archive *archive = weft_output_open(folder, OTF2_CHUNK_SIZE_MAX, &failure);
    g_autofree char *name = g_strnfill(name_bytes, 'n');

    OTF2_Archive_OpenEvtFiles(archive);

    OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(archive, 0);
    for (guint i = 0; i < 2 * depth; i++)
        (i < depth ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(events, NULL, i, 0);
    OTF2_Archive_CloseEvtWriter(archive, events);
    OTF2_Archive_CloseEvtFiles(archive);

    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000, 0, 1, OTF2_UNDEFINED_TIMESTAMP);
    OTF2_GlobalDefWriter_WriteString(writer, 0, "");
    OTF2_GlobalDefWriter_WriteString(writer, 1, name);
    OTF2_GlobalDefWriter_WriteRegion(writer, 0, 1, 1, 0, OTF2_REGION_ROLE_FUNCTION,
                                     OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, 0, 0, 0);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, 0, 0, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    OTF2_GlobalDefWriter_WriteLocationGroup(writer, 0, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
    /* It declares far more events than it has. */
    for (guint id = 0; id < n_locations; id++)
        OTF2_GlobalDefWriter_WriteLocation(writer, id, 0, OTF2_LOCATION_TYPE_CPU_THREAD, G_MAXINT64,
                                           0);
    g_assert_true(weft_output_close(archive, folder, &failure));
}

static void
use_in_every_way(const char *trace)
{
    weft_test_do(WEFT_TEST_CAPS "weft report %s >out && weft dump %s --table regions >out && "
                                "weft pack %s -f -o out.weftpack",
                 trace, trace, trace);
    for (const WeftView *const *view = weft_views; *view; view++) {
        if (*view != &weft_comparison_view)
            weft_test_do(WEFT_TEST_CAPS "weft export %s --view %s --expanded all --profile tree -o "
                                        "out.png 2>err",
                         trace, (*view)->name);
    }
}

static void
test_nesting(void)
{
    /* What took a step for each level of each call would not end in time. */
    write_trace("deep", 1, WEFT_MAX_NESTING / 8, 1);
    use_in_every_way("deep");
    write_trace("deepest", 1, WEFT_MAX_NESTING, 1);
    weft_test_do(WEFT_TEST_CAPS "weft info deepest");
    write_trace("deeper", 1, WEFT_MAX_NESTING + 1, 1);
    weft_test_assert_fails(1,
                           "“deeper/traces.otf2” has calls that are nested deeper than the limit",
                           WEFT_TEST_CAPS "weft report deeper");
    weft_test_assert_fails(1, "nested deeper", WEFT_TEST_CAPS "weft index deeper");
}

static void
test_names(void)
{
    write_trace("long", 1, 3, WEFT_MAX_NAME_BYTES);
    use_in_every_way("long");
    write_trace("longer", 1, 3, WEFT_MAX_NAME_BYTES + 1);
    weft_test_assert_fails(1, "“longer/traces.otf2” has a name that is longer than the limit",
                           WEFT_TEST_CAPS "weft info longer");
}

static void
test_locations(void)
{
    write_trace("crowd", WEFT_MAX_LOCATIONS + 1, 1, 1);
    weft_test_assert_fails(1, "“crowd/traces.otf2” has more locations than the limit",
                           WEFT_TEST_CAPS "weft info crowd");
    weft_test_do("rm -r crowd");
}

static void
test_pictures(void)
{
    write_trace("small", 1, 3, 1);
    weft_test_do(WEFT_TEST_CAPS "weft export small --size 16384x200 -o wide.png");
    weft_test_assert_fails(2, "16384",
                           WEFT_TEST_CAPS "weft export small --size 16385x200 -o a.png");
    weft_test_assert_fails(
        1, "“a.png”", WEFT_TEST_CAPS "weft export small --size 2000x2000mm --dpi 2400 -o a.png");
    weft_test_assert_fails(1, "“a.png”",
                           WEFT_TEST_CAPS "weft export small --size 800x800mm --dpi 1000 -o a.png");
    weft_test_do("test ! -e a.png");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/limits/nesting", test_nesting);
    g_test_add_func("/limits/names", test_names);
    g_test_add_func("/limits/locations", test_locations);
    g_test_add_func("/limits/pictures", test_pictures);
    return weft_test_finish();
}

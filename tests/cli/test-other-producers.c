/* Traces of other tools, against the figures that lie beside each in facts.json. They are not part
 * of the project: WEFT_TEST_TRACES names their folder, and without it this is skipped. */
#include "config.h"

#include "analysis/profile.h"
#include "support/outlines.h"
#include "support/packs.h"
#include "trace/anchor.h"
#include "trace/files.h"

#include <json-glib/json-glib.h>

static void
check_regions(const char *folder, JsonObject *expected)
{
    g_autoptr(WeftModel) model = weft_test_load(folder);
    g_autoptr(GArray) profile = weft_profile_list_regions(model);

    g_assert_cmpuint(model->warnings->len, ==, 0);
    g_assert_cmpuint(profile->len, ==, json_object_get_size(expected));
    for (guint i = 0; i < profile->len; i++) {
        const WeftProfileRow *row = &g_array_index(profile, WeftProfileRow, i);
        JsonObject *region =
            json_object_get_object_member(expected, weft_model_get_region_name(model, row->region));

        g_assert_cmpint((gint64)row->calls, ==, json_object_get_int_member(region, "calls"));
        g_assert_cmpfloat(
            ABS(row->inclusive.total - json_object_get_double_member(region, "inclusive_s")), <,
            1e-10);
    }
}

/* By what their programs are known to do. */
static void
check_patterns(const char *folder)
{
    static const char *const known[][2] = {
        {"/tracer-stencil4d-64", "grid 4p 4p 2p 2p"},
        {"/partdiff-hybrid-4x4", "grid 4"},
        {"/pipit-pingpong-papi", ""},
        {"/sstmacro-mpi-coverage-10", ""},
    };

    for (guint i = 0; i < G_N_ELEMENTS(known); i++) {
        if (!g_str_has_suffix(folder, known[i][0]))
            continue;

        g_autoptr(WeftModel) model = weft_test_load(folder);
        g_autoptr(WeftDiagnosis) diagnosis =
            weft_diagnosis_new(model, WEFT_DIAGNOSE_PATTERNS, NULL);
        g_autofree char *outline = weft_test_dup_outline(diagnosis);
        g_assert_cmpstr(outline, ==, known[i][1]);
    }
}

/* Each sample of a rank's first cache counter, as otf2-print has it. */
static void
check_misses(const char *folder)
{
    if (!g_str_has_suffix(folder, "/pipit-pingpong-papi"))
        return;

    g_autofree char *expected = weft_test_dup_output(
        "otf2-print '%s'/*.otf2 | sed -n 's/^METRIC *\\([0-9]*\\).*PAPI_L2_TCM[^;]*;[^;]*; "
        "\\([0-9]*\\).*/\\1 \\2/p' | sort -s -k1,1n",
        folder);
    g_autofree char *dumped = weft_test_dup_output(
        "weft dump '%s' --table counters | awk -F, '$1 == \"PAPI_L2_TCM\" { print $3, $7 }'",
        folder);
    g_assert_cmpuint(strlen(expected), >, 100);
    g_assert_cmpstr(dumped, ==, expected);
}

static void
test_trace(gconstpointer data)
{
    const char *folder = data;
    g_autofree char *facts_text = weft_test_dup_output("cat '%s/facts.json'", folder);
    g_autofree char *info_text = weft_test_dup_output("weft info '%s' --json", folder);
    g_autofree char *fallback_text =
        weft_test_dup_output("WEFT_DECODER=libotf2 weft info '%s' --json", folder);
    g_autoptr(JsonNode) facts = json_from_string(facts_text, NULL);
    g_autoptr(JsonNode) info = json_from_string(info_text, NULL);
    g_autoptr(GList) keys = json_object_get_members(json_node_get_object(facts));

    g_assert_cmpstr(info_text, ==, fallback_text);
    check_misses(folder);
    for (const GList *key = keys; key; key = key->next) {
        JsonNode *expected = json_object_get_member(json_node_get_object(facts), key->data);

        if (g_str_equal(key->data, "regions"))
            check_regions(folder, json_node_get_object(expected));
        else
            g_assert_cmpfloat(
                ABS(json_object_get_double_member(json_node_get_object(info), key->data) -
                    json_node_get_double(expected)),
                <, 1e-12);
    }

    g_autofree char *complaints = weft_test_dup_output(
        "for view in timeline animation graph; do weft export '%s' --view $view -o "
        "out.png 2>&1 || exit; done",
        folder);
    g_assert_null(strstr(complaints, "nothing to show"));
    check_patterns(folder);

    g_autofree char *anchor = weft_anchor_find(folder, NULL);
    weft_test_assert_round_trips(anchor);
}

static void
test_absent(void)
{
    g_test_skip("WEFT_TEST_TRACES names no folder of traces");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autoptr(GPtrArray) folders =
        weft_files_list(g_getenv("WEFT_TEST_TRACES") ? g_getenv("WEFT_TEST_TRACES") : ".", "", "");
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *name =
            g_strconcat("/other-producers", strrchr(folders->pdata[i], '/'), NULL);

        if (g_file_test(folders->pdata[i], G_FILE_TEST_IS_DIR))
            g_test_add_data_func(name, folders->pdata[i], test_trace);
    }
    if (folders->len == 0)
        g_test_add_func("/other-producers/all", test_absent);
    return weft_test_finish();
}

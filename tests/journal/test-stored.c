/* What this release stored for programs/keepsake.c must open, whole, in every later one. The
 * samples in tests/data/stored are never recorded again; a new version of a format adds its own. */
#include "config.h"

#include "support/json.h"
#include "support/support.h"

#define STORED WEFT_SOURCE_FOLDER "/tests/data/stored"

static void
assert_whole(const char *trace, gboolean has_threads)
{
    g_autofree char *json = weft_test_dup_output("weft info --json '%s'", trace);

    g_assert_cmpfloat(weft_test_get_number(json, "$.processes"), ==, 2);
    g_assert_cmpfloat(weft_test_get_number(json, "$.messages"), ==, 8);
    g_assert_cmpfloat(weft_test_get_number(json, "$.message_bytes"), ==, 8 * 16);
    g_assert_cmpfloat(weft_test_get_number(json, "$.collectives"), ==, 4);
    g_assert_cmpfloat(weft_test_get_number(json, "$.transfers"), ==, 2);
    g_assert_cmpfloat(weft_test_get_number(json, "$.io_operations"), ==, 2);
    g_assert_cmpfloat(weft_test_get_number(json, "$.parallel_regions"), ==, has_threads ? 2 : 0);
    weft_assert_contains(json, "\"name\" : \"ring\"");
}

static void
test_archive(void)
{
    g_autofree char *report = weft_test_dup_output("weft report --json '" STORED "/archive'");
    g_autofree char *markers =
        weft_test_dup_output("weft dump --table markers '" STORED "/archive'");

    assert_whole(STORED "/archive", TRUE);
    weft_assert_contains(report, "\"name\" : \"cells\"");
    weft_assert_contains(report, "\"function\" : \"compute");
    weft_assert_contains(markers, "\n1,0,exchanged,");
}

/* With threads, transfers and files, and cut in the middle of the parallel region. */
static void
test_cutting(void)
{
    g_autofree char *json = weft_test_dup_output(
        "weft export '" STORED "/archive' --ranks 0-1 --to 0.2 -o part/traces.otf2 && "
        "otf2-print -Werror --silent part/traces.otf2 >&2 && weft info part --json");

    g_assert_cmpfloat(weft_test_get_number(json, "$.messages"), ==, 8);
    g_assert_cmpfloat(weft_test_get_number(json, "$.duration_s"), <=, 0.2);
    weft_assert_contains(json, "\"warnings\" : []");
}

/* Version 1 is of a run that hung, and 2 was packed as it went, which leaves OpenMP out. */
static void
test_journals(gconstpointer data)
{
    const guint version = GPOINTER_TO_UINT(data);
    g_autofree char *trace = g_strdup_printf("journals-%u", version);

    weft_test_do("tar -xzf '" STORED "/journals.tar.gz' %s", trace);
    assert_whole(trace, version != 2);
    weft_test_do("weft recover %s && test ! -e %s/journals", trace, trace);
    assert_whole(trace, version != 2);
    weft_test_do("weft report %s | grep -ci deadlock | grep -%sx 0", trace,
                 version == 1 ? "v" : "");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/stored/archive", test_archive);
    g_test_add_func("/stored/cutting", test_cutting);
    for (guint version = 1; version <= 4; version++) {
        g_autofree char *name = g_strdup_printf("/stored/journals/%u", version);

        g_test_add_data_func(name, GUINT_TO_POINTER(version), test_journals);
    }
    return weft_test_finish();
}

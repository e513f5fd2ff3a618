/* The counters, merged by name, unit and mode. */
#include "config.h"

#include "trace/catalog.h"

static WeftCounterMode
get_mode(guint32 mode)
{
    const guint32 timing = mode & OTF2_METRIC_TIMING_MASK;

    if ((mode & OTF2_METRIC_VALUE_MASK) == OTF2_METRIC_VALUE_ABSOLUTE)
        return timing == OTF2_METRIC_TIMING_LAST   ? WEFT_COUNTER_LEVEL_SINCE_LAST
               : timing == OTF2_METRIC_TIMING_NEXT ? WEFT_COUNTER_LEVEL_UNTIL_NEXT
                                                   : WEFT_COUNTER_LEVEL;
    if (timing == OTF2_METRIC_TIMING_NEXT)
        return WEFT_COUNTER_UNTIL_NEXT;
    return timing == OTF2_METRIC_TIMING_LAST ||
                   (mode & OTF2_METRIC_VALUE_MASK) == OTF2_METRIC_VALUE_RELATIVE
               ? WEFT_COUNTER_SINCE_LAST
               : WEFT_COUNTER_TOTAL;
}

void
weft_catalog_add_counters(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    g_autoptr(GArray) counters = g_array_new(FALSE, FALSE, sizeof(WeftCounter));
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint32 i = 0; i < weft_global_definitions_count(definitions, WEFT_DEFINED_METRIC_MEMBERS);
         i++) {
        const WeftMetricMemberDefinition *member = WEFT_DEFINITION(
            definitions, WEFT_DEFINED_METRIC_MEMBERS, WeftMetricMemberDefinition, i);
        const char *unit = weft_global_definitions_get_string(definitions, member->unit);
        char *key = g_strdup_printf("%s\n%s\n%u",
                                    weft_global_definitions_get_string(definitions, member->name),
                                    unit, get_mode(member->mode));
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));

        if (number == 0)
            number = g_array_append_vals(
                         counters,
                         &(WeftCounter){
                             weft_catalog_add_string(catalog, member->name),
                             weft_catalog_add_text(catalog, g_str_equal(unit, "#") ? "" : unit),
                             weft_catalog_add_string(catalog, member->description),
                             get_mode(member->mode)},
                         1)
                         ->len;
        g_hash_table_insert(known, key, GUINT_TO_POINTER(number));
        weft_id_map_insert(&catalog->counters, i, number - 1);
    }
    catalog->model->n_counters = counters->len;
    catalog->model->counters = weft_store_copy_array(catalog->model->store, WeftCounter, counters);
}

#include "config.h"

#include "trace/catalog.h"

#include "trace/tally-table.h"
#include "trace/text.h"

#include <glib/gi18n.h>

enum {
    ASSUMED_TICKS_PER_SECOND = 1000000000,
};

WeftName
weft_catalog_add_text(WeftCatalog *catalog, const char *bytes)
{
    g_autofree char *text = weft_text_dup_printable(bytes);
    WeftName name = catalog->names->len;

    g_string_append_len(catalog->names, text, (gssize)strlen(text) + 1);
    return name;
}

WeftName
weft_catalog_add_string(WeftCatalog *catalog, OTF2_StringRef string)
{
    return weft_catalog_add_text(catalog,
                                 weft_global_definitions_get_string(catalog->definitions, string));
}

const char *
weft_catalog_explain_reconstruction(void)
{
    return _("The times are reconstructed from the averages in a packed run: the calls and their "
             "totals are true, but no single time is.");
}

WeftCatalog *
weft_catalog_new(const WeftArchive *archive, const WeftGlobalDefinitions *definitions,
                 WeftModel *model)
{
    WeftCatalog *catalog = g_new0(WeftCatalog, 1);

    catalog->definitions = definitions;
    catalog->model = model;
    catalog->names = g_string_new(NULL);

    model->title = weft_catalog_add_text(catalog, archive->title);
    model->creator = weft_catalog_add_text(catalog, archive->creator);
    model->ticks_per_second = definitions->clock.ticks_per_second;
    if (model->ticks_per_second == 0) {
        model->ticks_per_second = ASSUMED_TICKS_PER_SECOND;
        weft_model_warn(
            model, _("The trace does not say how fast its clock ticks; nanoseconds are assumed."));
    }
    catalog->clock = definitions->clock;
    catalog->clock.ticks_per_second = model->ticks_per_second;
    model->has_only_totals = weft_tally_table_is_declared(definitions);
    model->are_times_reconstructed = definitions->are_times_reconstructed;
    if (model->are_times_reconstructed)
        weft_model_warn(model, "%s", weft_catalog_explain_reconstruction());
    if (definitions->n_conflicts > 0)
        weft_model_warn(model,
                        _("Definitions that contradict an earlier one with the same id: %lu. The "
                          "later ones count."),
                        (gulong)definitions->n_conflicts);

    weft_catalog_add_system(catalog);
    weft_catalog_add_regions(catalog);
    weft_catalog_add_communicators(catalog);
    weft_catalog_add_extras(catalog);
    weft_catalog_add_counters(catalog);
    weft_catalog_add_frames(catalog);
    weft_catalog_add_facts(catalog);
    return catalog;
}

/* Until now @name is the archive's id of the string. */
static void
resolve(WeftCatalog *catalog, WeftIdMap *names, WeftName *name)
{
    if (weft_id_map_lookup(names, *name) == WEFT_ID_ABSENT)
        weft_id_map_insert(names, *name, weft_catalog_add_string(catalog, (OTF2_StringRef)*name));
    *name = weft_id_map_lookup(names, *name);
}

void
weft_catalog_finish(WeftCatalog *catalog)
{
    WeftModel *model = catalog->model;
    g_auto(WeftIdMap) names = {0};

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftRow row = 0; row < location->n_markers; row++)
            resolve(catalog, &names, &location->markers[row].name);
        for (guint32 row = 0; row < location->n_views; row++)
            resolve(catalog, &names, &location->views[row].shape);
        for (WeftRow row = 0; row < location->n_statements; row++) {
            if (location->statements[row].kind == WEFT_STATEMENT_DECLARATION)
                resolve(catalog, &names, &location->statements[row].text);
        }
    }
    model->names_size = catalog->names->len;
    model->names = weft_store_copy(model->store, catalog->names->str, catalog->names->len);
}

void
weft_catalog_free(WeftCatalog *catalog)
{
    g_string_free(catalog->names, TRUE);
    weft_id_map_clear(&catalog->regions);
    weft_id_map_clear(&catalog->counters);
    weft_id_map_clear(&catalog->communicators);
    weft_id_map_clear(&catalog->first_groups);
    g_free(catalog->frames);
    g_free(catalog);
}

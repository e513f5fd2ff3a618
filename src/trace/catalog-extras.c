/* What Weft's own archives say beyond OTF2's records, and the files and windows of any. */
#include "config.h"

#include "trace/catalog.h"

#include "trace/excerpt.h"
#include "trace/omissions.h"

#include "journal/format.h"

#include <glib/gi18n.h>

static void
find_names(const WeftGlobalDefinitions *definitions, WeftDefined kind, const char *const *names,
           guint n_names, guint32 *ids)
{
    for (guint i = 0; i < n_names; i++)
        ids[i] = WEFT_UNUSED_ID;
    for (guint32 position = 0; position < weft_global_definitions_count(definitions, kind);
         position++) {
        const WeftNamedDefinition *definition =
            WEFT_DEFINITION(definitions, kind, WeftNamedDefinition, position);

        for (guint i = 0; i < n_names; i++) {
            if (g_str_equal(weft_global_definitions_get_string(definitions, definition->name),
                            names[i]))
                ids[i] = definition->id;
        }
    }
}

static void
add_sites(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;

    if (catalog->attributes[WEFT_ATTRIBUTE_SITE] != WEFT_UNUSED_ID)
        model->n_sites = weft_global_definitions_count(definitions, WEFT_DEFINED_CONTEXTS);
    model->sites = weft_store_new_rows(model->store, WeftSite, model->n_sites);
    for (WeftSiteId id = 0; id < model->n_sites; id++) {
        const WeftContextDefinition *context =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_CONTEXTS, WeftContextDefinition, id);
        guint32 position =
            weft_global_definitions_find(definitions, WEFT_DEFINED_LINES, context->line);
        const WeftLineDefinition *line =
            position == WEFT_NONE
                ? NULL
                : WEFT_DEFINITION(definitions, WEFT_DEFINED_LINES, WeftLineDefinition, position);

        model->sites[id] = (WeftSite){
            .function = model->regions[weft_catalog_find_region(catalog, context->region)].name,
            .file = weft_catalog_add_string(catalog, line ? line->file : OTF2_UNDEFINED_STRING),
            .line = line ? line->number : 0,
        };
    }
}

static void
add_open_files(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;

    model->n_open_files = weft_global_definitions_count(definitions, WEFT_DEFINED_IO_HANDLES);
    model->open_files = weft_store_new_rows(model->store, WeftOpenFile, model->n_open_files);
    for (WeftOpenFileId id = 0; id < model->n_open_files; id++) {
        const WeftIoHandleDefinition *handle =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_IO_HANDLES, WeftIoHandleDefinition, id);
        guint32 file = weft_global_definitions_find(definitions, WEFT_DEFINED_FILES, handle->file);

        model->open_files[id] = (WeftOpenFile){
            .name = weft_catalog_add_string(
                catalog, file == WEFT_NONE ? handle->name
                                           : WEFT_DEFINITION(definitions, WEFT_DEFINED_FILES,
                                                             WeftNamedDefinition, file)
                                                 ->name),
            .communicator = weft_catalog_find_communicator(catalog, handle->communicator),
        };
    }
}

static void
warn_of_untraced(WeftModel *model, const char *function)
{
    if (g_str_equal(function, WEFT_UNTRACED_OTHER_LAUNCH))
        weft_model_warn(model, _("Messages and collectives shared with spawned or connected "
                                 "processes are not traced."));
    else
        weft_model_warn(model,
                        _("The program is built to call %s, which is not traced; "
                          "messages and collectives that follow such a call may pair wrongly."),
                        function);
}

void
weft_catalog_add_extras(WeftCatalog *catalog)
{
#define NAME_OF_ATTRIBUTE(id, name, type, description) name,
#define NAME_OF_PARAMETER(id, name, type) name,
    static const char *const attributes[] = {WEFT_ATTRIBUTES(NAME_OF_ATTRIBUTE)};
    static const char *const parameters[] = {WEFT_PARAMETERS(NAME_OF_PARAMETER)};

    find_names(catalog->definitions, WEFT_DEFINED_ATTRIBUTES, attributes, WEFT_N_ATTRIBUTES,
               catalog->attributes);
    find_names(catalog->definitions, WEFT_DEFINED_PARAMETERS, parameters, WEFT_N_PARAMETERS,
               catalog->parameters);
    add_sites(catalog);
    add_open_files(catalog);
}

static const char *
describe_stop(const char *cause)
{
    if (g_str_equal(cause, "disk"))
        return _("the disk was full");
    if (g_str_equal(cause, "size"))
        return _("the size limit was reached");
    return g_str_equal(cause, "memory") ? _("memory ran out")
                                        : _("its journal could not be written");
}

static WeftTicks
find_last_pause(const WeftCallTable *table)
{
    return table->span.start + (table->time.length
                                    ? weft_call_table_get_step_offset(table, table->time.length - 1)
                                    : 0);
}

/* But for each first step, which has no length, and each last. */
static gboolean
is_all_paused(const WeftModel *model)
{
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftRow step = 1; step + 1 < location->calls.time.length; step++) {
            if (weft_call_table_get_step_path(&location->calls, step)->category !=
                WEFT_CATEGORY_UNRECORDED)
                return FALSE;
        }
    }
    return TRUE;
}

/* So that nothing is claimed of how the run ended. */
static void
mark_as_part(WeftModel *model)
{
    model->is_excerpt = TRUE;
    model->excerpt = (WeftSpan){0, model->duration};
    for (const WeftProcess *process = model->processes; process < model->processes + model->n_ranks;
         process++)
        model->n_absent_ranks +=
            process->n_locations == 0 || model->locations[process->first_location].n_events == 0;
    weft_excerpt_warn_of_absent_ranks(model);
}

void
weft_catalog_warn_of_recording(const WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;
    const char *first_cause = NULL;
    WeftTicks first_time = G_MAXINT64;
    WeftRank first_rank = 0;
    guint n_stopped = 0;
    WeftRegistry omissions = {0};

    for (guint i = 0; i < definitions->properties->len; i++) {
        const WeftPropertyDefinition *property =
            &g_array_index(definitions->properties, WeftPropertyDefinition, i);
        const char *value = weft_global_definitions_get_string(definitions, property->value);
        /* In Weft's archives a location group's id is its rank. */
        const WeftProcess *process =
            property->group < model->n_ranks ? &model->processes[property->group] : NULL;

        if (weft_global_definitions_is_named(definitions, property->name, WEFT_PROPERTY_OMITTED))
            weft_registry_add_text(&omissions, value);
        if (weft_global_definitions_is_named(definitions, property->name, WEFT_PROPERTY_UNTRACED))
            warn_of_untraced(model, value);
        if (weft_global_definitions_is_named(definitions, property->name, WEFT_PROPERTY_DAMAGED))
            weft_model_warn(
                model, _("The journal of rank %u was damaged, so some of its events are missing."),
                property->group);
        if (weft_global_definitions_is_named(definitions, property->name, WEFT_PROPERTY_STOPPED) &&
            process && process->n_locations > 0) {
            WeftTicks time = find_last_pause(&model->locations[process->first_location].calls);

            n_stopped++;
            first_cause = time < first_time ? value : first_cause;
            first_rank = time < first_time ? property->group : first_rank;
            first_time = MIN(time, first_time);
        }
    }
    weft_omissions_explain(&omissions, model->warnings);
    if (definitions->is_part)
        mark_as_part(model);
    model->is_windowed = weft_omissions_cut_time(&omissions);
    if (model->is_windowed && !model->has_only_totals && is_all_paused(model))
        weft_model_warn(model,
                        _("The run ended after %.3f s, before its window began, so it has no "
                          "events but the last."),
                        weft_model_to_seconds(model, model->duration));
    model->added_latency_s = weft_omissions_get_added_latency(&omissions);
    weft_registry_clear(&omissions);
    if (first_cause)
        weft_model_warn(model,
                        ngettext("Recording stopped early on %u rank: on rank %u at %.6f s, "
                                 "because %s. The program ran on.",
                                 "Recording stopped early on %u ranks, first on rank %u at %.6f s, "
                                 "because %s. The program ran on.",
                                 n_stopped),
                        n_stopped, first_rank, weft_model_to_seconds(model, first_time),
                        describe_stop(first_cause));
}

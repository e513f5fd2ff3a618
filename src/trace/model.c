#include "config.h"

#include "trace/model.h"

#include "trace/index/index.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <math.h>

WeftModel *
weft_model_new(void)
{
    WeftModel *model = g_new0(WeftModel, 1);

    model->store = weft_store_new();
    model->warnings = g_ptr_array_new_with_free_func(g_free);
    return model;
}

void
weft_model_free(WeftModel *model)
{
    g_ptr_array_unref(model->warnings);
    weft_store_free(model->store);
    g_clear_pointer(&model->source, weft_model_free);
    g_clear_pointer(&model->index, weft_index_free);
    g_free(model);
}

void
weft_model_assign(WeftModel *model, const WeftModel *other)
{
    const WeftModel own = *model;

    *model = *other;
    model->store = own.store;
    model->source = own.source;
    model->index = own.index;
    model->warnings = own.warnings;
}

WeftModel *
weft_model_new_like(const WeftModel *source)
{
    WeftModel *model = weft_model_new();

    weft_model_assign(model, source);
    for (guint i = 0; i < source->warnings->len; i++)
        g_ptr_array_add(model->warnings, g_strdup(source->warnings->pdata[i]));
    return model;
}

void
weft_model_set_title(WeftModel *model, const char *title)
{
    g_autofree char *text = weft_text_dup_printable(title);
    const gsize size = strlen(text) + 1;

    if (g_str_equal(text, weft_model_get_name(model, model->title)))
        return;

    char *names = weft_store_allocate(model->store, model->names_size + size);
    model->names = memcpy(names, model->names, model->names_size);
    memcpy(names + model->names_size, text, size);
    model->title = model->names_size;
    model->names_size += size;
}

static void
add_location(WeftModel *model, const WeftLocation *location)
{
    WeftTotals *totals = &model->totals;

    totals->events += location->n_events;
    totals->transfers += location->ends[WEFT_TRANSFERS].posted.length;
    totals->accesses += location->n_accesses;
    totals->markers += location->n_markers;
    for (WeftRow row = 0; row < location->n_stacks; row++)
        totals->stacks += location->stacks[row].ticks > 0;
    for (guint32 i = 0; i < location->n_series; i++)
        totals->samples += location->series[i].length;
    for (guint slot = 0; slot < location->calls.n_slots; slot++) {
        if (location->kind != WEFT_LOCATION_METRIC)
            model->categories |= 1U << location->calls.slot_categories[slot];
    }
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        const WeftColumn *traits = &location->ends[side].traits;

        for (WeftRow row = 0; traits->width > 0 && row < traits->length; row++)
            model->traits |= (WeftEndTraits)weft_column_get(traits, row);
    }
}

void
weft_model_sum_up(WeftModel *model)
{
    model->categories = 0;
    model->traits = 0;
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].n_events > 0)
            add_location(model, &model->locations[id]);
    }
}

static WeftLocationId
count_locations_before(const WeftModel *model, WeftRow process)
{
    while (process < model->n_processes && model->processes[process].n_locations == 0)
        process++;
    return process < model->n_processes ? model->processes[process].first_location
                                        : model->n_locations;
}

WeftRowRange
weft_model_find_locations(const WeftModel *model, WeftRowRange processes)
{
    return (WeftRowRange){count_locations_before(model, processes.first),
                          count_locations_before(model, processes.end)};
}

WeftTicks
weft_model_to_ticks(const WeftModel *model, double seconds)
{
    const double limit = 4.0 * (double)WEFT_MAX_TICKS;
    double ticks = seconds * (double)model->ticks_per_second;

    return llrint(CLAMP(ticks, -limit, limit));
}

char *
weft_model_dup_process_label(const WeftModel *model, WeftProcessId process)
{
    const char *name = weft_model_get_name(model, model->processes[process].name);

    if (process < model->n_ranks)
        return g_strdup_printf(_("rank %u"), process);
    if (*name && model->n_processes == 1)
        return g_strdup(name);
    return g_strdup_printf(_("process %u"), process);
}

char *
weft_model_dup_thread_label(const WeftModel *model, WeftLocationId id)
{
    const WeftLocation *location = &model->locations[id];
    const char *name = weft_model_get_name(model, location->name);

    if (location->kind == WEFT_LOCATION_THREAD || !*name)
        return g_strdup_printf(_("thread %u"), location->thread);
    return g_strdup(name);
}

char *
weft_model_dup_location_label(const WeftModel *model, WeftLocationId id)
{
    const WeftLocation *location = &model->locations[id];
    const gboolean is_thread = location->kind == WEFT_LOCATION_THREAD;
    g_autofree char *own = weft_model_dup_thread_label(model, id);

    if (model->n_ranks == 0 && model->n_processes == 1)
        return g_steal_pointer(&own);

    g_autofree char *process = weft_model_dup_process_label(model, location->process);
    if (is_thread && location->thread == 0)
        return g_steal_pointer(&process);
    return g_strdup_printf("%s, %s", process, own);
}

void
weft_model_warn(WeftModel *model, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(model->warnings, weft_text_dup_printable(text));
}

gboolean
weft_model_has_threaded_ranks(const WeftModel *model)
{
    for (WeftProcessId id = 0; id < model->n_processes && model->n_processes > 1; id++) {
        const WeftProcess *process = &model->processes[id];

        for (guint32 thread = 1; thread < process->n_locations; thread++) {
            if (model->locations[process->first_location + thread].kind != WEFT_LOCATION_METRIC)
                return TRUE;
        }
    }
    return FALSE;
}

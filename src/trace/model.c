#include "config.h"

#include "trace/model.h"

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
    g_free(model);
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

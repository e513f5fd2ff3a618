#include "config.h"

#include "layout/findings/stacks.h"

#include "analysis/stacks.h"
#include "layout/details/parts.h"
#include "layout/findings/phrases.h"

#include <glib/gi18n.h>

#define LEAST_LISTED_SHARE 0.01

enum {
    MAX_GROUPS = 8,
    MAX_NAMES = 8,
    MAX_FUNCTIONS = 6,
};

char *
weft_stacks_dup_whereabouts(const WeftDiagnosis *diagnosis, WeftInstance last)
{
    const WeftModel *model = diagnosis->model;
    const WeftPath *path = weft_instance_get_path(model, last);
    const gboolean computes =
        (WEFT_COMPUTING_CATEGORIES | 1U << WEFT_CATEGORY_UNRECORDED) & 1U << path->category &&
        !weft_roles_of_path(diagnosis->turns.roles, path);
    const WeftFrameId frame =
        computes ? weft_sampled_find_last(&diagnosis->turns, last) : WEFT_NONE;

    if (frame == WEFT_NONE)
        return weft_phrases_dup_place(model, last);

    g_autofree char *function = weft_phrases_dup_function(model, model->frames[frame].region);
    return g_strdup_printf(_("%s (sampled)"), function);
}

GPtrArray *
weft_stacks_list_names(const WeftModel *model, const WeftStackGroup *group)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    if (group->is_in_mpi || group->frame == WEFT_NONE)
        g_ptr_array_add(names, weft_phrases_dup_place(model, group->call));
    for (WeftFrameId frame = group->frame; frame != WEFT_NONE; frame = model->frames[frame].parent)
        g_ptr_array_add(names, weft_phrases_dup_function(model, model->frames[frame].region));
    return names;
}

/* A long one loses its middle. */
static char *
dup_chain(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < names->len; i++) {
        const gboolean is_shown = i + 2 < MAX_NAMES || i + 2 >= names->len;

        if (is_shown || i + 2 == MAX_NAMES)
            g_string_append_printf(text, "%s%s", i ? " ← " : "",
                                   is_shown ? (const char *)names->pdata[i] : "…");
    }
    return g_string_free(text, FALSE);
}

void
weft_stacks_describe_last(WeftDetails *details, const WeftDiagnosis *diagnosis)
{
    g_autoptr(GArray) groups = weft_sampled_group_last(&diagnosis->turns, &diagnosis->hang);

    if (groups->len > 0)
        weft_details_take_title(details, g_strdup(_("Ranks by their last stack")));
    for (guint i = 0; i < MIN(groups->len, MAX_GROUPS); i++) {
        const WeftStackGroup *group = &g_array_index(groups, WeftStackGroup, i);
        g_autoptr(GPtrArray) names = weft_stacks_list_names(diagnosis->model, group);
        g_autofree char *who = weft_phrases_dup_group(diagnosis->model, group->ranks);
        g_autofree char *chain = dup_chain(names);

        weft_details_take_fact(details, NULL,
                               g_strdup_printf(group->is_of_workers ? _("other threads of %s: %s")
                                               : group->is_in_mpi   ? _("%s: %s")
                                                                    : _("%s, outside MPI: %s"),
                                               who, chain));
    }
    if (groups->len > MAX_GROUPS)
        weft_details_take_fact(
            details, NULL,
            g_strdup_printf(ngettext("%u more stack is listed by “weft report --json”.",
                                     "%u more stacks are listed by “weft report --json”.",
                                     groups->len - MAX_GROUPS),
                            groups->len - MAX_GROUPS));
}

GArray *
weft_stacks_list_sampled(const WeftDiagnosis *diagnosis)
{
    const WeftFilter filter = WEFT_NO_FILTER;
    g_auto(WeftScope) scope =
        weft_scope_begin(diagnosis->model, diagnosis->waits.phase, &filter, NULL);
    g_autoptr(GArray) sums = weft_stacks_sum(&scope);

    return weft_stacks_list_functions(diagnosis->model, sums);
}

void
weft_stacks_describe_sampled(WeftDetails *details, const WeftDiagnosis *diagnosis)
{
    g_autoptr(GArray) functions =
        diagnosis->model->totals.stacks > 0 ? weft_stacks_list_sampled(diagnosis) : NULL;
    double whole = 0;

    for (guint i = 0; functions && i < functions->len; i++)
        whole += g_array_index(functions, WeftSampledFunction, i).ticks;
    if (!functions || whole == 0)
        return;
    weft_details_take_title(details, g_strdup(_("Computation, estimated from samples")));
    for (guint i = 0; i < MIN(functions->len, MAX_FUNCTIONS); i++) {
        const WeftSampledFunction *function = &g_array_index(functions, WeftSampledFunction, i);
        g_autofree char *name = weft_phrases_dup_function(diagnosis->model, function->region);
        g_autofree char *time = weft_phrases_dup_ticks(diagnosis->model, function->ticks);
        g_autofree char *share = weft_phrases_dup_share(function->ticks / whole);

        if (function->ticks >= LEAST_LISTED_SHARE * whole)
            weft_details_take_fact(details, NULL,
                                   g_strdup_printf(_("≈ %s (%s) in %s"), share, time, name));
    }
}

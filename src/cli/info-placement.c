#include "config.h"

#include "cli/info-placement.h"

#include "layout/launch.h"

#include <glib/gi18n.h>
#include <stdio.h>

enum {
    MAX_LISTED = 16,
};

static gboolean
is_known(const WeftModel *model)
{
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].cpus != WEFT_NO_FACT)
            return TRUE;
    }
    return FALSE;
}

void
weft_info_print_placement(const WeftModel *model)
{
    WeftNodeId last = WEFT_NONE;
    guint count = 0;

    if (is_known(model))
        puts(_("Placement"));
    for (WeftProcessId id = 0; id < model->n_processes; id++) {
        const WeftNodeId node = model->processes[id].node;
        g_autofree char *binding = weft_launch_dup_binding(model, id, FALSE);
        g_autofree char *who = weft_model_dup_process_label(model, id);
        g_autofree char *cores = weft_launch_dup_node(model, node);

        if (!binding)
            continue;
        if (count++ == MAX_LISTED) {
            printf("  %s\n", _("… and more, which --json lists"));
            return;
        }
        if (node != last && node != WEFT_NONE)
            printf("  %s%s%s\n", weft_model_get_name(model, model->nodes[node].name),
                   cores ? ": " : "", cores ? cores : "");
        last = node;
        printf("    %s: %s\n", who, binding);
    }
}

static GPtrArray *
list_facts(const WeftModel *model, WeftFactKind kind)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);

    for (const WeftLaunchFact *fact = model->facts; fact < model->facts + model->n_facts; fact++) {
        if (fact->kind == kind)
            g_ptr_array_add(texts, g_strdup(weft_model_get_fact(model, fact->text)));
    }
    return texts;
}

static void
add_facts(JsonBuilder *json, const WeftModel *model)
{
    static const char *const keys[WEFT_N_FACT_KINDS] = {[WEFT_FACT_COMMAND] = "command",
                                                        [WEFT_FACT_PROGRAM] = "programs",
                                                        [WEFT_FACT_MPI] = "mpi",
                                                        [WEFT_FACT_JOB] = "job",
                                                        [WEFT_FACT_VARIABLE] = "variables"};

    for (WeftFactKind kind = WEFT_FACT_COMMAND; kind < WEFT_N_FACT_KINDS; kind++) {
        g_autoptr(GPtrArray) texts = list_facts(model, kind);

        if (kind == WEFT_FACT_PROGRAM || kind == WEFT_FACT_VARIABLE)
            weft_json_add_texts(json, keys[kind], texts);
        else
            weft_json_add_text(json, keys[kind], texts->len > 0 ? texts->pdata[0] : "");
    }
}

void
weft_info_add_placement(JsonBuilder *json, const WeftModel *model)
{
    add_facts(json, model);
    weft_json_begin_list(json, "hosts");
    for (const WeftNode *node = model->nodes; node < model->nodes + model->n_nodes; node++) {
        if (node->n_cores == 0)
            continue;
        weft_json_add_text(json_builder_begin_object(json), "name",
                           weft_model_get_name(model, node->name));
        weft_json_add_count(json, "cores", node->n_cores);
        weft_json_add_text(json, "cpus", weft_model_get_fact(model, node->cpus));
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    weft_json_begin_list(json, "placement");
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        const WeftNodeId node = model->processes[location->process].node;

        if (location->cpus == WEFT_NO_FACT)
            continue;
        weft_json_add_count(json_builder_begin_object(json), "rank", location->process);
        weft_json_add_count(json, "thread", location->thread);
        weft_json_add_text(json, "host",
                           node == WEFT_NONE ? ""
                                             : weft_model_get_name(model, model->nodes[node].name));
        weft_json_add_text(json, "cpus", weft_model_get_fact(model, location->cpus));
        weft_json_add_text(json, "numa", weft_model_get_fact(model, location->numa));
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

#include "config.h"

#include "analysis/threads/halt.h"

#include "trace/team-table.h"

/* A thread whose lock is free has long woken by then. */
#define LONG_S 0.25

static gboolean
holds_lock(const WeftLocation *location)
{
    gint64 n_held = 0;

    for (WeftRow row = 0; row < location->n_thread_events; row++)
        n_held += (location->thread_events[row].kind == WEFT_THREAD_ACQUIRE) -
                  (location->thread_events[row].kind == WEFT_THREAD_RELEASE);
    return n_held > 0;
}

static WeftHalt
search_process(const WeftModel *model, const WeftProcess *process)
{
    g_autoptr(GArray) stands = g_array_new(FALSE, FALSE, sizeof(WeftInstance));
    gboolean is_blocked = TRUE;
    gboolean has_master = FALSE;
    guint n_at_locks = 0;

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftLocation *location = &model->locations[process->first_location + thread];
        const WeftInstance last = {process->first_location + thread,
                                   location->calls.time.length - 1};

        if (location->calls.time.length == 0)
            continue;

        const WeftPath *path = weft_instance_get_path(model, last);
        if (!weft_team_table_find_region(model, &location->calls, path)) {
            is_blocked &= !holds_lock(location);
            continue;
        }

        const WeftTeamRole role = weft_model_get_team_role(model, path);
        has_master |= location->teams.first < location->teams.end;
        is_blocked &=
            path->category == WEFT_CATEGORY_WAITING && role != WEFT_TEAM_ROLE_NONE &&
            weft_model_to_seconds(model, model->duration -
                                             weft_instance_get_span(model, last).start) >= LONG_S;
        g_array_insert_vals(stands, role == WEFT_TEAM_ROLE_LOCK ? n_at_locks++ : stands->len, &last,
                            1);
    }
    return has_master ? (WeftHalt){g_steal_pointer(&stands), is_blocked && n_at_locks > 0}
                      : (WeftHalt){NULL};
}

WeftHalt
weft_halt_find(const WeftModel *model)
{
    WeftHalt halt = {NULL};

    for (WeftProcessId id = 0; id < model->n_processes && model->n_teams > 0 && !halt.is_deadlock;
         id++) {
        WeftHalt own = search_process(model, &model->processes[id]);

        if (own.is_deadlock || !halt.stands) {
            weft_halt_clear(&halt);
            halt = own;
        } else {
            weft_halt_clear(&own);
        }
    }
    return halt;
}

void
weft_halt_clear(WeftHalt *halt)
{
    g_clear_pointer(&halt->stands, g_array_unref);
}

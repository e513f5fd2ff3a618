#include "config.h"

#include "cli/descendants.h"

#include "trace/id-map.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    /* A launcher gets this long to end its ranks in order. */
    GRACE_US = 4000000,
    NAP_US = 20000,
};

/* From each living process to its parent. */
static WeftIdMap
read_parents(void)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    WeftIdMap parents = {0};

    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", name, "stat", NULL);
        g_autofree char *status = NULL;

        if (!g_ascii_isdigit(*name) || !g_file_get_contents(path, &status, NULL, NULL))
            continue;

        /* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
        const char *state = strrchr(status, ')');
        if (state && strlen(state) > strlen(") S ") && state[2] != 'Z')
            weft_id_map_insert(&parents, g_ascii_strtoull(name, NULL, 10),
                               g_ascii_strtoull(state + strlen(") S "), NULL, 10));
    }
    return parents;
}

/* Sends a signal to every living process below this one, and returns their number. With
 * PR_SET_CHILD_SUBREAPER, orphans stay below it. */
static guint
signal_all(int signal)
{
    g_auto(WeftIdMap) parents = read_parents();
    const guint64 self = (guint64)getpid();
    gsize position = 0;
    guint64 process;
    guint64 ancestor;
    guint count = 0;

    while (weft_id_map_next(&parents, &position, &process, &ancestor)) {
        for (gsize steps = 0;
             ancestor != self && ancestor != WEFT_ID_ABSENT && steps < parents.length; steps++)
            ancestor = weft_id_map_lookup(&parents, ancestor);
        if (ancestor == self)
            count += kill((pid_t)process, signal) == 0;
    }
    return count;
}

/* Only to its own children, and to those only if they are not in @told yet. */
static void
signal_children(int signal, WeftIdMap *told)
{
    g_auto(WeftIdMap) parents = read_parents();
    gsize position = 0;
    guint64 process;
    guint64 parent;

    while (weft_id_map_next(&parents, &position, &process, &parent)) {
        if (parent == (guint64)getpid() && weft_id_map_insert(told, process, 0) == WEFT_ID_ABSENT)
            kill((pid_t)process, signal);
    }
}

/* From the top down: a launcher crashes if its ranks are ended under it. What a process leaves
 * behind becomes this one's child, and is told in its turn. */
void
weft_descendants_end(void)
{
    const gint64 deadline = g_get_monotonic_time() + GRACE_US;
    g_auto(WeftIdMap) told = {0};

    while (signal_all(g_get_monotonic_time() < deadline ? 0 : SIGKILL) > 0 &&
           g_get_monotonic_time() < deadline + GRACE_US) {
        signal_children(SIGTERM, &told);
        g_usleep(NAP_US);
    }
}

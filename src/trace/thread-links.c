#include "config.h"

#include "trace/thread-links.h"

#include "trace/id-map.h"

enum {
    /* Of the tasks that one depends on through one address, the latest so many get a link. */
    MAX_PREDECESSORS = 8,
};

typedef struct {
    WeftTicks time;
    WeftLocationId location; /* WEFT_NONE if it was not seen to happen. */
} Moment;

typedef struct {
    Moment created;
    Moment begun;
    Moment completed;
} Task;

typedef struct {
    guint64 lock;
    guint32 order;
    WeftThreadEventKind kind;
    Moment moment;
} Holding;

/* One task's use of an address. Only the children of one task depend on each other. */
typedef struct {
    guint64 family;
    guint64 address;
    guint32 task;
    WeftThreadEventKind kind;
} Use;

typedef struct {
    WeftThreadLink link;
    WeftLocationId destination;
} Found;

typedef struct {
    GArray *tasks;
    WeftIdMap positions;
    GArray *holdings;
    GArray *uses;
    GArray *found;
} Finder;

static guint32
find_task(Finder *finder, guint64 key)
{
    const guint64 position = weft_id_map_lookup(&finder->positions, key);
    const Moment never = {0, WEFT_NONE};

    if (position != WEFT_ID_ABSENT)
        return (guint32)position;
    weft_id_map_insert(&finder->positions, key, finder->tasks->len);
    return g_array_append_vals(finder->tasks, &(Task){never, never, never}, 1)->len - 1;
}

static void
read_location(Finder *finder, const WeftModel *model, WeftLocationId id, const guint32 *teams)
{
    const WeftLocation *location = &model->locations[id];
    guint32 newest = WEFT_NONE;
    guint64 running = 0; /* An explicit task, or 0. */

    for (WeftRow row = 0; row < location->n_thread_events; row++) {
        const WeftThreadEvent *event = &location->thread_events[row];
        const Moment now = {location->calls.span.start + event->time, id};
        const guint64 key = weft_id_hash(weft_id_hash(teams[row]) + event->key) >> 1;
        /* Generation 0 is a thread's own part of the region. */
        const gboolean is_task = event->kind >= WEFT_THREAD_TASK_CREATE &&
                                 event->kind <= WEFT_THREAD_TASK_COMPLETE &&
                                 (guint32)event->key != 0;
        const guint32 position = is_task ? find_task(finder, key) : WEFT_NONE;
        Task *task = is_task ? &g_array_index(finder->tasks, Task, position) : NULL;

        running = event->kind != WEFT_THREAD_TASK_SWITCH ? running : is_task ? key : 0;
        if (event->kind == WEFT_THREAD_ACQUIRE || event->kind == WEFT_THREAD_RELEASE) {
            g_array_append_vals(finder->holdings,
                                &(Holding){event->key, event->order, event->kind, now}, 1);
        } else if (event->kind >= WEFT_THREAD_DEPEND_IN && newest != WEFT_NONE) {
            g_array_append_vals(finder->uses,
                                &(Use){weft_id_hash(weft_id_pair(teams[row], id)) + running,
                                       event->key, newest, event->kind},
                                1);
        } else if (task && event->kind == WEFT_THREAD_TASK_CREATE) {
            task->created = now;
            newest = position;
        } else if (task && event->kind == WEFT_THREAD_TASK_COMPLETE) {
            task->completed = now;
        } else if (task && (task->begun.location == WEFT_NONE || now.time < task->begun.time)) {
            task->begun = now;
        }
    }
}

static void
add(const Finder *finder, WeftThreadLinkKind kind, Moment from, Moment to)
{
    if (from.location != WEFT_NONE && to.location != WEFT_NONE &&
        (from.location != to.location || kind == WEFT_THREAD_LINK_DEPENDENCE))
        g_array_append_vals(
            finder->found,
            &(Found){{{MIN(from.time, to.time), to.time}, from.location, kind}, to.location}, 1);
}

static int
compare_holdings(gconstpointer left, gconstpointer right)
{
    const Holding *a = left;
    const Holding *b = right;

    return a->lock != b->lock
               ? WEFT_COMPARE(a->lock, b->lock)
               : WEFT_COMPARE(weft_id_pair(a->order, a->kind), weft_id_pair(b->order, b->kind));
}

static void
link_locks(const Finder *finder)
{
    g_array_sort(finder->holdings, compare_holdings);
    for (guint i = 1; i < finder->holdings->len; i++) {
        const Holding *holding = &g_array_index(finder->holdings, Holding, i);

        if (holding->kind == WEFT_THREAD_ACQUIRE && holding[-1].kind == WEFT_THREAD_RELEASE &&
            holding[-1].lock == holding->lock)
            add(finder, WEFT_THREAD_LINK_LOCK, holding[-1].moment, holding->moment);
    }
}

static int
compare_uses(gconstpointer left, gconstpointer right)
{
    const Use *a = left;
    const Use *b = right;

    return a->family != b->family ? WEFT_COMPARE(a->family, b->family)
                                  : WEFT_COMPARE(a->address, b->address);
}

/* Readers in a row are one group, as is a set; a writer is one alone. Each needs the group before.
 * The sort keeps the order of creation. */
static void
link_dependences(const Finder *finder)
{
    const Use *uses = (const Use *)(gconstpointer)finder->uses->data;
    WeftRowRange before = {0};
    guint first = 0;

    g_array_sort(finder->uses, compare_uses);
    for (guint i = 1; i < finder->uses->len; i++) {
        const gboolean is_other = compare_uses(&uses[i], &uses[first]) != 0;

        if (is_other || uses[i].kind == WEFT_THREAD_DEPEND_OUT ||
            uses[i].kind != uses[first].kind) {
            before = (WeftRowRange){is_other ? i : first, i};
            first = i;
        }
        for (WeftRow j = before.end - MIN(before.end - before.first, MAX_PREDECESSORS);
             j < before.end; j++) {
            if (uses[j].task != uses[i].task)
                add(finder, WEFT_THREAD_LINK_DEPENDENCE,
                    g_array_index(finder->tasks, Task, uses[j].task).completed,
                    g_array_index(finder->tasks, Task, uses[i].task).begun);
        }
    }
}

static int
compare_found(gconstpointer left, gconstpointer right)
{
    const Found *a = left;
    const Found *b = right;

    return a->destination != b->destination ? WEFT_COMPARE(a->destination, b->destination)
                                            : WEFT_COMPARE(a->link.span.end, b->link.span.end);
}

void
weft_thread_links_find(WeftModel *model, const WeftProcess *process, guint32 *const *teams,
                       GArray *links)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    g_autoptr(GArray) holdings = g_array_new(FALSE, FALSE, sizeof(Holding));
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Use));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Found));
    Finder finder = {tasks, {0}, holdings, uses, found};
    guint next = 0;

    for (guint32 i = 0; i < process->n_locations; i++)
        read_location(&finder, model, process->first_location + i, teams[i]);
    weft_id_map_clear(&finder.positions);
    link_locks(&finder);
    link_dependences(&finder);
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = &g_array_index(tasks, Task, i);

        add(&finder, WEFT_THREAD_LINK_TASK, task->created, task->begun);
        add(&finder, WEFT_THREAD_LINK_COMPLETION, task->completed,
            (Moment){task->completed.time, task->created.location});
    }
    model->totals.tasks += tasks->len;
    g_array_sort(found, compare_found);
    for (WeftLocationId id = process->first_location;
         id < process->first_location + process->n_locations; id++) {
        model->locations[id].links.first = links->len;
        for (; next < found->len && g_array_index(found, Found, next).destination == id; next++)
            g_array_append_val(links, g_array_index(found, Found, next).link);
        model->locations[id].links.end = links->len;
    }
}

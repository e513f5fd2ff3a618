#include "config.h"

#include "analysis/diagnosis/causes.h"

#include "analysis/diagnosis/delays.h"

/* A chain has at least this share of the ranks. */
#define CHAIN_SHARE 0.6

enum {
    LEAST_LINKS = 3,
    /* Longer chains are long enough, whatever the number of ranks. */
    ENOUGH_LINKS = 8,
    MAX_STEPS_TO_LANDMARK = 4,
    MAX_TIE_DEPTH = 1024,
};

typedef struct {
    WeftTicks end;
    guint32 location;
    guint32 position;
} Sorted;

/* For each wait. */
typedef struct {
    double rate; /* How the cost for each tick of waiting changes, going back past this one. */
    guint16 links_before;
    guint16 links_after;
    guint16 tie_depth;
} Note;

typedef struct {
    const WeftWaits *waits;
    const guint8 *roles;
    WeftDelay *const *delays;
    Note **notes;
    double *rates;   /* by location */
    guint32 *n_open; /* By location: its waits that are not charged yet. */
    GArray *causes;
    GArray *by_kind; /* For each cause, a double for each kind of wait. */
    GArray *victims; /* For each cause, its ledger of culprits with the waiters' steps instead. */
    WeftIdMap positions[2];
} Charging;

static const WeftDelay *
get_delay(const Charging *charging, WeftLocationId location, guint32 position)
{
    return &charging->delays[location][position];
}

WeftInstance
weft_causes_find_landmark(const WeftModel *model, const guint8 *roles, WeftInstance work)
{
    const WeftPath *path = weft_instance_get_path(model, work);
    const WeftRow end =
        MIN(work.step + MAX_STEPS_TO_LANDMARK, model->locations[work.location].calls.time.length);

    if (path->depth > 1 || weft_region_has_telling_name(model, path->region))
        return (WeftInstance){WEFT_NONE};
    while (++work.step < end) {
        if (weft_roles_of_path(roles, weft_instance_get_path(model, work)))
            return work;
    }
    return (WeftInstance){WEFT_NONE};
}

static WeftCause *
get_cause(Charging *charging, WeftCauseKind kind, WeftInstance culprit)
{
    const WeftModel *model = charging->waits->model;
    const WeftInstance landmark = kind == WEFT_CAUSE_WORK
                                      ? weft_causes_find_landmark(model, charging->roles, culprit)
                                      : (WeftInstance){WEFT_NONE};
    const WeftPath *path =
        weft_instance_get_path(model, landmark.location == WEFT_NONE ? culprit : landmark);
    const guint64 key = kind == WEFT_CAUSE_CHAIN ? 0
                                                 : weft_id_hash(weft_place_of_path(path)) +
                                                       (landmark.location != WEFT_NONE);
    guint64 position = weft_id_map_lookup(&charging->positions[kind], key);

    if (position == WEFT_ID_ABSENT) {
        position = charging->causes->len;
        weft_id_map_insert(&charging->positions[kind], key, position);
        g_array_append_vals(charging->causes, &(WeftCause){kind}, 1);
        g_array_set_size(charging->by_kind, charging->causes->len * WEFT_N_WAIT_KINDS);
        g_array_set_size(charging->victims, charging->causes->len);
    }
    return &g_array_index(charging->causes, WeftCause, position);
}

static double
get_own_cost(const WeftWait *wait)
{
    return wait->kind == WEFT_WAIT_POLLING ? 0 : (double)(wait->span.end - wait->span.start);
}

/* @share of @cost, which is that of the wait and all that it passed on. */
static WeftCause *
charge(Charging *charging, WeftCauseKind kind, Sorted at, double cost, double share)
{
    const WeftModel *model = charging->waits->model;
    const WeftWait *wait = &charging->waits->lists[at.location].waits[at.position];
    const WeftInstance culprit = {wait->cause,
                                  get_delay(charging, at.location, at.position)->culprit};
    const WeftInstance waiter = {at.location, wait->step};
    WeftCause *cause = get_cause(charging, kind, culprit);
    const gsize position = (gsize)(cause - &g_array_index(charging->causes, WeftCause, 0));

    cause->cost += cost * share;
    cause->passed_on += (cost - get_own_cost(wait)) * share;
    cause->wrong_order += wait->is_in_wrong_order ? cost * share : 0;
    g_array_index(charging->by_kind, double, position *WEFT_N_WAIT_KINDS + wait->kind) +=
        cost * share;
    weft_ledger_add(&cause->culprits, model->locations[wait->cause].process, cost * share, culprit);
    weft_ledger_add(&g_array_index(charging->victims, WeftLedger, position),
                    model->locations[wait->cause].process, cost * share, waiter);
    weft_ledger_add(&cause->waiters, model->locations[at.location].process, cost * share, waiter);
    weft_ledger_add(&cause->places, weft_place_of_path(weft_instance_get_path(model, waiter)),
                    cost * share, waiter);
    return cause;
}

/* The late rank's last wait, if this one went on during that and then for a fair part of its own
 * length. Where a delay only spreads, it would not. Else WEFT_NONE. */
static guint32
find_link(const Charging *charging, Sorted at)
{
    const WeftWait *wait = &charging->waits->lists[at.location].waits[at.position];
    const WeftDelay *delay = get_delay(charging, at.location, at.position);

    if (wait->kind > WEFT_WAIT_LATE_RECEIVER || delay->first_wait == delay->end_wait)
        return WEFT_NONE;

    const WeftWait *earlier = &charging->waits->lists[wait->cause].waits[delay->end_wait - 1];
    const guint n_links = charging->notes[wait->cause][delay->end_wait - 1].links_before + 2U;
    return earlier->kind <= WEFT_WAIT_LATE_RECEIVER && earlier->cause != at.location &&
                   earlier->span.end > wait->span.start &&
                   wait->span.end - earlier->span.end >
                       (wait->span.end - wait->span.start) / (2 * n_links)
               ? delay->end_wait - 1
               : WEFT_NONE;
}

static gboolean
is_chain(const Charging *charging, guint32 n_links)
{
    return n_links >=
           CLAMP(CHAIN_SHARE * (charging->waits->model->n_ranks - 1), LEAST_LINKS, ENOUGH_LINKS);
}

/* Whether the late rank was the last of a chain, and then did no more than its share. */
static gboolean
follows_chain(const Charging *charging, const WeftWait *wait, const WeftDelay *delay)
{
    if (delay->end_wait == 0)
        return FALSE;

    const WeftSpan earlier = charging->waits->lists[wait->cause].waits[delay->end_wait - 1].span;
    const guint32 n_links = charging->notes[wait->cause][delay->end_wait - 1].links_before + 1U;
    return is_chain(charging, n_links) &&
           wait->span.end - earlier.end <= 2 * (earlier.end - earlier.start) / n_links;
}

static void
settle(Charging *charging, Sorted at)
{
    const WeftWait *wait = &charging->waits->lists[at.location].waits[at.position];
    const WeftDelay *delay = get_delay(charging, at.location, at.position);
    const WeftWait *others = charging->waits->lists[wait->cause].waits;
    const Note *note = &charging->notes[at.location][at.position];
    const guint32 link = find_link(charging, at);
    const guint32 n_links = note->links_before + note->links_after + 1U;

    charging->n_open[at.location] = at.position;
    charging->rates[at.location] += note->rate;
    if (link != WEFT_NONE)
        charging->notes[wait->cause][link].links_after =
            (guint16)MIN(MAX(charging->notes[wait->cause][link].links_after, note->links_after + 1),
                         G_MAXUINT16);

    const double cost = get_own_cost(wait) + MAX(charging->rates[at.location], 0) *
                                                 (double)(wait->span.end - wait->span.start);
    if (is_chain(charging, n_links) || follows_chain(charging, wait, delay)) {
        WeftCause *chain = charge(charging, WEFT_CAUSE_CHAIN, at, cost, 1);

        chain->chain_length =
            MIN(MAX(chain->chain_length, n_links + 1), charging->waits->model->n_ranks);
        return;
    }

    const guint32 end = MIN(delay->end_wait, charging->n_open[wait->cause]);
    const double share = end > delay->first_wait ? delay->passed_on : 0;
    if (share > 0) {
        const double rate =
            cost * share / (double)(others[end].before - others[delay->first_wait].before);

        charging->notes[wait->cause][end - 1].rate += rate;
        if (delay->first_wait > 0)
            charging->notes[wait->cause][delay->first_wait - 1].rate -= rate;
    }
    if (share < 1 && cost > 0)
        charge(charging, WEFT_CAUSE_WORK, at, cost, 1 - share);
}

/* How many waits that end at the very same time lie behind it. */
static guint16
measure_tie(const Charging *charging, WeftLocationId location, guint32 position)
{
    const WeftTicks time = charging->waits->lists[location].waits[position].span.end;
    guint depth = 0;

    for (; depth < MAX_TIE_DEPTH; depth++) {
        const guint32 end = get_delay(charging, location, position)->end_wait;

        location = charging->waits->lists[location].waits[position].cause;
        if (end == 0 || charging->waits->lists[location].waits[position = end - 1].span.end != time)
            break;
    }
    return (guint16)depth;
}

static gboolean
is_before(const Charging *charging, Sorted a, Sorted b)
{
    return a.end != b.end ? a.end < b.end
                          : charging->notes[a.location][a.position].tie_depth <
                                charging->notes[b.location][b.position].tie_depth;
}

static void
sift_down(const Charging *charging, Sorted *heap, guint32 length, guint32 at)
{
    const Sorted moved = heap[at];

    for (guint32 child; (child = 2 * at + 1) < length; at = child) {
        child += child + 1 < length && is_before(charging, heap[child + 1], heap[child]);
        if (!is_before(charging, heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

/* The locations of all waits, in the order of their ends. On the way it counts the links of chains.
 */
static void
merge(const Charging *charging, WeftLocationId *order)
{
    const WeftWaits *waits = charging->waits;
    g_autofree Sorted *heap = g_new0(Sorted, waits->model->n_locations + 1);
    guint32 length = 0;

    for (WeftLocationId id = 0; id < waits->model->n_locations; id++) {
        if (waits->lists[id].length > 0)
            heap[length++] = (Sorted){waits->lists[id].waits[0].span.end, id, 0};
    }
    for (guint32 at = length / 2; at-- > 0;)
        sift_down(charging, heap, length, at);
    while (length > 0) {
        const Sorted at = heap[0];
        const WeftWaitList *list = &waits->lists[at.location];
        const guint32 link = find_link(charging, at);

        if (link != WEFT_NONE)
            charging->notes[at.location][at.position].links_before =
                (guint16)MIN(charging->notes[list->waits[at.position].cause][link].links_before + 1,
                             G_MAXUINT16);
        *order++ = at.location;
        heap[0] = at.position + 1 < list->length ? (Sorted){list->waits[at.position + 1].span.end,
                                                            at.location, at.position + 1}
                                                 : heap[--length];
        sift_down(charging, heap, length, 0);
    }
}

static void
clear_cause(gpointer data)
{
    WeftCause *cause = data;

    weft_ledger_clear(&cause->culprits);
    weft_ledger_clear(&cause->waiters);
    weft_ledger_clear(&cause->places);
}

static int
compare_causes(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftCause *)b)->cost, ((const WeftCause *)a)->cost);
}

static void
finish(Charging *charging)
{
    for (guint i = 0; i < charging->causes->len; i++) {
        WeftCause *cause = &g_array_index(charging->causes, WeftCause, i);
        WeftLedger *victims = &g_array_index(charging->victims, WeftLedger, i);
        const double *costs =
            &g_array_index(charging->by_kind, double, (gsize)i *WEFT_N_WAIT_KINDS);

        for (WeftWaitKind kind = 0; kind < WEFT_N_WAIT_KINDS; kind++)
            cause->wait_kind = costs[kind] > costs[cause->wait_kind] ? kind : cause->wait_kind;
        weft_ledger_sort(&cause->culprits);
        weft_ledger_sort(&cause->waiters);
        weft_ledger_sort(&cause->places);
        weft_ledger_sort(victims);
        cause->victim = weft_ledger_get_worst(victims);
        weft_ledger_clear(victims);
    }
    g_array_sort(charging->causes, compare_causes);
    weft_id_map_clear(&charging->positions[WEFT_CAUSE_WORK]);
    weft_id_map_clear(&charging->positions[WEFT_CAUSE_CHAIN]);
}

GArray *
weft_causes_find(const WeftWaits *waits, const guint8 *roles, WeftProgress *progress)
{
    const WeftLocationId n_locations = waits->model->n_locations;
    g_autoptr(WeftStore) store = weft_store_new();
    g_autoptr(GArray) by_kind = g_array_new(FALSE, TRUE, sizeof(double));
    g_autoptr(GArray) victims = g_array_new(FALSE, TRUE, sizeof(WeftLedger));
    Charging charging = {waits,
                         roles,
                         weft_delays_find(waits, store, progress),
                         weft_store_new_rows(store, Note *, n_locations + 1),
                         weft_store_new_rows(store, double, n_locations + 1),
                         weft_store_new_rows(store, guint32, n_locations + 1),
                         g_array_new(FALSE, FALSE, sizeof(WeftCause)),
                         by_kind,
                         victims};
    WeftRow n_waits = 0;

    g_array_set_clear_func(charging.causes, clear_cause);
    if (weft_progress_is_cancelled(progress))
        return charging.causes;
    for (WeftLocationId id = 0; id < n_locations; id++) {
        n_waits += charging.n_open[id] = waits->lists[id].length;
        charging.notes[id] = weft_store_new_rows(store, Note, waits->lists[id].length + 1);
        for (guint32 i = 0; i < waits->lists[id].length; i++)
            charging.notes[id][i].tie_depth = measure_tie(&charging, id, i);
    }

    WeftLocationId *order = weft_store_new_rows(store, WeftLocationId, n_waits);
    merge(&charging, order);
    for (WeftRow i = n_waits; i-- > 0 && !weft_progress_is_cancelled(progress);)
        settle(&charging, (Sorted){0, order[i], charging.n_open[order[i]] - 1});
    finish(&charging);
    return charging.causes;
}

GArray *
weft_causes_pass(WeftTape *tape, GArray *causes)
{
    causes = weft_tape_pass_array(tape, causes, sizeof(WeftCause));
    g_array_set_clear_func(causes, clear_cause);
    for (guint i = 0; i < causes->len; i++) {
        WeftCause *cause = &g_array_index(causes, WeftCause, i);

        weft_ledger_pass(tape, &cause->culprits);
        weft_ledger_pass(tape, &cause->waiters);
        weft_ledger_pass(tape, &cause->places);
    }
    return causes;
}

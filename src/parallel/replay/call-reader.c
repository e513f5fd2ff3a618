#include "config.h"

#include "parallel/replay/call-reader.h"

#include "parallel/replay/call-merger.h"
#include "parallel/replay/call-parser.h"
#include "trace/error.h"

#include <glib/gi18n.h>

enum {
    /* How far the reader looks ahead, in calls and actions: this, and more for each open request.
     */
    NEAR_DISTANCE = 16384,
    DISTANCE_PER_REQUEST = 16,
    MAX_KINDS_OF_POLL = 256,
    FIRST_RING_SIZE = 4,
    /* A call in the ring gives back an array that is longer. */
    MAX_KEPT_ACTIONS = 64,
};

/* From the trace's ids of the requests that are under way to ids that never come back. Such an id
 * is the number of the call that started the request, and the position of its action there. */
typedef struct {
    WeftIdMap ids[WEFT_N_REQUEST_SORTS];
} OpenRequests;

struct WeftCallReader {
    const WeftSurvey *survey;
    WeftCallMerger *merger;
    OpenRequests open;
    WeftReplayCall *ring; /* The call N is at N & mask. */
    gsize mask;
    WeftCallNumber n_given;
    WeftCallNumber n_read;
};

static void
clear_open(OpenRequests *open)
{
    for (guint sort = 0; sort < WEFT_N_REQUEST_SORTS; sort++)
        weft_id_map_clear(&open->ids[sort]);
}

/* Gives the action the id of its request, or 0 if nothing has started that. */
static void
renumber(OpenRequests *open, const WeftReplayCall *call, WeftAction *action)
{
    const guint64 recorded = action->request;
    guint64 id = WEFT_ID_ABSENT;

    if (weft_action_starts_request(action)) {
        id = call->number << WEFT_ACTION_BITS | (guint64)(action - call->actions);
        weft_id_map_insert(&open->ids[action->sort], recorded, id);
    }
    for (guint sort = 0; sort < WEFT_N_REQUEST_SORTS && id == WEFT_ID_ABSENT; sort++) {
        if (action->sort != sort &&
            (action->sort != WEFT_REQUEST_OF_ANY || sort == WEFT_REQUEST_OF_THREAD))
            continue;
        id = action->kind == WEFT_ACTION_COMPLETE ? weft_id_map_remove(&open->ids[sort], recorded)
                                                  : weft_id_map_lookup(&open->ids[sort], recorded);
    }
    action->request = id == WEFT_ID_ABSENT ? 0 : id;
    action->end_call = call->number;
    action->end_function = call->function;
}

static void
keep_far(WeftSurvey *survey, guint64 request, const WeftAction *outcome)
{
    weft_id_map_insert(&survey->far_requests, request, survey->far_outcomes->len);
    g_array_append_vals(survey->far_outcomes, outcome, 1);
}

static gboolean
calls_mpi(WeftReplayPart *part, WeftLocationId location)
{
    g_autoptr(WeftCallParser) parser = weft_call_parser_new(part, location);
    g_auto(WeftReplayCall) call = {0};

    /* Each thread tells of the process's pauses. */
    while (weft_call_parser_next(parser, &call)) {
        if (call.function != WEFT_CALL_UNNAMED || call.actions->kind != WEFT_ACTION_PAUSE)
            return TRUE;
    }
    return FALSE;
}

/* Returns FALSE if the events are damaged. */
static gboolean
look_through(WeftSurvey *survey)
{
    g_autoptr(WeftCallMerger) merger = weft_call_merger_new(survey->part, survey->locations);
    g_auto(WeftReplayCall) call = {0};
    g_auto(WeftIdMap) starts = {0}; /* From an open request to the place of its start. */
    OpenRequests open = {0};
    OTF2_TimeStamp first_time = 0;
    guint64 place = 0;

    survey->ends_early = TRUE;
    for (WeftCallNumber number = 1; weft_call_merger_next(merger, &call); number++) {
        const WeftFamily family = weft_replay_call_get_family(&call);

        call.number = number;
        place += 1 + call.n_actions;
        first_time = number == 1 ? call.start : first_time;
        survey->duration = call.end > first_time ? call.end - first_time : 0;
        /* Some producers record neither end of a run. */
        if (number == 1 || family == WEFT_FAMILY_INIT || family == WEFT_FAMILY_FINALIZE)
            survey->ends_early = family == WEFT_FAMILY_INIT;
        WEFT_EACH_ACTION (action, &call) {
            if (!action->has_request || action->kind == WEFT_ACTION_AWAIT)
                continue;
            renumber(&open, &call, action);
            survey->splits_collectives |=
                action->kind == WEFT_ACTION_COLLECTIVE && action->sort == WEFT_REQUEST_OF_THREAD;
            if (action->kind != WEFT_ACTION_COMPLETE)
                weft_id_map_insert(&starts, action->request, place);
            else if (action->request && place - weft_id_map_remove(&starts, action->request) >
                                            NEAR_DISTANCE + DISTANCE_PER_REQUEST * starts.length)
                keep_far(survey, action->request, action);
        }
    }

    /* The first outcome is that of all which never end. */
    guint64 request;
    for (gsize position = 0; weft_id_map_next(&starts, &position, &request, &place);)
        weft_id_map_insert(&survey->far_requests, request, 0);
    clear_open(&open);
    return !weft_call_merger_is_damaged(merger);
}

WeftSurvey *
weft_survey_new(WeftReplayPart *part, GError **error)
{
    g_autoptr(WeftSurvey) survey = g_new0(WeftSurvey, 1);
    const WeftProcess *process = &part->model->processes[part->rank];
    const WeftAction never = {.fate = WEFT_FATE_OPEN, .end_call = WEFT_NO_CALL};

    survey->part = part;
    survey->locations = g_array_new(FALSE, FALSE, sizeof(WeftLocationId));
    survey->far_outcomes = g_array_new(FALSE, FALSE, sizeof(WeftAction));
    g_array_append_val(survey->far_outcomes, never);
    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftLocationId location = process->first_location + thread;

        if (part->model->locations[location].kind == WEFT_LOCATION_THREAD &&
            (process->n_locations == 1 || calls_mpi(part, location)))
            g_array_append_val(survey->locations, location);
    }
    if (survey->locations->len > 1 && part->model->are_times_reconstructed) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("Rank %u called MPI from several threads, whose order only exact times tell. "
                      "Pack the trace with “--timing exact”."),
                    part->rank);
        return NULL;
    }
    if (!look_through(survey)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                    _("The events of rank %u are damaged, and cannot be replayed."), part->rank);
        return NULL;
    }
    return g_steal_pointer(&survey);
}

void
weft_survey_free(WeftSurvey *survey)
{
    g_array_unref(survey->locations);
    g_array_unref(survey->far_outcomes);
    weft_id_map_clear(&survey->far_requests);
    g_free(survey);
}

WeftCallReader *
weft_call_reader_new(const WeftSurvey *survey)
{
    WeftCallReader *reader = g_new0(WeftCallReader, 1);

    reader->survey = survey;
    reader->merger = weft_call_merger_new(survey->part, survey->locations);
    reader->ring = g_new0(WeftReplayCall, FIRST_RING_SIZE);
    reader->mask = FIRST_RING_SIZE - 1;
    return reader;
}

void
weft_call_reader_free(WeftCallReader *reader)
{
    for (gsize i = 0; i <= reader->mask; i++)
        weft_replay_call_clear(&reader->ring[i]);
    g_free(reader->ring);
    clear_open(&reader->open);
    weft_call_merger_free(reader->merger);
    g_free(reader);
}

static WeftReplayCall *
get_call(const WeftCallReader *reader, WeftCallNumber number)
{
    return &reader->ring[number & reader->mask];
}

/* Every place in the ring is taken. */
static void
grow(WeftCallReader *reader)
{
    const gsize mask = 2 * reader->mask + 1;
    WeftReplayCall *ring = g_new0(WeftReplayCall, mask + 1);

    for (WeftCallNumber number = reader->n_given + 1; number <= reader->n_read; number++)
        ring[number & mask] = *get_call(reader, number);
    g_free(reader->ring);
    reader->ring = ring;
    reader->mask = mask;
}

static void
settle(WeftAction *action, const WeftAction *outcome)
{
    action->fate = outcome->fate;
    action->end_call = outcome->end_call;
    action->end_function = outcome->end_function;
    if (outcome->fate != WEFT_FATE_DONE)
        return;
    if (action->kind == WEFT_ACTION_ACCESS) {
        action->received = MIN(outcome->received, action->bytes);
    } else if (action->kind == WEFT_ACTION_RECEIVE || action->kind == WEFT_ACTION_COLLECTIVE) {
        action->object = outcome->ends == action->kind ? outcome->object : WEFT_NONE;
        action->peer = outcome->peer;
        action->tag = outcome->tag;
        action->received = outcome->received;
    }
    if (action->kind == WEFT_ACTION_COLLECTIVE) {
        action->operation = outcome->operation;
        action->bytes = outcome->bytes;
    }
}

static void
connect_request(WeftCallReader *reader, WeftAction *action)
{
    const WeftSurvey *survey = reader->survey;
    const guint64 far = weft_id_map_lookup(&survey->far_requests, action->request);

    if (weft_action_starts_request(action) && far != WEFT_ID_ABSENT) {
        settle(action, &g_array_index(survey->far_outcomes, WeftAction, far));
    } else if (weft_action_starts_request(action)) {
        action->end_call = 0;
    } else if (action->kind == WEFT_ACTION_COMPLETE && action->request && far == WEFT_ID_ABSENT) {
        const WeftReplayCall *start = get_call(reader, action->request >> WEFT_ACTION_BITS);

        settle(&start->actions[action->request & ((1U << WEFT_ACTION_BITS) - 1)], action);
    }
}

static gboolean
read_one(WeftCallReader *reader)
{
    if (reader->n_read - reader->n_given > reader->mask)
        grow(reader);

    WeftReplayCall *call = get_call(reader, reader->n_read + 1);
    if (call->capacity > MAX_KEPT_ACTIONS)
        weft_replay_call_clear(call);
    if (!weft_call_merger_next(reader->merger, call))
        return FALSE;
    call->number = ++reader->n_read;
    WEFT_EACH_ACTION (action, call) {
        action->end_call = call->number;
        if (action->has_request) {
            renumber(&reader->open, call, action);
            connect_request(reader, action);
        }
    }
    return TRUE;
}

/* The call that many after the next, or NULL. Reading may move all calls. */
static WeftReplayCall *
peek(WeftCallReader *reader, guint64 distance)
{
    while (reader->n_read <= reader->n_given + distance) {
        if (!read_one(reader))
            return NULL;
    }
    return get_call(reader, reader->n_given + 1 + distance);
}

/* The first in a run of polls spans the run, and those of other kinds follow with no length. */
static void
measure_polls(WeftCallReader *reader)
{
    const WeftReplayCall first = *peek(reader, 0);
    guint64 polled_time = first.polled_time;
    gboolean is_run = first.n_polls > 1;

    for (guint distance = 1; first.end > first.start && distance < MAX_KINDS_OF_POLL; distance++) {
        const WeftReplayCall *other = peek(reader, distance);

        if (!other || !weft_replay_call_is_fruitless(other) || other->end != first.end)
            break;
        polled_time = weft_size_add(polled_time, other->polled_time);
        is_run = TRUE;
    }
    if (is_run && first.end - first.start > polled_time)
        peek(reader, 0)->idle_time = first.end - first.start - polled_time;
}

/* The trace does not say what a probe found. But if a blocking receive is all that follows, waiting
 * for that one's message changes nothing but where the time is spent. */
static void
pin_probe(WeftCallReader *reader)
{
    const WeftReplayCall *next = peek(reader, 1);
    WeftAction *probe = weft_replay_call_find(peek(reader, 0), WEFT_ACTION_PROBE);
    const WeftAction *receive = next && next->function == WEFT_CALL_Recv
                                    ? weft_replay_call_find(next, WEFT_ACTION_RECEIVE)
                                    : NULL;

    if (probe && receive && receive->object == probe->object && !receive->has_request &&
        (probe->peer == WEFT_ANY || probe->peer == receive->peer) &&
        (probe->tag == WEFT_ANY || probe->tag == receive->tag)) {
        probe->peer = receive->peer;
        probe->tag = receive->tag;
        probe->end_call = receive->end_call;
    }
}

WeftReplayCall *
weft_call_reader_next(WeftCallReader *reader)
{
    const WeftReplayCall *call = peek(reader, 0);

    if (!call)
        return NULL;

    /* The actions stay where they are when the ring grows. */
    const WeftReplayCall held = *call;
    if (held.function == WEFT_CALL_Probe)
        pin_probe(reader);
    else if (weft_replay_call_is_fruitless(&held))
        measure_polls(reader);
    WEFT_EACH_ACTION (action, &held) {
        while (action->end_call == 0 && read_one(reader))
            continue;
    }
    return get_call(reader, ++reader->n_given);
}

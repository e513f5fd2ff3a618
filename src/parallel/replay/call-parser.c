#include "config.h"

#include "parallel/replay/call-parser.h"

#include "pack/unfolder.h"
#include "parallel/replay/event-translator.h"

enum {
    /* A call, and one that its callback makes. */
    MAX_DEPTH = 2,
};

typedef enum {
    ENDING_RETURNED,
    ENDING_FAILED,
    ENDING_NEVER,
} Ending;

struct WeftCallParser {
    WeftEventTranslator translator;
    WeftUnfolder *unfolder;      /* NULL if the location has no events. */
    const WeftUnfolded *pending; /* An event that has yet to be dealt with. */
    WeftCallDraft drafts[MAX_DEPTH];
    guint depth;
    WeftCallDraft loose; /* For an event outside any call. */
    gboolean is_overfull;
    gboolean has_left;
    guint64 first_leave;
    gboolean is_past_horizon;
};

WeftCallParser *
weft_call_parser_new(WeftReplayPart *part, WeftLocationId location)
{
    WeftCallParser *parser = g_new0(WeftCallParser, 1);
    const WeftPack *pack = part->archive->pack;
    const size_t position =
        weft_pack_find_location(pack, part->model->locations[location].archive_id);

    parser->translator.part = part;
    parser->unfolder = position == SIZE_MAX ? NULL : weft_unfolder_new(pack, position);
    return parser;
}

void
weft_call_parser_free(WeftCallParser *parser)
{
    for (guint i = 0; i < MAX_DEPTH; i++)
        weft_replay_call_clear(&parser->drafts[i].call);
    weft_replay_call_clear(&parser->loose.call);
    weft_id_map_clear(&parser->translator.type_sizes);
    g_clear_pointer(&parser->unfolder, weft_unfolder_free);
    g_free(parser);
}

gboolean
weft_call_parser_is_damaged(const WeftCallParser *parser)
{
    return parser->is_overfull || (parser->unfolder && weft_unfolder_is_damaged(parser->unfolder));
}

/* The send of a call that never returned may well have been received. */
static gboolean
outlasts(const WeftAction *action, Ending ending)
{
    return action->n_paused > 0 || action->kind == WEFT_ACTION_COMPLETE ||
           action->kind == WEFT_ACTION_PAUSE ||
           (action->kind == WEFT_ACTION_SEND && ending == ENDING_NEVER);
}

static void
keep_remains(WeftReplayCall *call, Ending ending)
{
    guint n_kept = 0;

    WEFT_EACH_ACTION (action, call) {
        if (outlasts(action, ending))
            call->actions[n_kept++] = *action;
    }
    call->n_actions = n_kept;
    if (ending == ENDING_NEVER || weft_replay_call_get_family(call) != WEFT_FAMILY_WAIT)
        call->function = WEFT_CALL_UNNAMED;
}

/* A communicator that the trace does not name could never be used or freed. */
static void
name_made(WeftCallDraft *draft)
{
    WeftAction *action = weft_replay_call_find(&draft->call, WEFT_ACTION_MAKE_COMM);

    if (action)
        action->made = draft->made;
    if (draft->made == WEFT_NONE && weft_functions_has(draft->call.function, WEFT_MAKES_FOR_ALL))
        draft->call.n_actions = 0;
}

/* A call of these families counts even without actions: it is issued, or is reported as missing. */
static gboolean
stands_alone(WeftFamily family)
{
    return (family != WEFT_FAMILY_NONE && family <= WEFT_FAMILY_COLLECTIVE) ||
           family == WEFT_FAMILY_FILE;
}

/* Returns whether the innermost call has become @call. */
static gboolean
finish(WeftCallParser *parser, Ending ending, WeftReplayCall *call)
{
    WeftCallDraft *draft = &parser->drafts[--parser->depth];
    const WeftFamily family = weft_replay_call_get_family(&draft->call);

    if (ending != ENDING_RETURNED && family != WEFT_FAMILY_FINALIZE) {
        keep_remains(&draft->call, ending);
        if (draft->call.n_actions == 0)
            return FALSE;
    } else if (family == WEFT_FAMILY_MAKE_COMM) {
        name_made(draft);
    }
    if (draft->call.n_actions == 0 && !stands_alone(family))
        return FALSE;
    weft_replay_call_swap(&draft->call, call);
    return TRUE;
}

/* Other producers may never leave a region, so a call also ends where the next begins. */
static gboolean
enter(WeftCallParser *parser, const WeftUnfolded *item, WeftReplayCall *call)
{
    const WeftReplayPart *part = parser->translator.part;
    const WeftReplayFunction function =
        part->functions[weft_catalog_find_region(part->catalog, item->event.region)];
    WeftCallDraft *open = parser->depth > 0 ? &parser->drafts[parser->depth - 1] : NULL;

    if (function == WEFT_CALL_UNNAMED) {
        if (open)
            open->n_inner++;
        return FALSE;
    }
    if (open && (parser->depth == MAX_DEPTH ||
                 !weft_functions_has(open->call.function, WEFT_HOSTS_CALLS))) {
        parser->pending = item;
        return finish(parser, ENDING_RETURNED, call);
    }

    WeftCallDraft *draft = &parser->drafts[parser->depth++];
    draft->region = item->event.region;
    weft_replay_call_reset(&draft->call, function, item->event.time);
    weft_event_translator_begin(&parser->translator, draft, item->values);
    return FALSE;
}

static gboolean
leave(WeftCallParser *parser, const WeftUnfolded *item, WeftReplayCall *call)
{
    WeftCallDraft *open = parser->depth > 0 ? &parser->drafts[parser->depth - 1] : NULL;

    if (!open)
        return FALSE;
    if (open->n_inner > 0 && item->event.region != open->region) {
        open->n_inner--;
        return FALSE;
    }
    open->call.end = MAX(item->event.time, open->call.start);
    return finish(parser,
                  weft_catalog_find_attribute(parser->translator.part->catalog, item->values,
                                              WEFT_ATTRIBUTE_ERROR)
                      ? ENDING_FAILED
                      : ENDING_RETURNED,
                  call);
}

static gboolean
add(WeftCallParser *parser, const WeftUnfolded *item, WeftReplayCall *call)
{
    WeftCallDraft *draft = parser->depth > 0 ? &parser->drafts[parser->depth - 1] : &parser->loose;

    if (parser->depth == 0)
        weft_replay_call_reset(&draft->call, WEFT_CALL_UNNAMED, item->event.time);
    weft_event_translator_add(&parser->translator, draft, &item->event, item->values);
    parser->is_overfull |= draft->call.n_actions >= 1U << WEFT_ACTION_BITS;
    if (parser->depth > 0 || draft->call.n_actions == 0)
        return FALSE;
    weft_replay_call_swap(&draft->call, call);
    return TRUE;
}

static const WeftUnfolded *
read_event(WeftCallParser *parser)
{
    const guint64 horizon = parser->translator.part->horizon;
    const WeftUnfolded *item =
        parser->is_past_horizon ? NULL : weft_unfolder_next(parser->unfolder);

    if (!item || horizon == 0)
        return item;
    if (!parser->has_left)
        parser->first_leave = item->event.time;
    parser->has_left |= item->event.kind == WEFT_EVENT_LEAVE;
    parser->is_past_horizon = item->event.time > parser->first_leave + horizon;
    return parser->is_past_horizon ? NULL : item;
}

gboolean
weft_call_parser_next(WeftCallParser *parser, WeftReplayCall *call)
{
    while (parser->unfolder && !parser->is_overfull) {
        const WeftUnfolded *item =
            parser->pending ? g_steal_pointer(&parser->pending) : read_event(parser);

        if (!item && parser->depth == 0)
            break;
        if (!item                                  ? finish(parser, ENDING_NEVER, call)
            : item->event.kind == WEFT_EVENT_ENTER ? enter(parser, item, call)
            : item->event.kind == WEFT_EVENT_LEAVE ? leave(parser, item, call)
                                                   : add(parser, item, call))
            return TRUE;
    }
    return FALSE;
}

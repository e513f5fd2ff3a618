#include "config.h"

#include "trace/communicator-table.h"

#include "trace/id-map.h"
#include "trace/message-table.h"

typedef struct {
    WeftRow count;
    WeftRow first;
    WeftRow last;
} ChannelUse;

static void
cut_cycles(WeftModel *model)
{
    WeftCommunicator *all = model->communicators;
    g_autofree WeftCommunicatorId *walk = g_new0(WeftCommunicatorId, model->n_communicators + 1);

    for (WeftCommunicatorId first = 0; first < model->n_communicators; first++) {
        for (WeftCommunicatorId id = first; id != WEFT_NONE && !walk[id]; id = all[id].parent) {
            walk[id] = first + 1;
            if (all[id].parent != WEFT_NONE && walk[all[id].parent] == first + 1)
                all[id].parent = WEFT_NONE;
        }
    }
}

static guint64
hash_members(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *communicator = &model->communicators[id];
    guint64 hash = weft_id_pair(communicator->kind, communicator->n_first_group);

    for (guint32 i = 0; i < communicator->n_members; i++)
        hash = weft_id_hash(hash + 1) ^ weft_model_get_members(model, id)[i];
    return hash;
}

static gboolean
are_alike(const WeftModel *model, WeftCommunicatorId left, WeftCommunicatorId right)
{
    const WeftCommunicator *a = &model->communicators[left];
    const WeftCommunicator *b = &model->communicators[right];

    return a->kind == b->kind && a->n_members == b->n_members &&
           a->n_first_group == b->n_first_group &&
           (a->first_member == b->first_member ||
            memcmp(weft_model_get_members(model, left), weft_model_get_members(model, right),
                   a->n_members * sizeof(WeftRank)) == 0);
}

/* Duplicates share their list of members, which so is hashed only once. */
static void
find_alike(WeftModel *model)
{
    g_auto(WeftIdMap) by_list = {0};
    g_auto(WeftIdMap) by_hash = {0};

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        WeftCommunicator *communicator = &model->communicators[id];
        guint64 other = weft_id_map_insert(&by_list, communicator->first_member, id);

        if (other == WEFT_ID_ABSENT || !are_alike(model, id, (WeftCommunicatorId)other))
            other = weft_id_map_insert(&by_hash, hash_members(model, id), id);
        communicator->first_alike =
            other != WEFT_ID_ABSENT && are_alike(model, id, (WeftCommunicatorId)other)
                ? model->communicators[other].first_alike
                : id;
    }
}

static void
add_use(WeftCommunicator *communicator, WeftSpan span, guint64 count)
{
    if (communicator->n_uses == 0)
        communicator->life = span;
    communicator->life.start = MIN(communicator->life.start, span.start);
    communicator->life.end = MAX(communicator->life.end, span.end);
    communicator->life_kind = WEFT_LIFE_OF_USE;
    communicator->n_uses += count;
}

static void
add_messages(WeftModel *model, WeftLocationId location, WeftSide side)
{
    const WeftMessageEnds *ends = &model->locations[location].ends[side];
    g_autofree ChannelUse *uses = g_new0(ChannelUse, ends->n_channels + 1);

    for (WeftRow row = 0; row < ends->channel.length; row++) {
        ChannelUse *use = &uses[weft_column_get(&ends->channel, row)];

        if (use->count++ == 0)
            use->first = row;
        use->last = row;
    }
    for (guint32 channel = WEFT_NO_CHANNEL + 1; channel < ends->n_channels; channel++) {
        const WeftMessageEnd first = {location, side, uses[channel].first};
        const WeftMessageEnd last = {location, side, uses[channel].last};
        WeftMessage message;

        if (uses[channel].count == 0)
            continue;

        WeftSpan span = {weft_message_table_get_request(model, first).start,
                         weft_message_table_get_request(model, last).end};
        if (weft_message_table_get(model, last, &message))
            span.end = MAX(span.end, message.received);
        add_use(&model->communicators[ends->channels[channel].communicator], span,
                uses[channel].count);
    }
}

static void
add_life_events(WeftModel *model, const WeftReport *reports)
{
    g_autofree WeftSpan *lives = g_new0(WeftSpan, model->n_communicators + 1);

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        g_auto(WeftIdMap) births = {0};

        for (guint i = 0; reports[id].life_events && i < reports[id].life_events->len; i++) {
            const WeftLifeEvent event = g_array_index(reports[id].life_events, WeftLifeEvent, i);
            const WeftTicks time = model->locations[id].calls.span.start + event.time;
            WeftCommunicator *communicator = &model->communicators[event.communicator];
            WeftSpan *life = &lives[event.communicator];

            if (event.is_end) {
                life->end = MAX(life->end, time);
                continue;
            }

            /* An inter-communicator has two parents, and archives name neither. */
            if (communicator->kind == WEFT_COMMUNICATOR_INTER && communicator->parent == WEFT_NONE)
                communicator->parent = event.origin;

            /* An absent entry is one below 0. */
            const guint64 order = weft_id_map_lookup(&births, communicator->parent) + 1;
            weft_id_map_insert(&births, communicator->parent, order);
            communicator->birth_order = MAX(communicator->birth_order, (guint32)order);
            if (communicator->creator == WEFT_NONE || time < life->start) {
                communicator->creator = id;
                life->start = time;
            }
        }
    }
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        WeftCommunicator *communicator = &model->communicators[id];
        const char *name = weft_model_get_communicator_name(model, id);

        if (communicator->creator != WEFT_NONE || g_str_equal(name, "MPI_COMM_WORLD") ||
            g_str_equal(name, "MPI_COMM_SELF")) {
            communicator->life_kind = WEFT_LIFE_RECORDED;
            communicator->life = (WeftSpan){
                lives[id].start, lives[id].end > lives[id].start ? lives[id].end : model->duration};
        }
    }
}

void
weft_communicator_table_finish(WeftModel *model, const WeftReport *reports)
{
    find_alike(model);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        model->communicators[id].creator = model->communicators[id].topology = WEFT_NONE;
    for (guint32 i = 0; i < model->n_topologies; i++)
        model->communicators[model->topologies[i].communicator].topology = i;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        add_messages(model, id, WEFT_SENDS);
        add_messages(model, id, WEFT_TRANSFERS);
    }
    for (WeftRow row = 0; row < model->n_collectives; row++)
        add_use(&model->communicators[model->collectives[row].communicator],
                model->collectives[row].span, 1);
    add_life_events(model, reports);
    cut_cycles(model);
}

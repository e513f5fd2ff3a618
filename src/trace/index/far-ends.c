#include "config.h"

#include "trace/index/far-ends.h"

#include "trace/id-map.h"
#include "trace/index/tape.h"
#include "trace/matcher.h"
#include "trace/message-table.h"

typedef enum {
    TIME, /* at which its message leaves or arrives */
    ROW,
    THREAD,
    CHANNEL,
    TAG,
    BYTES,
    SKIPPED,
    N_FIELDS,
} Field;

/* Those of one process's sends, or of its receives, that concern one other rank. */
typedef struct {
    WeftProcessId process;
    WeftSide side;
    WeftChannel *channels;
    guint64 n_channels;
    WeftColumn fields[N_FIELDS];
} Parcel;

typedef struct {
    guint32 rank;
    GArray *channels;
    WeftColumnBuilder fields[N_FIELDS];
} Draft;

/* The parcels of one process and side, while they are filled. */
typedef struct {
    const WeftProcessId *bounds;
    guint32 n_ranks;
    GArray *drafts;
    WeftIdMap draft_of_rank;
    WeftIdMap places; /* by channel: its draft, and its number in that */
} Desk;

/* Where a process's stand-ins really are. */
typedef struct {
    WeftColumn row;
    WeftColumn thread;
} Originals;

struct WeftFarEnds {
    WeftModel *model;
    WeftRowRange own;
    WeftPiles *parcels;                   /* The stand-ins' columns lie in them. */
    Originals (*originals)[WEFT_N_SIDES]; /* by process */
};

static gboolean
is_far(const WeftFarEnds *far_ends, WeftRank peer)
{
    return peer != WEFT_NONE && (peer < far_ends->own.first || peer >= far_ends->own.end);
}

static gboolean
reaches_far(const WeftFarEnds *far_ends, const WeftMessageEnds *ends)
{
    for (guint32 channel = 0; channel < ends->n_channels; channel++) {
        if (is_far(far_ends, ends->channels[channel].peer))
            return TRUE;
    }
    return FALSE;
}

static guint32
find_owner(const WeftProcessId *bounds, guint32 n_ranks, WeftProcessId process)
{
    guint32 low = 0;

    for (guint32 high = n_ranks; high - low > 1;) {
        const guint32 middle = low + (high - low) / 2;

        *(bounds[middle] <= process ? &low : &high) = middle;
    }
    return low;
}

static void
pass_parcel(WeftTape *tape, Parcel *parcel)
{
    weft_tape_pass(tape, parcel);
    weft_tape_pass_rows(tape, &parcel->channels, parcel->n_channels);
    for (WeftColumn *column = parcel->fields; column < parcel->fields + N_FIELDS; column++) {
        if (column->width > 0)
            weft_tape_pass_rows(tape, &column->bytes, weft_column_get_size(column));
        else
            *column = weft_column_new_blank(NULL, column->length, 0);
    }
}

static guint64
add_channel(Desk *desk, WeftChannel channel)
{
    const guint32 rank = find_owner(desk->bounds, desk->n_ranks, channel.peer);

    if (weft_id_map_lookup(&desk->draft_of_rank, rank) == WEFT_ID_ABSENT) {
        const Draft draft = {rank, g_array_new(FALSE, FALSE, sizeof(WeftChannel))};

        g_array_append_vals(draft.channels, &(WeftChannel){WEFT_NONE, WEFT_NONE}, 1);
        weft_id_map_insert(&desk->draft_of_rank, rank, desk->drafts->len);
        g_array_append_vals(desk->drafts, &draft, 1);
    }

    const guint32 number = (guint32)weft_id_map_lookup(&desk->draft_of_rank, rank);
    GArray *channels = g_array_index(desk->drafts, Draft, number).channels;
    const guint64 place = weft_id_pair(number, channels->len);
    weft_id_map_insert(&desk->places, weft_id_pair(channel.peer, channel.communicator), place);
    g_array_append_val(channels, channel);
    return place;
}

static void
add_end(Desk *desk, const WeftModel *model, WeftMessageEnd end, WeftChannel channel)
{
    const WeftMessageEnds *ends = &model->locations[end.location].ends[end.side];
    const WeftSpan request = weft_message_table_get_request(model, end);
    const guint64 known =
        weft_id_map_lookup(&desk->places, weft_id_pair(channel.peer, channel.communicator));
    const guint64 place = known != WEFT_ID_ABSENT ? known : add_channel(desk, channel);
    Draft *draft = &g_array_index(desk->drafts, Draft, place >> 32);
    const guint64 values[N_FIELDS] = {
        [TIME] = (guint64)(end.side == WEFT_SENDS ? request.start : request.end),
        [ROW] = end.row,
        [THREAD] = model->locations[end.location].thread,
        [CHANNEL] = (guint32)place,
        [TAG] = weft_column_get(&ends->tag, end.row),
        [BYTES] = end.side == WEFT_SENDS ? weft_column_get(&ends->bytes, end.row) : 0,
        [SKIPPED] = weft_column_get(&ends->skipped, end.row),
    };

    for (Field field = 0; field < N_FIELDS; field++)
        weft_column_builder_append(&draft->fields[field], values[field]);
}

/* Clears the @draft. */
static void
post(Draft *draft, WeftProcessId process, WeftSide side, const WeftPiles *outgoing)
{
    Parcel parcel = {process, side, &g_array_index(draft->channels, WeftChannel, 0),
                     draft->channels->len};

    for (Field field = 0; field < N_FIELDS; field++)
        parcel.fields[field] = draft->fields[field].column;
    pass_parcel(&(WeftTape){.pile = weft_piles_get(outgoing, draft->rank)}, &parcel);
    for (Field field = 0; field < N_FIELDS; field++)
        weft_column_builder_clear(&draft->fields[field]);
    g_array_unref(draft->channels);
}

static void
write_parcels(const WeftFarEnds *far_ends, WeftProcessId id, WeftSide side,
              const WeftProcessOrder *order, const WeftProcessId *bounds, const WeftPiles *outgoing)
{
    const WeftModel *model = far_ends->model;
    g_autoptr(GArray) drafts = g_array_new(FALSE, FALSE, sizeof(Draft));
    Desk desk = {bounds, outgoing->len, drafts};

    for (WeftRow i = 0; i < order->length; i++) {
        const WeftThreadRow at = weft_process_order_get(order, i);
        const WeftMessageEnd end = {model->processes[id].first_location + at.thread, side, at.row};
        const WeftChannel channel = weft_message_table_get_channel(model, end);

        if (is_far(far_ends, channel.peer))
            add_end(&desk, model, end, channel);
    }
    for (guint i = 0; i < drafts->len; i++)
        post(&g_array_index(drafts, Draft, i), id, side, outgoing);
    weft_id_map_clear(&desk.draft_of_rank);
    weft_id_map_clear(&desk.places);
}

static void
write_process(const WeftFarEnds *far_ends, WeftProcessId id, const WeftReport *reports,
              const WeftProcessId *bounds, const WeftPiles *outgoing)
{
    const WeftProcess *process = &far_ends->model->processes[id];
    const WeftLocation *threads = &far_ends->model->locations[process->first_location];
    WeftProcessOrder orders[WEFT_N_SIDES];
    gboolean has_far = FALSE;

    for (guint32 thread = 0; thread < process->n_locations; thread++)
        has_far |= reaches_far(far_ends, &threads[thread].ends[WEFT_SENDS]) ||
                   reaches_far(far_ends, &threads[thread].ends[WEFT_RECEIVES]);
    if (!has_far)
        return;
    weft_matcher_order(far_ends->model, id, reports, orders);
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        write_parcels(far_ends, id, side, &orders[side], bounds, outgoing);
        weft_process_order_clear(&orders[side]);
    }
}

static void
add_stand_ins(WeftFarEnds *far_ends, const Parcel *parcel)
{
    WeftModel *model = far_ends->model;
    WeftLocation *location = &model->locations[model->processes[parcel->process].first_location];

    far_ends->originals[parcel->process][parcel->side] =
        (Originals){parcel->fields[ROW], parcel->fields[THREAD]};
    location->calls.span.start = 0;
    location->ends[parcel->side] = (WeftMessageEnds){
        .channels = parcel->channels,
        .n_channels = (guint32)parcel->n_channels,
        .posted = parcel->fields[TIME],
        .pending = weft_column_new_blank(model->store, parcel->fields[TIME].length, 0),
        .channel = parcel->fields[CHANNEL],
        .tag = parcel->fields[TAG],
        .bytes = parcel->fields[BYTES],
        .skipped = parcel->fields[SKIPPED],
    };
}

WeftFarEnds *
weft_far_ends_swap(WeftCrew *crew, const WeftProcessId *bounds, WeftModel *model,
                   const WeftReport *reports)
{
    WeftFarEnds *far_ends = g_new(WeftFarEnds, 1);
    g_autoptr(WeftPiles) outgoing = weft_piles_new(crew);

    *far_ends = (WeftFarEnds){model,
                              {bounds[crew->rank], bounds[crew->rank + 1]},
                              NULL,
                              g_malloc0_n(model->n_processes + 1, sizeof *far_ends->originals)};
    for (WeftProcessId id = bounds[crew->rank]; id < bounds[crew->rank + 1]; id++)
        write_process(far_ends, id, reports, bounds, outgoing);
    far_ends->parcels = weft_crew_swap(crew, outgoing);
    for (guint32 rank = 0; rank < crew->size; rank++) {
        WeftTape tape = weft_tape_of_pile(weft_piles_get(far_ends->parcels, rank));

        for (Parcel parcel; tape.next != tape.end && !tape.has_failed;) {
            pass_parcel(&tape, &parcel);
            add_stand_ins(far_ends, &parcel);
        }
    }
    return far_ends;
}

void
weft_far_ends_free(WeftFarEnds *far_ends)
{
    WeftModel *model = far_ends->model;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (is_far(far_ends, model->locations[id].process))
            memset(model->locations[id].ends, 0, sizeof model->locations[id].ends);
    }
    g_array_unref(far_ends->parcels);
    g_free(far_ends->originals);
    g_free(far_ends);
}

void
weft_far_ends_mark_pauses(const WeftFarEnds *far_ends, const WeftReport *reports)
{
    WeftModel *model = far_ends->model;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (is_far(far_ends, model->locations[id].process))
            model->locations[id].ends[WEFT_RECEIVES].skipped =
                weft_column_new_blank(model->store, 1, (guint64)reports[id].has_skipped_receives);
    }
}

void
weft_far_ends_translate(const WeftFarEnds *far_ends, WeftLocationId location, WeftStore *store)
{
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        WeftMessageEnds *ends = &far_ends->model->locations[location].ends[side];
        const WeftSide opposite = side == WEFT_SENDS ? WEFT_RECEIVES : WEFT_SENDS;
        WeftColumnBuilder partners = {0};
        WeftColumnBuilder threads = {0};

        if (!reaches_far(far_ends, ends))
            continue;
        for (WeftRow row = 0; row < ends->partner.length; row++) {
            const WeftRank peer = ends->channels[weft_column_get(&ends->channel, row)].peer;
            const WeftRow partner = weft_column_get(&ends->partner, row);
            const Originals *originals =
                partner > 0 && is_far(far_ends, peer) ? &far_ends->originals[peer][opposite] : NULL;

            weft_column_builder_append(
                &partners, originals ? weft_column_get(&originals->row, partner - 1) + 1 : partner);
            weft_column_builder_append(&threads,
                                       originals ? weft_column_get(&originals->thread, partner - 1)
                                                 : weft_column_get(&ends->partner_thread, row));
        }
        ends->partner = weft_column_builder_take(&partners, store);
        ends->partner_thread = weft_column_builder_take(&threads, store);
    }
}

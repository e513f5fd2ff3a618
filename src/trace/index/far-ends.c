#include "config.h"

#include "trace/index/far-ends.h"

#include "trace/id-map.h"
#include "trace/matcher.h"
#include "trace/message-table.h"

/* One send or receive. Those of one process and side follow each other. */
typedef struct {
    WeftTicks time; /* at which its message leaves or arrives */
    WeftRow row;
    guint64 bytes;
    guint64 skipped;
    WeftProcessId process;
    guint32 thread;
    WeftChannel channel;
    WeftTag tag;
    WeftSide side;
} Letter;

struct WeftFarEnds {
    WeftModel *model;
    WeftRowRange own;
    WeftPiles *letters;
    const Letter *(*originals)[WEFT_N_SIDES]; /* by process, then by the stand-in's row */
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
write_letters(const WeftFarEnds *far_ends, WeftProcessId id, WeftSide side,
              const WeftProcessOrder *order, const WeftProcessId *bounds, const WeftPiles *outgoing)
{
    const WeftModel *model = far_ends->model;

    for (WeftRow i = 0; i < order->length; i++) {
        const WeftThreadRow at = weft_process_order_get(order, i);
        const WeftMessageEnd end = {model->processes[id].first_location + at.thread, side, at.row};
        const WeftMessageEnds *ends = &model->locations[end.location].ends[side];
        const WeftChannel channel = weft_message_table_get_channel(model, end);

        if (!is_far(far_ends, channel.peer))
            continue;

        const WeftSpan request = weft_message_table_get_request(model, end);
        *weft_pile_add(weft_piles_get(outgoing, find_owner(bounds, outgoing->len, channel.peer)),
                       Letter) =
            (Letter){side == WEFT_SENDS ? request.start : request.end,
                     at.row,
                     side == WEFT_SENDS ? weft_column_get(&ends->bytes, at.row) : 0,
                     weft_column_get(&ends->skipped, at.row),
                     id,
                     at.thread,
                     channel,
                     (WeftTag)weft_column_get(&ends->tag, at.row),
                     side};
    }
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
        write_letters(far_ends, id, side, &orders[side], bounds, outgoing);
        weft_process_order_clear(&orders[side]);
    }
}

/* Returns the first letter of another process or side. */
static const Letter *
add_stand_ins(WeftFarEnds *far_ends, const Letter *first, const Letter *end)
{
    WeftModel *model = far_ends->model;
    WeftLocation *location = &model->locations[model->processes[first->process].first_location];
    g_autoptr(GArray) channels = g_array_new(FALSE, FALSE, sizeof(WeftChannel));
    g_auto(WeftIdMap) numbers = {0};
    WeftColumnBuilder posted = {0};
    WeftColumnBuilder channel = {0};
    WeftColumnBuilder tag = {0};
    WeftColumnBuilder bytes = {0};
    WeftColumnBuilder skipped = {0};
    const Letter *letter = first;

    g_array_append_vals(channels, &(WeftChannel){WEFT_NONE, WEFT_NONE}, 1);
    for (; letter < end && letter->process == first->process && letter->side == first->side;
         letter++) {
        const guint64 key = weft_id_pair(letter->channel.peer, letter->channel.communicator);

        if (weft_id_map_lookup(&numbers, key) == WEFT_ID_ABSENT) {
            weft_id_map_insert(&numbers, key, channels->len);
            g_array_append_vals(channels, &letter->channel, 1);
        }
        weft_column_builder_append(&posted, (guint64)letter->time);
        weft_column_builder_append(&channel, weft_id_map_lookup(&numbers, key));
        weft_column_builder_append(&tag, letter->tag);
        weft_column_builder_append(&bytes, letter->bytes);
        weft_column_builder_append(&skipped, letter->skipped);
    }
    far_ends->originals[first->process][first->side] = first;
    location->calls.span.start = 0;
    location->ends[first->side] = (WeftMessageEnds){
        .channels = weft_store_copy_array(model->store, WeftChannel, channels),
        .n_channels = channels->len,
        .posted = weft_column_builder_take(&posted, model->store),
        .pending = weft_column_new_blank(model->store, (WeftRow)(letter - first), 0),
        .channel = weft_column_builder_take(&channel, model->store),
        .tag = weft_column_builder_take(&tag, model->store),
        .bytes = weft_column_builder_take(&bytes, model->store),
        .skipped = weft_column_builder_take(&skipped, model->store),
    };
    return letter;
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
    far_ends->letters = weft_crew_swap(crew, outgoing);
    for (guint32 rank = 0; rank < crew->size; rank++) {
        const WeftPile *pile = weft_piles_get(far_ends->letters, rank);
        const Letter *first = weft_pile_get_rows(pile, Letter);

        for (gsize done = 0; done < weft_pile_count(pile, Letter);)
            done = (gsize)(add_stand_ins(far_ends, first + done,
                                         first + weft_pile_count(pile, Letter)) -
                           first);
    }
    return far_ends;
}

void
weft_far_ends_free(WeftFarEnds *far_ends)
{
    g_array_unref(far_ends->letters);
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
            const Letter *original = partner > 0 && is_far(far_ends, peer)
                                         ? &far_ends->originals[peer][opposite][partner - 1]
                                         : NULL;

            weft_column_builder_append(&partners, original ? original->row + 1 : partner);
            weft_column_builder_append(&threads, original
                                                     ? original->thread
                                                     : weft_column_get(&ends->partner_thread, row));
        }
        ends->partner = weft_column_builder_take(&partners, store);
        ends->partner_thread = weft_column_builder_take(&threads, store);
    }
}

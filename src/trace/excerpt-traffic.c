#include "config.h"

#include "trace/excerpt-traffic.h"

#include "trace/collective-table.h"
#include "trace/id-map.h"
#include "trace/message-table.h"

typedef struct {
    WeftModel *model;
    const WeftModel *source;
    const WeftLocationId *origins;
    WeftStore *scratch;
    WeftColumn (*kept)[WEFT_N_END_TABLES]; /* By location: the source's rows, rising. */
} Cutter;

static WeftColumn
pick(const WeftColumn *column, const WeftColumn *rows, WeftStore *store)
{
    WeftColumnBuilder picked = {0};

    for (WeftRow i = 0; i < rows->length && column->length > 0; i++)
        weft_column_builder_append(&picked, weft_column_get(column, weft_column_get(rows, i)));
    return weft_column_builder_take(&picked, store);
}

static gboolean
is_kept(const Cutter *cutter, WeftMessageEnd end)
{
    const WeftModel *source = cutter->source;
    const WeftRank peer = weft_message_table_get_channel(source, end).peer;
    WeftMessage message;

    if (!weft_message_table_get(source, end, &message))
        message.sent = weft_message_table_get_request(source, end).start;
    return (peer == WEFT_NONE || cutter->model->processes[peer].n_locations > 0) &&
           weft_span_overlaps(cutter->model->excerpt, (WeftSpan){message.sent, message.sent});
}

static WeftColumn
list_kept(const Cutter *cutter, WeftLocationId origin, WeftSide side)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    WeftColumnBuilder rows = {0};

    weft_message_table_find(cutter->source, origin, side, cutter->model->excerpt, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange range = g_array_index(ranges, WeftRowRange, i);

        for (WeftMessageEnd end = {origin, side, range.first}; end.row < range.end; end.row++) {
            if (is_kept(cutter, end))
                weft_column_builder_append(&rows, end.row);
        }
    }
    return weft_column_builder_take(&rows, cutter->scratch);
}

/* 1 + its row in the excerpt, or 0. */
static WeftRow
find_kept(const WeftColumn *kept, WeftRow row)
{
    const WeftRow count = weft_column_count_up_to(kept, (gint64)row);

    return count > 0 && weft_column_get(kept, count - 1) == row ? count : 0;
}

/* Where the peer has paused, an end without a partner may well have had one. */
static gboolean
is_unmatched(const Cutter *cutter, const WeftMessageEnds *ends, WeftRow row, WeftSide opposite)
{
    const WeftRank peer = ends->channels[weft_column_get(&ends->channel, row)].peer;
    const WeftModel *source = cutter->source;

    return peer != WEFT_NONE && weft_column_get(&ends->skipped, row) == 0 &&
           source->locations[source->processes[peer].first_location].ends[opposite].skipped.width ==
               0;
}

static void
renumber_partners(const Cutter *cutter, WeftMessageEnds *ends, WeftSide side)
{
    const WeftSide opposite = side == WEFT_SENDS ? WEFT_RECEIVES : WEFT_SENDS;
    WeftTotals *totals = &cutter->model->totals;

    for (WeftRow row = 0; row < ends->partner.length; row++) {
        const WeftRow partner = weft_column_get(&ends->partner, row);

        if (partner == 0) {
            totals->unmatched[side] += (guint64)is_unmatched(cutter, ends, row, opposite);
            continue;
        }

        const WeftRank peer = ends->channels[weft_column_get(&ends->channel, row)].peer;
        const WeftLocationId other = cutter->model->processes[peer].first_location +
                                     (guint32)weft_column_get(&ends->partner_thread, row);
        weft_column_fill(&ends->partner, row,
                         find_kept(&cutter->kept[other][opposite], partner - 1));
        if (side == WEFT_SENDS) {
            totals->messages++;
            totals->message_bytes += weft_column_get(&ends->bytes, row);
        }
    }
}

static WeftMessageEnds
cut_ends(const Cutter *cutter, WeftLocationId id, WeftSide side)
{
    const WeftMessageEnds *all = &cutter->source->locations[cutter->origins[id]].ends[side];
    const WeftColumn *rows = &cutter->kept[id][side];
    WeftStore *store = cutter->model->store;
    WeftMessageEnds ends = {
        .channels = weft_store_copy(store, all->channels, all->n_channels * sizeof *all->channels),
        .n_channels = all->n_channels,
        .posted = pick(&all->posted, rows, store),
        .pending = pick(&all->pending, rows, store),
        .channel = pick(&all->channel, rows, store),
        .tag = pick(&all->tag, rows, store),
        .bytes = pick(&all->bytes, rows, store),
        .skipped = pick(&all->skipped, rows, store),
        .partner = pick(&all->partner, rows, store),
        .partner_thread = pick(&all->partner_thread, rows, store),
        .traits = pick(&all->traits, rows, store),
        .wishes = weft_store_new_rows(store, WeftWish, all->n_wishes),
    };

    for (const WeftWish *wish = all->wishes; wish < all->wishes + all->n_wishes; wish++) {
        if (find_kept(rows, wish->row)) {
            ends.wishes[ends.n_wishes] = *wish;
            ends.wishes[ends.n_wishes++].row = find_kept(rows, wish->row) - 1;
        }
    }
    renumber_partners(cutter, &ends, side);
    return ends;
}

void
weft_excerpt_cut_messages(WeftModel *model, const WeftModel *source, const WeftLocationId *origins)
{
    g_autoptr(WeftStore) scratch = weft_store_new();
    const Cutter cutter = {model, source, origins, scratch,
                           weft_store_allocate(scratch, model->n_locations * sizeof *cutter.kept)};

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
            cutter.kept[id][side] = list_kept(&cutter, origins[id], side);
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
            model->locations[id].ends[side] = cut_ends(&cutter, id, side);
    }
}

/* Marks those that are under way on the excerpt's ranks in its time; without one that began before,
 * the waiting in it would pass for MPI's own work. Returns when the first of them begins. */
static WeftTicks
mark_collectives(const WeftModel *model, const WeftModel *source, guint8 *is_marked)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    WeftTicks first = WEFT_NEVER;

    weft_collective_table_find(source, model->excerpt, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange range = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = range.first; row < range.end; row++) {
            WeftSpan span = {WEFT_NEVER, -WEFT_NEVER};

            for (guint32 j = 0; j < source->collectives[row].n_ranks; j++) {
                const WeftCollectivePart part =
                    weft_collective_table_get_part(source, &source->collectives[row], j);

                if (model->processes[source->locations[part.location].process].n_locations > 0)
                    span =
                        (WeftSpan){MIN(span.start, part.span.start), MAX(span.end, part.span.end)};
            }
            is_marked[row] = (guint8)weft_span_overlaps(model->excerpt, span);
            first = is_marked[row] ? MIN(first, span.start) : first;
        }
    }
    return first;
}

static void
cut_shares(WeftCollectiveParts *parts, const WeftCollectiveParts *all, const WeftColumn *kept,
           WeftStore *store)
{
    g_auto(WeftColumnBuilder) runs = {0};
    WeftColumnBuilder owners = {0};

    for (WeftRow run = 0; run < all->share_part.length && kept->length > 0; run++) {
        const WeftRow owner = find_kept(kept, weft_column_get(&all->share_part, run));

        if (owner) {
            weft_column_builder_append(&runs, run);
            weft_column_builder_append(&owners, owner - 1);
        }
    }
    parts->share_part = weft_column_builder_take(&owners, store);
    parts->share_end = pick(&all->share_end, &runs.column, store);
    parts->share_bytes = pick(&all->share_bytes, &runs.column, store);
}

static WeftCollectiveParts
cut_own_parts(const WeftModel *model, const WeftLocation *location, const guint8 *is_marked,
              WeftTicks first)
{
    const WeftCollectiveParts *all = &location->parts;
    g_auto(WeftColumnBuilder) kept = {0};
    const WeftColumn *rows = &kept.column;
    WeftStore *store = model->store;

    for (WeftRow row = weft_column_count_up_to(&all->start, first - location->calls.span.start - 1);
         row < all->start.length; row++) {
        if (weft_collective_table_is_joined(all, row) &&
            is_marked[weft_column_get(&all->collective, row)])
            weft_column_builder_append(&kept, row);
    }

    WeftCollectiveParts parts = {
        .start = pick(&all->start, rows, store),
        .duration = pick(&all->duration, rows, store),
        .communicator = pick(&all->communicator, rows, store),
        .operation = pick(&all->operation, rows, store),
        .root = pick(&all->root, rows, store),
        .sent = pick(&all->sent, rows, store),
        .received = pick(&all->received, rows, store),
        .skipped = pick(&all->skipped, rows, store),
        .collective = pick(&all->collective, rows, store),
    };
    cut_shares(&parts, all, rows, store);
    return parts;
}

void
weft_excerpt_cut_parts(WeftModel *model, const WeftModel *source, const WeftLocationId *origins)
{
    g_auto(WeftBulk) marks = weft_bulk_new(source->n_collectives);
    g_auto(WeftIdMap) numbers = {0};
    const WeftTicks first = mark_collectives(model, source, marks.bytes);

    for (WeftRow row = 0; row < source->n_collectives; row++) {
        if (marks.bytes[row])
            weft_id_map_insert(&numbers, row, model->n_collectives++);
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftCollectiveParts *parts = &model->locations[id].parts;

        model->locations[id].parts =
            cut_own_parts(model, &source->locations[origins[id]], marks.bytes, first);
        for (WeftRow row = 0; row < parts->collective.length; row++)
            weft_column_fill(
                &parts->collective, row,
                weft_id_map_lookup(&numbers, weft_column_get(&parts->collective, row)));
    }
}

#include "config.h"

#include "trace/message-builder.h"

#include "trace/plausibility.h"

typedef struct {
    GArray *channels;
    WeftIdMap channel_numbers; /* By the archive's communicator and rank. */
    WeftColumnBuilder posted;
    WeftColumnBuilder pending;
    WeftColumnBuilder channel;
    WeftColumnBuilder tag;
    WeftColumnBuilder bytes;
    /* These two may be shorter than the rest until the end. */
    WeftColumnBuilder skipped;
    WeftColumnBuilder traits;
} Side;

struct WeftMessageBuilder {
    const WeftCatalog *catalog;
    WeftReport *report;
    WeftRank rank;
    Side sides[WEFT_N_END_TABLES];
    WeftIdMap requests;        /* Those under way: row * WEFT_N_SIDES + side. */
    WeftIdMap transfers;       /* The latest of each id that is under way. */
    GArray *earlier_transfers; /* For each: the one before it with its id, or WEFT_ID_ABSENT. */
    WeftPile asked;            /* For each receive up to the last that says so: a WeftAsked. */
};

WeftMessageBuilder *
weft_message_builder_new(const WeftCatalog *catalog)
{
    WeftMessageBuilder *builder = g_new0(WeftMessageBuilder, 1);

    builder->catalog = catalog;
    builder->earlier_transfers = g_array_new(FALSE, FALSE, sizeof(WeftRow));
    for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
        builder->sides[side].channels = g_array_new(FALSE, FALSE, sizeof(WeftChannel));
    return builder;
}

void
weft_message_builder_free(WeftMessageBuilder *builder)
{
    for (Side *side = builder->sides; side < builder->sides + WEFT_N_END_TABLES; side++) {
        g_array_unref(side->channels);
        weft_id_map_clear(&side->channel_numbers);
        weft_column_builder_clear(&side->posted);
        weft_column_builder_clear(&side->pending);
        weft_column_builder_clear(&side->channel);
        weft_column_builder_clear(&side->tag);
        weft_column_builder_clear(&side->bytes);
        weft_column_builder_clear(&side->skipped);
        weft_column_builder_clear(&side->traits);
    }
    g_array_unref(builder->earlier_transfers);
    weft_pile_clear(&builder->asked);
    weft_id_map_clear(&builder->transfers);
    weft_id_map_clear(&builder->requests);
    g_free(builder);
}

void
weft_message_builder_begin(WeftMessageBuilder *builder, WeftRank rank, WeftReport *report)
{
    static const WeftChannel no_channel = {WEFT_NONE, WEFT_NONE};

    builder->rank = rank;
    builder->report = report;
    g_array_set_size(builder->earlier_transfers, 0);
    builder->asked.size = 0;
    weft_id_map_clear(&builder->transfers);
    weft_id_map_clear(&builder->requests);
    for (Side *side = builder->sides; side < builder->sides + WEFT_N_END_TABLES; side++) {
        weft_id_map_clear(&side->channel_numbers);
        g_array_set_size(side->channels, 0);
        g_array_append_val(side->channels, no_channel);
    }
}

static __attribute__((noinline)) guint64
add_channel(WeftMessageBuilder *builder, Side *side, const WeftEvent *event)
{
    WeftChannel channel = {
        WEFT_NONE, weft_catalog_find_communicator(builder->catalog, event->message.communicator)};

    if (channel.communicator != WEFT_NONE)
        channel.peer = weft_catalog_find_peer(builder->catalog, channel.communicator, builder->rank,
                                              event->message.peer);
    if (channel.peer == WEFT_NONE) {
        builder->report->oddities[WEFT_ODDITY_UNKNOWN_PEER]++;
        return WEFT_NO_CHANNEL;
    }
    weft_id_map_insert(
        &side->channel_numbers,
        weft_id_pair((guint32)event->message.communicator, (guint32)event->message.peer),
        side->channels->len);
    g_array_append_val(side->channels, channel);
    return side->channels->len - 1;
}

static inline guint64
get_channel(WeftMessageBuilder *builder, Side *side, const WeftEvent *event)
{
    guint64 key = weft_id_pair((guint32)event->message.communicator, (guint32)event->message.peer);
    guint64 channel = weft_id_map_lookup(&side->channel_numbers, key);

    return G_LIKELY(channel != WEFT_ID_ABSENT) ? channel : add_channel(builder, side, event);
}

static inline WeftRow
add_row(Side *side, WeftTicks time, guint64 channel, guint64 tag)
{
    weft_column_builder_append(&side->posted, (guint64)time);
    weft_column_builder_append(&side->pending, 0);
    weft_column_builder_append(&side->channel, channel);
    weft_column_builder_append(&side->tag, tag);
    return side->posted.column.length - 1;
}

static inline WeftRow
add_end(WeftMessageBuilder *builder, WeftSide which, const WeftEvent *event, WeftTicks time)
{
    Side *side = &builder->sides[which];

    if (which != WEFT_RECEIVES)
        weft_column_builder_append(&side->bytes,
                                   weft_plausible_bytes(event->message.bytes, builder->report));
    return add_row(side, time, get_channel(builder, side, event), event->message.tag);
}

static void
add_loose_end(WeftMessageBuilder *builder, WeftLooseEnd end)
{
    if (builder->report->loose_ends)
        g_array_append_val(builder->report->loose_ends, end);
}

static void
add_traits(Side *side, WeftRow row, WeftEndTraits traits)
{
    if (row >= side->traits.column.length)
        weft_column_builder_extend(&side->traits, row + 1);
    weft_column_builder_set(&side->traits, row,
                            weft_column_get(&side->traits.column, row) | traits);
}

static void
abandon_request(WeftMessageBuilder *builder, guint64 request, guint64 entry)
{
    WeftSide side = entry % WEFT_N_SIDES;
    WeftRow row = entry / WEFT_N_SIDES;
    WeftTicks time = (WeftTicks)weft_column_get(&builder->sides[side].posted.column, row);

    add_traits(&builder->sides[side], row, WEFT_END_UNFINISHED);
    add_loose_end(builder,
                  (WeftLooseEnd){request, time, row,
                                 side == WEFT_SENDS ? WEFT_LOOSE_SEND : WEFT_LOOSE_RECEIVE});
}

static inline void
start_request(WeftMessageBuilder *builder, guint64 request, WeftSide side, WeftRow row)
{
    guint64 displaced = weft_id_map_insert(&builder->requests, request, row * WEFT_N_SIDES + side);

    if (G_UNLIKELY(displaced != WEFT_ID_ABSENT))
        abandon_request(builder, request, displaced);
}

/* Returns the request's entry, or WEFT_ID_ABSENT. */
static inline guint64
end_request(WeftMessageBuilder *builder, guint64 request, WeftTicks time)
{
    guint64 entry = weft_id_map_remove(&builder->requests, request);

    if (G_LIKELY(entry != WEFT_ID_ABSENT)) {
        Side *side = &builder->sides[entry % WEFT_N_SIDES];
        WeftRow row = entry / WEFT_N_SIDES;

        weft_column_builder_set(&side->pending, row,
                                (guint64)time - weft_column_get(&side->posted.column, row));
    }
    return entry;
}

static inline void
complete_receive(WeftMessageBuilder *builder, const WeftEvent *event, WeftTicks time)
{
    Side *side = &builder->sides[WEFT_RECEIVES];
    guint64 entry = end_request(builder, event->message.request, time);

    if (G_LIKELY(entry != WEFT_ID_ABSENT && entry % WEFT_N_SIDES == WEFT_RECEIVES)) {
        weft_column_builder_set(&side->channel, entry / WEFT_N_SIDES,
                                get_channel(builder, side, event));
        weft_column_builder_set(&side->tag, entry / WEFT_N_SIDES, event->message.tag);
    } else {
        WeftRow row = add_end(builder, WEFT_RECEIVES, event, time);

        add_loose_end(builder,
                      (WeftLooseEnd){event->message.request, time, row, WEFT_LOOSE_COMPLETION});
    }
}

static void
cancel(WeftMessageBuilder *builder, guint64 request, WeftTicks time)
{
    guint64 entry = end_request(builder, request, time);

    if (entry == WEFT_ID_ABSENT)
        add_loose_end(builder, (WeftLooseEnd){request, time, 0, WEFT_LOOSE_CANCELLATION});
    else
        weft_column_builder_set(&builder->sides[entry % WEFT_N_SIDES].channel, entry / WEFT_N_SIDES,
                                WEFT_NO_CHANNEL);
}

void
weft_message_builder_take(WeftMessageBuilder *builder, const WeftEvent *event, WeftTicks time)
{
    switch (event->kind) {
    case WEFT_EVENT_MPI_SEND:
        add_end(builder, WEFT_SENDS, event, time);
        break;
    case WEFT_EVENT_MPI_RECV:
        add_end(builder, WEFT_RECEIVES, event, time);
        break;
    case WEFT_EVENT_MPI_ISEND:
        start_request(builder, event->message.request, WEFT_SENDS,
                      add_end(builder, WEFT_SENDS, event, time));
        break;
    case WEFT_EVENT_MPI_IRECV_REQUEST:
        start_request(builder, event->request, WEFT_RECEIVES,
                      add_row(&builder->sides[WEFT_RECEIVES], time, WEFT_NO_CHANNEL, 0));
        break;
    case WEFT_EVENT_MPI_ISEND_COMPLETE:
        if (end_request(builder, event->request, time) == WEFT_ID_ABSENT)
            add_loose_end(builder, (WeftLooseEnd){event->request, time, 0, WEFT_LOOSE_SENT});
        break;
    case WEFT_EVENT_MPI_IRECV:
        complete_receive(builder, event, time);
        break;
    case WEFT_EVENT_MPI_REQUEST_CANCELLED:
        cancel(builder, event->request, time);
        break;
    default:
        break;
    }
}

void
weft_message_builder_tell_asked(WeftMessageBuilder *builder, WeftAsked asked)
{
    Side *side = &builder->sides[WEFT_RECEIVES];
    const WeftRow row = side->posted.column.length - 1;
    const WeftEndTraits traits = (asked.source == WEFT_ASKED_ANY ? WEFT_END_ANY_SOURCE : 0) |
                                 (asked.tag == WEFT_ASKED_ANY ? WEFT_END_ANY_TAG : 0);

    if (traits)
        add_traits(side, row, traits);
    if (asked.is_whole && side->posted.column.length > 0) {
        while (weft_pile_count(&builder->asked, WeftAsked) <= row)
            *weft_pile_add(&builder->asked, WeftAsked) = (WeftAsked){0};
        weft_pile_get_rows(&builder->asked, WeftAsked)[row] = asked;
    }
}

void
weft_message_builder_add_stuck_receive(WeftMessageBuilder *builder, WeftAsked asked, WeftTicks time)
{
    Side *side = &builder->sides[WEFT_RECEIVES];
    const WeftColumn *posted = &side->posted.column;

    if (posted->length > 0)
        time = MAX(time, (WeftTicks)weft_column_get(posted, posted->length - 1));
    add_traits(side, add_row(side, time, WEFT_NO_CHANNEL, 0),
               WEFT_END_UNFINISHED | WEFT_END_AWAITED | WEFT_END_BLOCKING);
    weft_message_builder_tell_asked(builder, asked);
}

void
weft_message_builder_mark_awaited(WeftMessageBuilder *builder, const GArray *awaited)
{
    gsize position = 0;
    guint64 request;
    guint64 entry;

    while (weft_id_map_next(&builder->requests, &position, &request, &entry)) {
        if (weft_request_runs_contain(awaited, request))
            add_traits(&builder->sides[entry % WEFT_N_SIDES], entry / WEFT_N_SIDES,
                       WEFT_END_AWAITED);
    }
}

static void
set_last_skipped(Side *side, guint64 count)
{
    weft_column_builder_extend(&side->skipped, side->posted.column.length);
    weft_column_builder_set(&side->skipped, side->posted.column.length - 1, count);
}

void
weft_message_builder_mark_skipped(WeftMessageBuilder *builder)
{
    set_last_skipped(&builder->sides[WEFT_RECEIVES], 1);
}

void
weft_message_builder_skip(WeftMessageBuilder *builder, WeftSide side, WeftEventValues values,
                          guint64 count, WeftTicks time)
{
    const WeftEvent event = {
        .message = {
            .peer = weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_PEER,
                                               WEFT_NONE),
            .communicator = weft_catalog_get_attribute(builder->catalog, values,
                                                       WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NONE),
            .tag = weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_TAG, 0),
        }};

    if (count > 0) {
        add_end(builder, side, &event, time);
        set_last_skipped(&builder->sides[side], count);
    }
}

static void
complete_transfers(WeftMessageBuilder *builder, guint64 key, WeftTicks time)
{
    Side *side = &builder->sides[WEFT_TRANSFERS];

    for (WeftRow row = weft_id_map_remove(&builder->transfers, key); row != WEFT_ID_ABSENT;
         row = g_array_index(builder->earlier_transfers, WeftRow, row))
        weft_column_builder_set(&side->pending, row,
                                (guint64)time - weft_column_get(&side->posted.column, row));
}

void
weft_message_builder_take_transfer(WeftMessageBuilder *builder, const WeftEvent *event,
                                   WeftTicks time)
{
    const WeftGlobalDefinitions *definitions = builder->catalog->definitions;
    const guint32 window =
        weft_global_definitions_find(definitions, WEFT_DEFINED_WINDOWS, event->field[0]);
    const gboolean is_atomic = event->kind == WEFT_EVENT_RMA_ATOMIC;

    if (window == WEFT_NONE)
        return;
    if (event->kind > WEFT_EVENT_RMA_ATOMIC) {
        complete_transfers(builder, event->field[1] ^ weft_id_hash(window), time);
        return;
    }

    WeftEvent transfer = {
        .message = {
            .peer = event->field[1],
            .communicator =
                *WEFT_DEFINITION(definitions, WEFT_DEFINED_WINDOWS, OTF2_CommRef, window),
            .tag = event->kind == WEFT_EVENT_RMA_PUT ? WEFT_PUT : WEFT_GET,
            .bytes = weft_plausible_bytes(is_atomic ? MAX(event->field[3], event->field[4])
                                                    : event->field[2],
                                          builder->report),
            .request = event->field[is_atomic ? 5 : 3] ^ weft_id_hash(window),
        }};
    if (is_atomic)
        transfer.message.tag = WEFT_ATOMIC;
    if (weft_catalog_find_communicator(builder->catalog, transfer.message.communicator) !=
        WEFT_NONE) {
        WeftRow earlier = weft_id_map_insert(&builder->transfers, transfer.message.request,
                                             add_end(builder, WEFT_TRANSFERS, &transfer, time));

        g_array_append_val(builder->earlier_transfers, earlier);
    }
}

static void
list_wishes(const WeftMessageBuilder *builder, WeftMessageEnds *receives, WeftStore *store)
{
    g_autoptr(GArray) wishes = g_array_new(FALSE, FALSE, sizeof(WeftWish));

    for (WeftRow row = 0;
         row < weft_pile_count(&builder->asked, WeftAsked) && receives->traits.width > 0; row++) {
        const WeftAsked *asked = &weft_pile_get_rows(&builder->asked, WeftAsked)[row];

        if (!asked->is_whole || !(weft_column_get(&receives->traits, row) & WEFT_END_UNFINISHED))
            continue;

        WeftWish wish = {row, WEFT_NONE,
                         weft_catalog_find_communicator(builder->catalog, asked->communicator),
                         asked->tag == WEFT_ASKED_ANY ? WEFT_NONE : asked->tag};
        if (wish.communicator != WEFT_NONE && asked->source != WEFT_ASKED_ANY)
            wish.peer = weft_catalog_find_peer(builder->catalog, wish.communicator, builder->rank,
                                               asked->source);
        g_array_append_val(wishes, wish);
    }
    receives->wishes = weft_store_copy_array(store, WeftWish, wishes);
    receives->n_wishes = wishes->len;
}

void
weft_message_builder_finish(WeftMessageBuilder *builder, WeftMessageEnds ends[WEFT_N_END_TABLES],
                            WeftStore *store)
{
    gsize position = 0;
    guint64 request;
    guint64 entry;

    while (weft_id_map_next(&builder->requests, &position, &request, &entry))
        abandon_request(builder, request, entry);

    for (WeftSide which = 0; which < WEFT_N_END_TABLES; which++) {
        Side *side = &builder->sides[which];

        weft_column_builder_extend(&side->skipped, side->posted.column.length);
        weft_column_builder_extend(&side->traits, side->posted.column.length);
        ends[which] = (WeftMessageEnds){
            .channels = weft_store_copy_array(store, WeftChannel, side->channels),
            .n_channels = side->channels->len,
            .posted = weft_column_builder_commit(&side->posted, store),
            .pending = weft_column_builder_commit(&side->pending, store),
            .channel = weft_column_builder_commit(&side->channel, store),
            .tag = weft_column_builder_commit(&side->tag, store),
            .bytes = weft_column_builder_commit(&side->bytes, store),
            .skipped = weft_column_builder_commit(&side->skipped, store),
            .traits = weft_column_builder_commit(&side->traits, store),
        };
    }
    list_wishes(builder, &ends[WEFT_RECEIVES], store);
}

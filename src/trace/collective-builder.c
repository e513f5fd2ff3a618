#include "config.h"

#include "trace/collective-builder.h"

#include "trace/plausibility.h"

enum {
    START,
    DURATION,
    COMMUNICATOR,
    OPERATION,
    ROOT,
    SENT,
    RECEIVED,
    SKIPPED,
    N_PART_COLUMNS,
    SHARE_PART = N_PART_COLUMNS,
    SHARE_END,
    SHARE_BYTES,
    N_COLUMNS,
};

struct WeftCollectiveBuilder {
    const WeftCatalog *catalog;
    WeftReport *report;
    WeftRank rank;
    WeftColumnBuilder columns[N_COLUMNS];
    WeftIdMap requests;
    WeftRow blocking; /* The row of the blocking collective under way, or WEFT_ID_ABSENT. */
    WeftEvent asked;  /* What that one is to be, if its beginning says so. */
    WeftPartTraits asked_traits;
    guint32 stuck_on;
};

WeftCollectiveBuilder *
weft_collective_builder_new(const WeftCatalog *catalog)
{
    WeftCollectiveBuilder *builder = g_new0(WeftCollectiveBuilder, 1);

    builder->catalog = catalog;
    return builder;
}

void
weft_collective_builder_free(WeftCollectiveBuilder *builder)
{
    for (guint column = 0; column < N_COLUMNS; column++)
        weft_column_builder_clear(&builder->columns[column]);
    weft_id_map_clear(&builder->requests);
    g_free(builder);
}

void
weft_collective_builder_begin(WeftCollectiveBuilder *builder, WeftRank rank, WeftReport *report)
{
    builder->rank = rank;
    builder->report = report;
    builder->stuck_on = 0;
    builder->blocking = WEFT_ID_ABSENT;
    weft_id_map_clear(&builder->requests);
}

static WeftRow
add_row(WeftCollectiveBuilder *builder, WeftTicks time)
{
    for (guint column = 0; column < N_PART_COLUMNS; column++)
        weft_column_builder_append(&builder->columns[column], column == START ? (guint64)time : 0);
    return builder->columns[START].column.length - 1;
}

static void
set_lane(WeftCollectiveBuilder *builder, WeftRow row, WeftEventValues values)
{
    weft_column_builder_set(
        &builder->columns[OPERATION], row,
        weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_TAG, 0)
            << WEFT_PART_LANE_SHIFT);
}

static WeftRank
find_root(const WeftCollectiveBuilder *builder, WeftCommunicatorId communicator, guint64 root)
{
    if (root == OTF2_COLLECTIVE_ROOT_NONE || root == OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        return WEFT_NONE;
    if (root == OTF2_COLLECTIVE_ROOT_SELF)
        return builder->rank;
    return weft_catalog_find_peer(builder->catalog, communicator, builder->rank, root);
}

/* @row is WEFT_ID_ABSENT if the beginning was not seen. */
static void
complete(WeftCollectiveBuilder *builder, WeftRow row, const WeftEvent *event, WeftPartTraits traits,
         WeftTicks time)
{
    WeftCommunicatorId communicator =
        weft_catalog_find_communicator(builder->catalog, event->collective.communicator);
    WeftColumnBuilder *columns = builder->columns;
    guint64 operation = event->collective.operation;

    if (operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE &&
        operation <= OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE)
        return;
    if (communicator == WEFT_NONE) {
        builder->report->oddities[WEFT_ODDITY_UNKNOWN_COMMUNICATOR]++;
        return;
    }
    if (row == WEFT_ID_ABSENT)
        row = add_row(builder, time);

    WeftRank root = find_root(builder, communicator, event->collective.root);
    weft_column_builder_set(&columns[DURATION], row,
                            (guint64)time - weft_column_get(&columns[START].column, row));
    weft_column_builder_set(&columns[COMMUNICATOR], row, (guint64)communicator + 1);
    operation |= weft_column_get(&columns[OPERATION].column, row) >> WEFT_PART_LANE_SHIFT
                                                                         << WEFT_PART_LANE_SHIFT;
    weft_column_builder_set(&columns[OPERATION], row, operation | traits);
    weft_column_builder_set(&columns[ROOT], row, root == WEFT_NONE ? 0 : (guint64)root + 1);
    weft_column_builder_set(&columns[SENT], row,
                            weft_plausible_bytes(event->collective.sent, builder->report));
    weft_column_builder_set(&columns[RECEIVED], row,
                            weft_plausible_bytes(event->collective.received, builder->report));
}

void
weft_collective_builder_skip(WeftCollectiveBuilder *builder, WeftEventValues values, guint64 count,
                             WeftTicks time)
{
    WeftCommunicatorId communicator = weft_catalog_find_communicator(
        builder->catalog, weft_catalog_get_attribute(builder->catalog, values,
                                                     WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NONE));

    if (communicator != WEFT_NONE && count > 0) {
        WeftRow row = add_row(builder, time);

        weft_column_builder_set(&builder->columns[COMMUNICATOR], row, (guint64)communicator + 1);
        weft_column_builder_set(&builder->columns[SKIPPED], row, count);
        set_lane(builder, row, values);
    }
}

void
weft_collective_builder_add_share(WeftCollectiveBuilder *builder, guint64 bytes, guint32 n_peers)
{
    WeftColumnBuilder *columns = builder->columns;
    const WeftRow part = columns[START].column.length;
    const WeftRow n_runs = columns[SHARE_PART].column.length;
    const gboolean goes_on =
        n_runs > 0 && weft_column_get(&columns[SHARE_PART].column, n_runs - 1) == part;

    weft_column_builder_append(
        &columns[SHARE_END],
        n_peers + (goes_on ? weft_column_get(&columns[SHARE_END].column, n_runs - 1) : 0));
    weft_column_builder_append(&columns[SHARE_PART], part);
    weft_column_builder_append(&columns[SHARE_BYTES], bytes);
}

/* Weft's archives tell at its start what it is. In others it reads as one that moves no data. */
static WeftEvent
read_asked(const WeftCatalog *catalog, WeftEventValues values)
{
    return (WeftEvent){
        .collective = {
            .operation = weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_OPERATION,
                                                    OTF2_COLLECTIVE_OP_CREATE_HANDLE),
            .communicator =
                weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NONE),
            .root = weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_ROOT,
                                               OTF2_COLLECTIVE_ROOT_NONE),
        }};
}

/* It takes its turn on its communicator even if it never completes. In a process with threads it
 * may do so on another, so there it does not count as unfinished. */
static void
post(WeftCollectiveBuilder *builder, guint64 request, WeftEventValues values, WeftPartTraits traits,
     WeftTicks time)
{
    const WeftRow row = add_row(builder, time);
    const WeftEvent asked = read_asked(builder->catalog, values);

    set_lane(builder, row, values);
    weft_id_map_insert(&builder->requests, request, row);
    complete(builder, row, &asked,
             traits | (builder->report->loose_ends ? 0 : WEFT_PART_UNFINISHED), time);
}

void
weft_collective_builder_mark_stuck(WeftCollectiveBuilder *builder, gboolean is_in_collective,
                                   const GArray *awaited)
{
    const WeftPartTraits stuck = WEFT_PART_UNFINISHED | WEFT_PART_AWAITED;
    WeftColumnBuilder *operations = &builder->columns[OPERATION];
    gsize position = 0;
    guint64 request;
    WeftRow row;

    while (weft_id_map_next(&builder->requests, &position, &request, &row)) {
        if (weft_request_runs_contain(awaited, request))
            weft_column_builder_set(operations, row,
                                    weft_column_get(&operations->column, row) | stuck);
    }
    if (is_in_collective &&
        builder->asked.collective.operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE &&
        builder->asked.collective.operation <= OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE)
        builder->stuck_on = weft_catalog_find_communicator(builder->catalog,
                                                           builder->asked.collective.communicator) +
                            1;
    else if (is_in_collective && builder->blocking != WEFT_ID_ABSENT)
        complete(builder, builder->blocking, &builder->asked, builder->asked_traits | stuck,
                 (WeftTicks)weft_column_get(&builder->columns[START].column, builder->blocking));
}

void
weft_collective_builder_take(WeftCollectiveBuilder *builder, const WeftEvent *event,
                             WeftEventValues values, WeftTicks time)
{
    const WeftPartTraits traits =
        weft_catalog_find_attribute(builder->catalog, values, WEFT_ATTRIBUTE_NEIGHBOURHOOD)
            ? WEFT_PART_AMONG_NEIGHBOURS
            : 0;
    WeftRow row;

    switch (event->kind) {
    case WEFT_EVENT_MPI_COLLECTIVE_BEGIN:
        builder->blocking = add_row(builder, time);
        builder->asked = read_asked(builder->catalog, values);
        builder->asked_traits = traits;
        break;
    case WEFT_EVENT_MPI_COLLECTIVE_END:
        complete(builder, builder->blocking, event, traits, time);
        builder->blocking = WEFT_ID_ABSENT;
        break;
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
        post(builder, event->request, values, traits | WEFT_PART_NON_BLOCKING, time);
        break;
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        row = weft_id_map_remove(&builder->requests, event->collective.request);
        if (row != WEFT_ID_ABSENT ||
            builder->catalog->attributes[WEFT_ATTRIBUTE_OPERATION] == WEFT_UNUSED_ID)
            complete(builder, row, event, traits | WEFT_PART_NON_BLOCKING, time);
        break;
    default:
        break;
    }
}

void
weft_collective_builder_finish(WeftCollectiveBuilder *builder, WeftCollectiveParts *parts,
                               WeftStore *store)
{
    WeftColumnBuilder *columns = builder->columns;

    *parts = (WeftCollectiveParts){
        .start = weft_column_builder_commit(&columns[START], store),
        .duration = weft_column_builder_commit(&columns[DURATION], store),
        .communicator = weft_column_builder_commit(&columns[COMMUNICATOR], store),
        .operation = weft_column_builder_commit(&columns[OPERATION], store),
        .root = weft_column_builder_commit(&columns[ROOT], store),
        .sent = weft_column_builder_commit(&columns[SENT], store),
        .received = weft_column_builder_commit(&columns[RECEIVED], store),
        .skipped = weft_column_builder_commit(&columns[SKIPPED], store),
        .stuck_on = builder->stuck_on,
        .share_part = weft_column_builder_commit(&columns[SHARE_PART], store),
        .share_end = weft_column_builder_commit(&columns[SHARE_END], store),
        .share_bytes = weft_column_builder_commit(&columns[SHARE_BYTES], store),
    };
}

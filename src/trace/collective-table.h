/* Collectives across their ranks. MPI calls them in the same order on every member of a
 * communicator, so the n-th of each rank there is one and the same. */
#pragma once

#include "trace/model.h"

/* What one location did in a collective. */
typedef struct {
    WeftLocationId location;
    WeftSpan span;
    guint64 sent;
    guint64 received;
    OTF2_CollectiveOp operation; /* Another than its fellows' in a faulty program. */
    WeftPartTraits traits;
    WeftRow row; /* in its location's table */
} WeftCollectivePart;

/* Whether two parts of one collective are the same call with the same root, as MPI demands. */
gboolean weft_collective_parts_agree(const WeftModel *model, const WeftCollective *collective,
                                     const WeftCollectivePart *a, const WeftCollectivePart *b);

/* Finds which parts of all locations belong together, and joins them. */
void weft_collective_table_build(WeftModel *model);

/* For parts that know their collectives, in a model that knows their number. */
void weft_collective_table_join(WeftModel *model);

/* Whether the part in that row belongs to a collective. */
static inline gboolean
weft_collective_table_is_joined(const WeftCollectiveParts *parts, WeftRow row)
{
    return weft_column_get(&parts->communicator, row) > 0 &&
           weft_column_get(&parts->skipped, row) == 0;
}

/* Of the part in that row of the location's own table. */
static inline WeftSpan
weft_collective_table_get_span(const WeftLocation *location, WeftRow row)
{
    const WeftCollectiveParts *parts = &location->parts;
    const WeftTicks start =
        location->calls.span.start + (WeftTicks)weft_column_get(&parts->start, row);

    if (G_UNLIKELY(weft_column_get(&parts->operation, row) & WEFT_PART_UNFINISHED))
        return (WeftSpan){start, location->calls.span.end};
    return (WeftSpan){start, start + (WeftTicks)weft_column_get(&parts->duration, row)};
}

/* Parts are numbered from 0 up to the collective's n_ranks, in the order of their ranks. */
WeftCollectivePart weft_collective_table_get_part(const WeftModel *model,
                                                  const WeftCollective *collective, guint32 part);

/* Only these of such a part, which is much cheaper. */
static inline WeftLocationId
weft_collective_table_get_location(const WeftModel *model, const WeftCollective *collective,
                                   guint32 part)
{
    return (WeftLocationId)weft_column_get(&model->part_location, collective->first_part + part);
}

static inline WeftSpan
weft_collective_table_get_part_span(const WeftModel *model, const WeftCollective *collective,
                                    guint32 part)
{
    return weft_collective_table_get_span(
        &model->locations[weft_collective_table_get_location(model, collective, part)],
        weft_column_get(&model->part_row, collective->first_part + part));
}

/* What @part sends to the peer at that place of its listed counts; FALSE if that is not known. */
gboolean weft_collective_table_find_share(const WeftModel *model, const WeftCollectivePart *part,
                                          guint32 peer, guint64 *bytes);

/* Appends to @ranges the collectives under way during @span, and returns their number. */
WeftRow weft_collective_table_find(const WeftModel *model, WeftSpan span, GArray *ranges);

/* MPI's name without its prefix, such as "Allreduce". Not translated. */
const char *weft_collective_get_operation_name(const WeftCollective *collective);

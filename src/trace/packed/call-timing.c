#include "config.h"

#include "trace/packed/call-timing.h"

#include "pack/unfolder.h"
#include "trace/catalog.h"
#include "trace/error.h"
#include "trace/packed/opening.h"
#include "trace/tally-table.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MAX_DEPTH = 1 << 16,
};

/* Running sums over the intervals of a location. */
typedef struct {
    double time;
    double mean;
    double least;
    double most;
    double variance;
} Sums;

typedef struct {
    guint row;
    Sums start;
} OpenCall;

typedef struct {
    WeftUnfoldedOutput output;
    const WeftCatalog *catalog;
    GArray *rows;
    WeftIdMap row_of_key;
    GArray *stack;
    guint64 n_too_deep;
    gboolean has_event;
    guint64 time;
    Sums sums;
} Reading;

static guint
find_row(Reading *reading, const WeftUnfolded *enter)
{
    const WeftCatalog *catalog = reading->catalog;
    const WeftEventValue *site =
        weft_catalog_find_attribute(catalog, enter->values, WEFT_ATTRIBUTE_SITE);
    const WeftCallTiming row = {
        weft_catalog_find_region(catalog, enter->event.region),
        site ? weft_global_definitions_find(catalog->definitions, WEFT_DEFINED_CONTEXTS, site->bits)
             : WEFT_NONE};
    const guint64 key = weft_id_pair(row.region, row.site);

    if (weft_id_map_lookup(&reading->row_of_key, key) == WEFT_ID_ABSENT) {
        weft_id_map_insert(&reading->row_of_key, key, reading->rows->len);
        g_array_append_val(reading->rows, row);
    }
    return (guint)weft_id_map_lookup(&reading->row_of_key, key);
}

/* The extremes of several intervals in a row are bounds: they need not have come together. */
static void
tally_since(WeftTally *tally, const Sums *start, const Sums *now)
{
    const WeftStatistic known = {now->mean - start->mean, now->least - start->least,
                                 now->most - start->most,
                                 sqrt(MAX(now->variance - start->variance, 0))};

    weft_tally_add(tally, now->time - start->time, &known);
}

static void
put(WeftUnfoldedOutput *output, const WeftUnfolded *unfolded)
{
    Reading *reading = (Reading *)output;
    const double interval =
        reading->has_event ? (double)MAX((gint64)(unfolded->event.time - reading->time), 0) : 0;
    const WeftStatistic known =
        unfolded->statistic ? *unfolded->statistic : (WeftStatistic){interval, interval, interval};
    const Sums before = reading->sums;
    GArray *stack = reading->stack;

    reading->sums =
        (Sums){before.time + interval, before.mean + known.mean, before.least + known.least,
               before.most + known.most, before.variance + known.deviation * known.deviation};
    if (unfolded->event.kind == WEFT_EVENT_ENTER && stack->len == MAX_DEPTH) {
        reading->n_too_deep++;
    } else if (unfolded->event.kind == WEFT_EVENT_ENTER) {
        const OpenCall call = {find_row(reading, unfolded), reading->sums};

        if (reading->has_event)
            weft_tally_add(&g_array_index(reading->rows, WeftCallTiming, call.row).before, interval,
                           &known);
        g_array_append_val(stack, call);
    } else if (unfolded->event.kind == WEFT_EVENT_LEAVE && reading->n_too_deep > 0) {
        reading->n_too_deep--;
    } else if (unfolded->event.kind == WEFT_EVENT_LEAVE && stack->len > 0) {
        const OpenCall *call = &g_array_index(stack, OpenCall, --stack->len);

        tally_since(&g_array_index(reading->rows, WeftCallTiming, call->row).duration, &call->start,
                    &reading->sums);
    }
    /* Outside any call the sums start anew, and so keep their precision. */
    if (stack->len == 0)
        reading->sums = (Sums){0};
    reading->time = unfolded->event.time;
    reading->has_event = TRUE;
}

GArray *
weft_call_timing_read(const char *path, WeftModel *model, GError **error)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(path, error);
    g_autoptr(WeftGlobalDefinitions) definitions =
        archive ? weft_global_definitions_read(archive, error) : NULL;

    if (!definitions)
        return NULL;
    if (!archive->pack) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("“%s” is not a packed run, so it has no such table; “weft pack” makes one."),
                    path);
        return NULL;
    }

    g_autoptr(WeftCatalog) catalog = weft_catalog_new(archive, definitions, model);
    if (!weft_tally_table_refuse(model, path, error))
        return NULL;

    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(WeftCallTiming));
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(OpenCall));
    Reading reading = {{put}, catalog, rows, .stack = stack};
    gboolean is_whole = TRUE;

    for (gsize i = 0; i < archive->pack->n_locations && is_whole; i++) {
        reading.has_event = FALSE;
        reading.n_too_deep = stack->len = 0;
        is_whole = weft_unfolder_pour(archive->pack, i, &reading.output) ||
                   weft_packed_fail(archive, error);
    }
    weft_id_map_clear(&reading.row_of_key);
    weft_catalog_finish(catalog);
    return is_whole ? g_steal_pointer(&rows) : NULL;
}

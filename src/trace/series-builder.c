#include "config.h"

#include "trace/series-builder.h"

#include <math.h>

typedef struct {
    WeftSeries series;
    guint
        target; /* Two classes may have the same counter. The first to be seen gets the samples. */
    guint n_members;
    double scale;
    GArray *times;
    GArray *values;
} Growing;

static const WeftMetricDefinition *
find_metric(const WeftGlobalDefinitions *definitions, guint64 id)
{
    const guint32 position = weft_global_definitions_find(definitions, WEFT_DEFINED_METRICS, id);

    return position == WEFT_NONE
               ? NULL
               : WEFT_DEFINITION(definitions, WEFT_DEFINED_METRICS, WeftMetricDefinition, position);
}

static WeftSeries
find_owner(const WeftCatalog *catalog, const WeftMetricDefinition *metric, WeftLocationId sampler)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    const WeftModel *model = catalog->model;
    const WeftNodeId node =
        weft_global_definitions_find(definitions, WEFT_DEFINED_NODES, metric->scope);

    if (metric->class == OTF2_UNDEFINED_METRIC)
        return (WeftSeries){.scope = WEFT_SERIES_OF_LOCATION, sampler};
    if (metric->scope_kind == OTF2_SCOPE_SYSTEM_TREE_NODE && node != WEFT_NONE)
        return (WeftSeries){.scope = WEFT_SERIES_OF_NODE, node};
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const guint32 position = weft_global_definitions_find(definitions, WEFT_DEFINED_LOCATIONS,
                                                              model->locations[id].archive_id);

        if (metric->scope_kind == OTF2_SCOPE_LOCATION &&
            model->locations[id].archive_id == metric->scope)
            return (WeftSeries){.scope = WEFT_SERIES_OF_LOCATION, id};
        if (metric->scope_kind == OTF2_SCOPE_LOCATION_GROUP &&
            WEFT_DEFINITION(definitions, WEFT_DEFINED_LOCATIONS, WeftLocationDefinition, position)
                    ->group == metric->scope)
            return (WeftSeries){.scope = WEFT_SERIES_OF_PROCESS, model->locations[id].process};
    }
    return (WeftSeries){.scope = WEFT_SERIES_OF_GROUP, sampler};
}

static void
add_member(WeftSeriesBuilder *builder, WeftSeries series, guint64 id, guint n_members)
{
    const WeftGlobalDefinitions *definitions = builder->catalog->definitions;
    const guint32 position =
        weft_global_definitions_find(definitions, WEFT_DEFINED_METRIC_MEMBERS, id);
    Growing growing = {series,
                       builder->growing->len,
                       n_members,
                       NAN,
                       g_array_new(FALSE, FALSE, sizeof(WeftTicks)),
                       g_array_new(FALSE, FALSE, sizeof(double))};

    growing.series.counter =
        position == WEFT_NONE
            ? WEFT_NONE
            : (WeftCounterId)weft_id_map_lookup(&builder->catalog->counters, position);
    if (position != WEFT_NONE) {
        const WeftMetricMemberDefinition *member = WEFT_DEFINITION(
            definitions, WEFT_DEFINED_METRIC_MEMBERS, WeftMetricMemberDefinition, position);

        growing.scale = pow(member->base == OTF2_BASE_BINARY ? 2 : 10, member->exponent);
    }
    for (guint i = builder->growing->len; i-- > 0;) {
        const WeftSeries *other = &g_array_index(builder->growing, Growing, i).series;

        if (other->counter == growing.series.counter && other->scope == series.scope &&
            other->owner == series.owner)
            growing.target = i;
    }
    g_array_append_val(builder->growing, growing);
}

/* WEFT_NONE for one that is not defined. */
static guint64
add_metric(WeftSeriesBuilder *builder, WeftLocationId location, guint64 id)
{
    const WeftGlobalDefinitions *definitions = builder->catalog->definitions;
    const WeftMetricDefinition *metric = find_metric(definitions, id);
    const WeftMetricDefinition *class = metric && metric->class != OTF2_UNDEFINED_METRIC
                                            ? find_metric(definitions, metric->class)
                                            : metric;

    if (!class || class->members.length == 0)
        return WEFT_NONE;
    builder->growing =
        builder->growing ? builder->growing : g_array_new(FALSE, FALSE, sizeof(Growing));

    const WeftSeries series = find_owner(builder->catalog, metric, location);
    for (guint i = 0; i < class->members.length; i++)
        add_member(builder, series, weft_global_definitions_get_id(definitions, class->members, i),
                   class->members.length);
    return builder->growing->len - class->members.length;
}

static double
read_number(const WeftEventValue *value)
{
    double number;

    memcpy(&number, &value->bits, sizeof number);
    return value->type == OTF2_TYPE_DOUBLE  ? number
           : value->type == OTF2_TYPE_INT64 ? (double)(gint64)value->bits
                                            : (double)value->bits;
}

void
weft_series_builder_take(WeftSeriesBuilder *builder, WeftLocationId location,
                         const WeftEvent *event, WeftEventValues values, WeftTicks time)
{
    guint64 first = weft_id_map_lookup(&builder->firsts, event->field[0]);
    guint position = 0;

    if (first == WEFT_ID_ABSENT)
        weft_id_map_insert(&builder->firsts, event->field[0],
                           first = add_metric(builder, location, event->field[0]));
    for (const WeftEventValue *value = values.first; value < values.end && first != WEFT_NONE;
         value++) {
        if (value->attribute != OTF2_UNDEFINED_ATTRIBUTE ||
            position == g_array_index(builder->growing, Growing, first).n_members)
            continue;

        const Growing *member = &g_array_index(builder->growing, Growing, first + position++);
        const double number = read_number(value) * member->scale;
        if (isfinite(number)) {
            g_array_append_val(g_array_index(builder->growing, Growing, member->target).times,
                               time);
            g_array_append_val(g_array_index(builder->growing, Growing, member->target).values,
                               number);
        }
    }
}

void
weft_series_sum_up(WeftSeries *series, WeftCounterMode mode, WeftStore *store)
{
    series->sums = weft_store_new_rows(store, double, series->length);
    for (WeftRow i = 1; i < series->length; i++) {
        const double before = series->values[i - 1];
        const double value = series->values[i];
        const double ticks = (double)(series->times[i] - series->times[i - 1]);
        const double gains[] = {[WEFT_COUNTER_TOTAL] = value - before,
                                value,
                                before,
                                value,
                                value * ticks,
                                before * ticks};

        series->sums[i] = series->sums[i - 1] + gains[mode];
    }
}

void
weft_series_builder_finish(WeftSeriesBuilder *builder, WeftLocation *location, WeftStore *store)
{
    g_autoptr(GArray) growing = g_steal_pointer(&builder->growing);

    weft_id_map_clear(&builder->firsts);
    location->series = growing ? weft_store_new_rows(store, WeftSeries, growing->len) : NULL;
    for (guint i = 0; growing && i < growing->len; i++) {
        WeftSeries series = g_array_index(growing, Growing, i).series;
        g_autoptr(GArray) times = g_array_index(growing, Growing, i).times;
        g_autoptr(GArray) values = g_array_index(growing, Growing, i).values;

        if (times->len == 0)
            continue;
        series.length = times->len;
        series.times = weft_store_copy_array(store, WeftTicks, times);
        series.values = weft_store_copy_array(store, double, values);
        weft_series_sum_up(&series, builder->catalog->model->counters[series.counter].mode, store);
        location->series[location->n_series++] = series;
    }
}

/* `weft dump` */
#include "config.h"

#include "analysis/csv.h"
#include "analysis/message-order.h"
#include "analysis/profile.h"
#include "cli/dump-timing.h"
#include "cli/subcommands.h"
#include "cli/summary.h"
#include "command/excerpt-options.h"
#include "command/loading.h"
#include "trace/collective-table.h"
#include "trace/message-table.h"

#include <glib/gi18n.h>
#include <stdlib.h>

enum {
    TIME_DECIMALS = 9,
    /* Sums of short calls need more. */
    TOTAL_DECIMALS = 12,
};

/* A row of a table, to be put in order of time. */
typedef struct {
    WeftTicks time;
    WeftRow row;
} TimedRow;

static int
compare_timed_rows(const void *left, const void *right)
{
    const TimedRow *a = left;
    const TimedRow *b = right;

    return a->time != b->time ? WEFT_COMPARE(a->time, b->time) : WEFT_COMPARE(a->row, b->row);
}

static void
add_span(WeftCsv *csv, const WeftModel *model, WeftTicks start, WeftTicks end)
{
    weft_csv_add_seconds(csv, weft_model_to_seconds(model, start), TIME_DECIMALS);
    weft_csv_add_seconds(csv, weft_model_to_seconds(model, end), TIME_DECIMALS);
}

static void
dump_messages(const WeftModel *model, WeftCsv *csv)
{
    g_autoptr(WeftMessageOrder) order = weft_message_order_new(model);
    g_autofree WeftProcessId *processes = g_new(WeftProcessId, model->n_locations + 1);

    /* A list of their own stays in the processor's cache. */
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        processes[id] = model->locations[id].process;
    for (WeftMessage message; weft_message_order_next(order, &message);) {
        weft_csv_add_count(csv, processes[message.sender]);
        weft_csv_add_count(csv, processes[message.receiver]);
        weft_csv_add_text(csv, weft_model_get_communicator_name(model, message.communicator));
        weft_csv_add_count(csv, message.tag);
        weft_csv_add_count(csv, message.bytes);
        add_span(csv, model, message.sent, message.received);
        weft_csv_add_count(csv, model->communicators[message.communicator].archive_id);
        if (!weft_csv_end_row(csv))
            return;
    }
}

static void
add_site(WeftCsv *csv, const WeftModel *model, WeftSiteId id)
{
    const WeftSite *site = id < model->n_sites ? &model->sites[id] : NULL;

    weft_csv_add_text(csv, site ? weft_model_get_name(model, site->function) : "");
    weft_csv_add_text(csv, site ? weft_model_get_name(model, site->file) : "");
    if (site && site->line > 0)
        weft_csv_add_count(csv, site->line);
    else
        weft_csv_add_empty(csv);
}

static gboolean
dump_calls_of(const WeftModel *model, const WeftLocation *location, WeftCsv *csv)
{
    const WeftCallTable *table = &location->calls;
    g_autofree WeftRow *n_entered =
        g_new0(WeftRow, (gsize)weft_call_table_get_max_depth(table) + 1);

    for (WeftRow step = 1; step < table->time.length; step++) {
        guint32 depth = weft_call_table_get_step_path(table, step)->depth;

        if (depth <= weft_call_table_get_step_path(table, step - 1)->depth)
            continue;

        WeftCall call = weft_call_table_get_call(
            table, weft_call_table_get_lane(table, depth).first + n_entered[depth]++);
        weft_csv_add_count(csv, location->process);
        weft_csv_add_count(csv, location->thread);
        weft_csv_add_count(csv, depth - 1);
        weft_csv_add_text(csv, weft_model_get_region_name(model, call.region));
        weft_csv_add_seconds(csv, weft_model_to_seconds(model, call.span.start), TIME_DECIMALS);
        if (call.is_open)
            weft_csv_add_empty(csv);
        else
            weft_csv_add_seconds(csv, weft_model_to_seconds(model, call.span.end), TIME_DECIMALS);
        weft_csv_add_count(csv, weft_call_table_count_repeats(table, &call));
        add_site(csv, model, call.site);
        if (!weft_csv_end_row(csv))
            return FALSE;
    }
    return TRUE;
}

static void
dump_calls(const WeftModel *model, WeftCsv *csv)
{
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (!dump_calls_of(model, &model->locations[id], csv))
            return;
    }
}

static void
dump_regions(const WeftModel *model, WeftCsv *csv)
{
    g_autoptr(GArray) profile = weft_profile_list_regions(model);
    g_autoptr(GArray) counters = weft_profile_list_counters(model, profile);

    weft_csv_begin_header(csv,
                          model->has_only_totals
                              ? "region,calls,inclusive_s,exclusive_s,category,events,trace_bytes"
                              : "region,calls,inclusive_s,exclusive_s,category");
    weft_profile_write_counts(model, counters, NULL, csv);
    weft_csv_end_row(csv);
    for (guint i = 0; i < profile->len; i++) {
        const WeftProfileRow *row = &g_array_index(profile, WeftProfileRow, i);

        weft_csv_add_text(csv, weft_model_get_region_name(model, row->region));
        weft_csv_add_count(csv, row->calls);
        weft_csv_add_seconds(csv, row->inclusive.total, TOTAL_DECIMALS);
        weft_csv_add_seconds(csv, row->exclusive.total, TOTAL_DECIMALS);
        weft_csv_add_text(csv, weft_category_get_key(model->regions[row->region].category));
        if (model->has_only_totals) {
            weft_csv_add_count(csv, row->events);
            weft_csv_add_count(csv, row->trace_bytes);
        }
        weft_profile_write_counts(model, counters, row, csv);
        weft_csv_end_row(csv);
    }
}

static void
dump_collectives(const WeftModel *model, WeftCsv *csv)
{
    g_autofree TimedRow *order = g_new(TimedRow, model->n_collectives + 1);

    for (WeftRow row = 0; row < model->n_collectives; row++)
        order[row] = (TimedRow){model->collectives[row].span.start, row};
    qsort(order, model->n_collectives, sizeof *order, compare_timed_rows);

    for (WeftRow i = 0; i < model->n_collectives; i++) {
        const WeftCollective *collective = &model->collectives[order[i].row];

        if (collective->is_unfinished)
            continue;

        weft_csv_add_text(csv, weft_collective_get_operation_name(collective));
        weft_csv_add_text(csv, weft_model_get_communicator_name(model, collective->communicator));
        if (collective->root == WEFT_NONE)
            weft_csv_add_empty(csv);
        else
            weft_csv_add_count(csv, collective->root);
        weft_csv_add_count(csv, collective->n_ranks);
        weft_csv_add_count(csv, collective->bytes);
        add_span(csv, model, collective->span.start, collective->span.end);
        weft_csv_add_count(csv, model->communicators[collective->communicator].archive_id);
        if (!weft_csv_end_row(csv))
            return;
    }
}

static void
dump_access(const WeftModel *model, const WeftLocation *location, const WeftAccess *access,
            WeftCsv *csv)
{
    weft_csv_add_count(csv, location->process);
    weft_csv_add_text(csv, weft_model_get_name(model, model->open_files[access->file].name));
    weft_csv_add_text(csv, access->is_write ? "write" : "read");
    if (access->offset == WEFT_NO_OFFSET)
        weft_csv_add_empty(csv);
    else
        weft_csv_add_count(csv, access->offset);
    weft_csv_add_count(csv, access->bytes);
    weft_csv_add_seconds(csv,
                         weft_model_to_seconds(model, location->calls.span.start + access->start),
                         TIME_DECIMALS);
    if (access->end < 0)
        weft_csv_add_empty(csv);
    else
        weft_csv_add_seconds(csv,
                             weft_model_to_seconds(model, location->calls.span.start + access->end),
                             TIME_DECIMALS);
    weft_csv_add_count(csv, access->is_collective);
    weft_csv_end_row(csv);
}

static void
dump_io(const WeftModel *model, WeftCsv *csv)
{
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftRow row = 0; row < location->n_accesses; row++)
            dump_access(model, location, &location->accesses[row], csv);
    }
}

static void
dump_transfers(const WeftModel *model, WeftCsv *csv)
{
    static const char *const operations[] = {
        [WEFT_PUT] = "put", [WEFT_GET] = "get", [WEFT_ATOMIC] = "atomic"};
    WeftMessage transfer;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (WeftRow row = 0; row < model->locations[id].ends[WEFT_TRANSFERS].posted.length;
             row++) {
            if (!weft_message_table_get(model, (WeftMessageEnd){id, WEFT_TRANSFERS, row},
                                        &transfer))
                continue;
            weft_csv_add_count(csv, model->locations[id].process);
            weft_csv_add_count(
                csv,
                model->locations[transfer.tag == WEFT_GET ? transfer.sender : transfer.receiver]
                    .process);
            weft_csv_add_text(csv, operations[transfer.tag]);
            weft_csv_add_text(csv, weft_model_get_communicator_name(model, transfer.communicator));
            weft_csv_add_count(csv, transfer.bytes);
            add_span(csv, model, transfer.sent, transfer.received);
            weft_csv_end_row(csv);
        }
    }
}

static void
dump_markers(const WeftModel *model, WeftCsv *csv)
{
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (const WeftMarker *marker = location->markers;
             marker < location->markers + location->n_markers; marker++) {
            weft_csv_add_count(csv, location->process);
            weft_csv_add_count(csv, location->thread);
            weft_csv_add_text(csv, weft_model_get_name(model, marker->name));
            weft_csv_add_seconds(
                csv, weft_model_to_seconds(model, location->calls.span.start + marker->time),
                TIME_DECIMALS);
            weft_csv_end_row(csv);
        }
    }
}

static gboolean
dump_series(const WeftModel *model, const WeftLocation *sampler, const WeftSeries *series,
            WeftCsv *csv)
{
    static const char *const modes[] = {"total", "since-last",       "until-next",
                                        "level", "level-since-last", "level-until-next"};
    const WeftCounter *counter = &model->counters[series->counter];

    for (WeftRow row = 0; row < series->length; row++) {
        weft_csv_add_text(csv, weft_model_get_name(model, counter->name));
        weft_samples_write_owner(model, series, csv);
        weft_csv_add_seconds(
            csv, weft_model_to_seconds(model, sampler->calls.span.start + series->times[row]),
            TIME_DECIMALS);
        weft_csv_add_number(csv, series->values[row]);
        weft_csv_add_text(csv, weft_model_get_name(model, counter->unit));
        weft_csv_add_text(csv, modes[counter->mode]);
        if (!weft_csv_end_row(csv))
            return FALSE;
    }
    return TRUE;
}

static void
dump_counters(const WeftModel *model, WeftCsv *csv)
{
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (guint32 i = 0; i < location->n_series; i++) {
            if (!dump_series(model, location, &location->series[i], csv))
                return;
        }
    }
}

typedef struct {
    const char *name;
    const char *header;                                 /* NULL if it depends on the trace. */
    void (*dump)(const WeftModel *model, WeftCsv *csv); /* NULL if it needs no model. */
} Table;

static const Table tables[] = {
    {"messages", "source,destination,communicator,tag,bytes,send_s,receive_s,communicator_id",
     dump_messages},
    {"calls", "rank,thread,depth,region,start_s,end_s,count,function,file,line", dump_calls},
    {"regions", NULL, dump_regions},
    {"collectives", "operation,communicator,root,ranks,bytes,start_s,end_s,communicator_id",
     dump_collectives},
    {"io", "rank,file,operation,offset,bytes,start_s,end_s,collective", dump_io},
    {"transfers", "origin,target,operation,communicator,bytes,start_s,end_s", dump_transfers},
    {"markers", "rank,thread,name,time_s", dump_markers},
    {"counters", "counter,scope,rank,thread,node,time_s,value,unit,mode", dump_counters},
    {"timing"},
};

static const Table *
find_table(const char *name)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (g_strcmp0(tables[i].name, name) == 0)
            return &tables[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", tables[i].name);
    }
    if (name)
        weft_command_fail_usage(_("There is no table “%s”; the tables are: %s."), name, names->str);
    else
        weft_command_fail_usage(_("Choose a table with --table: %s."), names->str);
    return NULL;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *name = NULL;
    gboolean fixes_clocks = FALSE;
    g_auto(WeftExcerptOptions) part = {0};
    const GOptionEntry options[] = {
        {"table", 0, 0, G_OPTION_ARG_STRING, &name,
         N_("messages, calls, regions, collectives, io, transfers, markers, counters or timing"),
         N_("NAME")},
        WEFT_EXCERPT_ENTRIES(&part),
        weft_command_get_clock_option(&fixes_clocks),
        {0},
    };
    g_autofree char *path = weft_command_parse_path(command, arguments, options);
    const Table *table = path ? find_table(name) : NULL;
    g_autoptr(GError) error = NULL;
    WeftExcerpt excerpt;

    if (!table)
        return WEFT_EXIT_USAGE;
    if (!weft_excerpt_options_parse(&part, &excerpt, &error))
        return weft_command_fail_usage("%s", error->message);
    if (!table->dump && !weft_excerpt_is_whole(&excerpt))
        return weft_command_fail_usage(_("The table “timing” is always of the whole run."));
    if (!table->dump)
        return weft_dump_timing(path);

    g_autoptr(WeftModel) model = weft_command_load(path, fixes_clocks, &excerpt);
    if (!model || (table->dump != dump_regions && weft_summary_refuse(model, path)))
        return WEFT_EXIT_FAILURE;

    g_auto(WeftCsv) csv = weft_csv_begin(stdout);
    if (table->header)
        weft_csv_add_header(&csv, table->header);
    table->dump(model, &csv);
    return WEFT_EXIT_SUCCESS;
}

const WeftCommand weft_dump_command = {
    .name = "dump",
    .operands = N_("TRACE --table NAME"),
    .summary = N_("Print a table of a trace as CSV"),
    .example = "weft dump weft-trace --table messages",
    .run = run,
    .reads_traces = TRUE,
};

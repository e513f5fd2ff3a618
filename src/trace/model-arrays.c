#include "config.h"

#include "trace/model-arrays.h"

#define ROWS(pointer, count) ((WeftArray){&(pointer), sizeof *(pointer) * (count)})

static inline WeftArray
of_column(WeftColumn *column)
{
    return (WeftArray){&column->bytes, weft_column_get_size(column)};
}

static inline WeftArray
of_index(WeftSpanIndex *index)
{
    return ROWS(index->nodes, index->n_rows ? weft_span_index_count_nodes(index) : 0);
}

#define ADD(...)                                                                                   \
    G_STMT_START                                                                                   \
    {                                                                                              \
        const WeftArray added[] = {__VA_ARGS__};                                                   \
        g_assert(count + G_N_ELEMENTS(added) <= WEFT_MOST_ARRAYS);                                 \
        memcpy(arrays + count, added, sizeof added);                                               \
        count += G_N_ELEMENTS(added);                                                              \
    }                                                                                              \
    G_STMT_END

guint
weft_model_list_arrays(WeftModel *model, WeftArray *arrays)
{
    guint count = 0;

    ADD(ROWS(model->names, model->names_size), ROWS(model->nodes, model->n_nodes),
        ROWS(model->processes, model->n_processes), ROWS(model->regions, model->n_regions),
        ROWS(model->communicators, model->n_communicators), ROWS(model->members, model->n_members),
        ROWS(model->topologies, model->n_topologies), ROWS(model->dimensions, model->n_dimensions),
        ROWS(model->edges, model->n_edges), ROWS(model->sites, model->n_sites),
        ROWS(model->open_files, model->n_open_files), ROWS(model->counters, model->n_counters),
        ROWS(model->frames, model->n_frames), ROWS(model->facts, model->n_facts));
    ADD(ROWS(model->collectives, model->n_collectives), of_column(&model->part_location),
        of_column(&model->part_row), of_index(&model->collective_index));
    ADD(ROWS(model->teams, model->n_teams), ROWS(model->team_members, model->n_team_members),
        ROWS(model->links, model->n_links));
    return count;
}

guint
weft_location_list_arrays(WeftLocation *location, WeftArray *arrays)
{
    WeftCallTable *calls = &location->calls;
    WeftCollectiveParts *parts = &location->parts;
    guint count = 0;

    ADD(ROWS(calls->paths, calls->n_paths),
        ROWS(calls->path_ticks, calls->n_slots ? calls->n_paths : 0), of_column(&calls->time),
        of_column(&calls->path), of_column(&calls->poll_step), of_column(&calls->poll_count),
        of_column(&calls->enter), of_column(&calls->leave), of_column(&calls->lane_end),
        of_column(&calls->step_summary.time), of_column(&calls->step_summary.totals),
        of_column(&calls->call_summary.time), of_column(&calls->call_summary.totals));
    for (WeftMessageEnds *ends = location->ends; ends < location->ends + WEFT_N_END_TABLES; ends++)
        ADD(ROWS(ends->channels, ends->n_channels), of_column(&ends->posted),
            of_column(&ends->pending), of_column(&ends->channel), of_column(&ends->tag),
            of_column(&ends->bytes), of_column(&ends->skipped), of_column(&ends->partner),
            of_column(&ends->partner_thread), of_column(&ends->traits),
            ROWS(ends->wishes, ends->n_wishes), of_index(&ends->index), of_index(&ends->requests));
    ADD(of_column(&parts->start), of_column(&parts->duration), of_column(&parts->communicator),
        of_column(&parts->operation), of_column(&parts->root), of_column(&parts->sent),
        of_column(&parts->received), of_column(&parts->skipped), of_column(&parts->collective),
        of_column(&parts->share_part), of_column(&parts->share_end),
        of_column(&parts->share_bytes));
    ADD(ROWS(location->accesses, location->n_accesses),
        ROWS(location->markers, location->n_markers), ROWS(location->views, location->n_views),
        ROWS(location->statements, location->n_statements),
        ROWS(location->thread_events, location->n_thread_events),
        ROWS(location->stacks, location->n_stacks));
    return count;
}

guint
weft_series_list_arrays(WeftSeries *series, WeftArray *arrays)
{
    guint count = 0;

    ADD(ROWS(series->times, series->length), ROWS(series->values, series->length),
        ROWS(series->sums, series->length));
    return count;
}

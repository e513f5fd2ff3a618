#include "config.h"

#include "cli/patterns-json.h"

#include "layout/patterns/words.h"

static void
add_flag(JsonBuilder *json, const char *key, gboolean flag)
{
    json_builder_add_boolean_value(json_builder_set_member_name(json, key), flag);
}

static void
add_ranks(JsonBuilder *json, const char *key, const WeftPattern *pattern)
{
    weft_json_begin_list(json, key);
    for (guint32 i = 0; i < pattern->parts->len; i++)
        json_builder_add_int_value(json, weft_pattern_get_part(pattern, i)->rank);
    json_builder_end_array(json);
}

static void
add_grid(JsonBuilder *json, const WeftPattern *pattern)
{
    const WeftGrid *grid = &pattern->grid;

    weft_json_begin_list(json, "dims");
    for (guint i = 0; i < grid->n_dimensions; i++)
        json_builder_add_int_value(json, grid->dimensions[i].size);
    weft_json_begin_list(json_builder_end_array(json), "periods");
    for (guint i = 0; i < grid->n_dimensions; i++)
        json_builder_add_boolean_value(json, grid->dimensions[i].is_periodic);
    add_flag(json_builder_end_array(json), "diagonals", grid->has_diagonals);
    if (pattern->basis != WEFT_BASIS_PROGRAM)
        return;
    weft_json_begin_list(json, "extents");
    for (guint i = 0; i < grid->n_dimensions; i++)
        json_builder_add_int_value(json, grid->extents[i]);
    weft_json_add_count(json_builder_end_array(json), "halo_width",
                        (guint64)MAX(grid->halo_width, 0));
}

static void
add_farm(JsonBuilder *json, const WeftPattern *pattern)
{
    weft_json_add_count(json, "source", pattern->farm.source);
    weft_json_add_count(json, "sink", pattern->farm.sink);
    add_ranks(json, "workers", pattern);
    weft_json_add_count(json, "tasks", pattern->farm.n_tasks);
    weft_json_add_text(json, "dispatch", pattern->farm.is_in_turn ? "in-turn" : "on-demand");
    weft_json_add_number(json, "source_busy", pattern->farm.source_use);
}

static void
add_file(JsonBuilder *json, const WeftPattern *pattern)
{
    const WeftFileUse *use = &pattern->use;

    weft_json_add_text(json, use->rounds ? "layout" : "mode",
                       use->rounds ? weft_array_layout_get_key(use->layout)
                                   : weft_stream_mode_get_key(use->mode));
    weft_json_add_text(json, "file", use->file->name);
    weft_json_add_text(json, "operation", use->is_write ? "write" : "read");
    weft_json_add_count(json, "accesses", pattern->count);
}

static void
add_pattern(JsonBuilder *json, const WeftModel *model, const WeftPattern *pattern)
{
    g_autofree char *title = weft_pattern_dup_title(pattern);
    g_autofree char *evidence = weft_pattern_dup_evidence(model, pattern);

    weft_json_add_text(json_builder_begin_object(json), "kind",
                       weft_pattern_kind_get_key(pattern->kind));
    if (pattern->kind == WEFT_PATTERN_GRID)
        add_grid(json, pattern);
    if (pattern->kind == WEFT_PATTERN_FARM)
        add_farm(json, pattern);
    if (weft_pattern_is_of_neighbours(pattern)) {
        weft_json_add_count(json, "edges", pattern->borders->len / 2);
        weft_json_add_count(json, "exchanges", pattern->n_exchanges);
    }
    if (weft_pattern_is_of_file(pattern))
        add_file(json, pattern);
    else
        weft_json_add_count(json, "messages", pattern->count);
    weft_json_add_count(json, "bytes", (guint64)MIN(pattern->bytes, (double)G_MAXINT64 / 2));
    weft_json_add_number(json, "share", pattern->share);
    weft_json_add_number(json, "byte_share", pattern->byte_share);
    weft_json_add_text(json, "title", title);
    weft_json_add_text(json, "evidence", evidence);
    weft_json_add_text(json, "name", pattern->name ? pattern->name : "");
    add_flag(json, "declared", pattern->basis != WEFT_BASIS_TRAFFIC);
    weft_json_add_text(json, "communicator",
                       pattern->communicator == WEFT_NONE
                           ? ""
                           : weft_model_get_communicator_name(model, pattern->communicator));
    weft_json_add_number(json, "start_s", weft_model_to_seconds(model, pattern->span.start));
    weft_json_add_number(json, "end_s", weft_model_to_seconds(model, pattern->span.end));
    add_ranks(json, "ranks", pattern);
    json_builder_end_object(json);
}

void
weft_json_add_patterns(JsonBuilder *json, const WeftModel *model, const WeftPatterns *patterns)
{
    weft_json_begin_list(json, "patterns");
    for (guint i = 0; i < patterns->list->len; i++)
        add_pattern(json, model, weft_patterns_get(patterns, i));
    json_builder_end_array(json);
}

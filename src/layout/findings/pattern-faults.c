/* The findings that a pattern explains better than the waits alone. */
#include "config.h"

#include "layout/findings/writer.h"

#include "layout/findings/phrases.h"
#include "layout/patterns/words.h"
#include "layout/units.h"

#include <glib/gi18n.h>

#define HEAVY_LOAD 1.1

enum {
    LEAST_SMALL_ACCESSES = 16, /* a rank */
    SMALL_ACCESS = 64 * 1024,
};

static WeftInstance
find_instance(const WeftModel *model, WeftLocationId location, WeftTicks time)
{
    WeftInstance instance = {location};

    return weft_call_table_find_step(&model->locations[location].calls, time, &instance.step)
               ? instance
               : WEFT_NO_INSTANCE;
}

static WeftInstance
find_at_rank(const WeftModel *model, WeftRank rank, WeftSpan span)
{
    return model->processes[rank].n_locations > 0
               ? find_instance(model, model->processes[rank].first_location,
                               span.start + (span.end - span.start) / 2)
               : WEFT_NO_INSTANCE;
}

/* Whether it blames the work of @rank in @span. */
static gboolean
blames(const WeftModel *model, const WeftFinding *finding, WeftRank rank, WeftSpan span)
{
    return finding->kind >= WEFT_FINDING_IMBALANCE &&
           finding->kind <= WEFT_FINDING_SCATTERED_WAITS && finding->cause.location != WEFT_NONE &&
           model->locations[finding->cause.location].process == rank &&
           weft_span_overlaps(weft_instance_get_span(model, finding->cause), span);
}

/* The same time is not told twice. */
static void
add_in_place_of_blame(const WeftWriter *writer, WeftFinding finding, WeftRank rank, WeftSpan span)
{
    if (finding.instance.location == WEFT_NONE) {
        g_free(finding.text);
        return;
    }
    for (guint i = writer->findings->len; i-- > 0;) {
        const WeftFinding *other = &g_array_index(writer->findings, WeftFinding, i);

        if (rank != WEFT_NONE ? blames(writer->model, other, rank, span)
                              : other->kind == WEFT_FINDING_IO && 2 * finding.cost >= other->cost)
            g_array_remove_index(writer->findings, i);
    }
    weft_writer_add(writer, finding);
}

/* The longest time between two tasks of a worker. */
static WeftInstance
find_longest_pause(const WeftModel *model, const WeftPattern *pattern)
{
    WeftSpan longest = {pattern->span.start, pattern->span.start};
    WeftRank rank = weft_pattern_get_part(pattern, 0)->rank;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);

        for (guint j = 1; j < part->tasks->len; j++) {
            const WeftSpan pause = {weft_part_get_task(part, j - 1)->work.end,
                                    weft_part_get_task(part, j)->work.start};

            if (pause.end - pause.start > longest.end - longest.start) {
                longest = pause;
                rank = part->rank;
            }
        }
    }
    return find_at_rank(model, rank, longest);
}

static void
add_saturation(const WeftWriter *writer, const WeftPattern *pattern, guint number)
{
    const WeftFarm *farm = &pattern->farm;
    const WeftSpan serving = {pattern->span.start, farm->drained};
    g_autofree char *who = weft_model_dup_process_label(writer->model, farm->source);
    g_autofree char *share = weft_phrases_dup_share(farm->source_use);
    g_autofree char *cost = weft_writer_dup_cost(writer, farm->idle_between, FALSE);

    add_in_place_of_blame(
        writer,
        (WeftFinding){WEFT_FINDING_SATURATED_SOURCE, farm->idle_between,
                      find_longest_pause(writer->model, pattern),
                      find_at_rank(writer->model, farm->source, serving),
                      g_strdup_printf(_("The source is busy %s of the time; more workers will not "
                                        "help. They already wait %s for %s to give them tasks."),
                                      share, cost, who),
                      .pattern = number},
        farm->source, serving);
}

static const WeftTask *
find_longest_task(const WeftPart *worker)
{
    const WeftTask *longest = weft_part_get_task(worker, 0);

    for (const WeftTask *task = longest; task <= weft_part_get_task(worker, worker->tasks->len - 1);
         task++)
        longest = task->work.end - task->work.start > longest->work.end - longest->work.start
                      ? task
                      : longest;
    return longest;
}

static void
add_stragglers(const WeftWriter *writer, const WeftPattern *pattern, guint number)
{
    const WeftModel *model = writer->model;
    const WeftPart *last = weft_pattern_get_part(pattern, pattern->farm.last_worker);
    const WeftTask *task = find_longest_task(last);
    const WeftInstance instance = find_at_rank(model, last->rank, task->work);
    g_autofree char *who = weft_model_dup_process_label(model, last->rank);
    g_autofree char *cost = weft_writer_dup_cost(writer, pattern->farm.idle_after, FALSE);
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, task->id);
    g_autofree char *length =
        weft_phrases_dup_ticks(model, (double)(task->work.end - task->work.start));
    double mean;

    weft_pattern_find_heaviest(pattern, &mean);

    g_autofree char *usual =
        weft_phrases_dup_ticks(model, mean * pattern->parts->len / (double)pattern->farm.n_tasks);
    add_in_place_of_blame(
        writer,
        (WeftFinding){
            WEFT_FINDING_STRAGGLERS, pattern->farm.idle_after, instance, instance,
            g_strdup_printf(_("Workers idle %s once the queue is empty. The last to finish is %s, "
                              "whose task %s takes %s against a mean of %s."),
                            cost, who, id, length, usual),
            pattern->farm.is_in_turn ? _("Hand out tasks on demand, and the longest first.") : NULL,
            number},
        last->rank, (WeftSpan){pattern->farm.drained, pattern->span.end});
}

/* A source or a sink is meant to wait for its workers. */
static void
drop_serving(const WeftWriter *writer, const WeftPattern *pattern)
{
    for (guint i = writer->findings->len; i-- > 0;) {
        const WeftFinding *finding = &g_array_index(writer->findings, WeftFinding, i);
        const WeftRank waiter = finding->instance.location != WEFT_NONE
                                    ? writer->model->locations[finding->instance.location].process
                                    : WEFT_NONE;
        gboolean is_serving = FALSE;

        for (guint32 j = 0; j < pattern->parts->len &&
                            (waiter == pattern->farm.source || waiter == pattern->farm.sink);
             j++)
            is_serving |= blames(writer->model, finding, weft_pattern_get_part(pattern, j)->rank,
                                 pattern->span);
        if (is_serving)
            g_array_remove_index(writer->findings, i);
    }
}

static void
add_farm_faults(const WeftWriter *writer, const WeftPattern *pattern, guint number)
{
    const WeftFarm *farm = &pattern->farm;

    drop_serving(writer, pattern);
    if (weft_farm_is_saturated(pattern) && weft_writer_cares(writer, farm->idle_between))
        add_saturation(writer, pattern, number);
    if (weft_writer_cares(writer, farm->idle_after) && weft_farm_has_stragglers(pattern))
        add_stragglers(writer, pattern, number);
}

/* The waits have found uneven work already. This says where in the pattern it lies. */
static void
add_to_imbalance(const WeftWriter *writer, const WeftPattern *pattern, guint number)
{
    double mean;
    const guint32 heaviest = weft_pattern_find_heaviest(pattern, &mean);
    const WeftPart *part = weft_pattern_get_part(pattern, heaviest);

    for (guint i = 0; i < writer->findings->len && (double)part->load > HEAVY_LOAD * mean; i++) {
        WeftFinding *finding = &g_array_index(writer->findings, WeftFinding, i);

        if (finding->pattern > 0 || !blames(writer->model, finding, part->rank, pattern->span))
            continue;

        g_autofree char *who = weft_pattern_dup_part_label(writer->model, pattern, heaviest);
        GString *text = g_string_new(finding->text);
        weft_phrases_append(text,
                            pattern->kind == WEFT_PATTERN_GRID
                                ? _("In the grid, the block of %s has %.1f times the mean work.")
                                : _("In the mesh, the part of %s has %.1f times the mean work."),
                            who, (double)part->load / mean);
        g_free(finding->text);
        finding->text = g_string_free(text, FALSE);
        finding->pattern = number;
        return;
    }
}

static void
add_file_faults(const WeftWriter *writer, const WeftPattern *pattern, guint number)
{
    const WeftModel *model = writer->model;
    const gboolean takes_turns =
        pattern->use.mode == WEFT_STREAM_ORDERED || pattern->use.mode == WEFT_STREAM_SHARED;
    const gboolean is_in_pieces =
        pattern->use.rounds && pattern->use.n_collective == 0 &&
        pattern->count >=
            (guint64)LEAST_SMALL_ACCESSES * pattern->parts->len * pattern->use.rounds->len &&
        pattern->bytes < SMALL_ACCESS * (double)pattern->count;
    const WeftPart *holder = weft_pattern_get_part(pattern, 0);
    const WeftVisit *worst = NULL;
    double cost = 0;

    for (guint32 i = 0; i < pattern->parts->len && (takes_turns || is_in_pieces); i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);

        cost += (double)part->load;
        holder = part->held > holder->held ? part : holder;
        for (guint j = 0; j < part->visits->len; j++) {
            const WeftVisit *visit = weft_part_get_visit(part, j);

            worst =
                !worst || visit->span.end - visit->span.start > worst->span.end - worst->span.start
                    ? visit
                    : worst;
        }
    }
    if (!worst || !weft_writer_cares(writer, cost))
        return;

    g_autofree char *amount = weft_writer_dup_cost(writer, cost, FALSE);
    g_autofree char *count = weft_units_dup_count(pattern->count);
    g_autofree char *size = weft_units_dup_total_bytes(pattern->bytes / (double)pattern->count);
    g_autofree char *who = weft_model_dup_process_label(model, holder->rank);
    g_autofree char *held = weft_phrases_dup_ticks(model, (double)holder->held);
    GString *text = g_string_new(NULL);
    weft_phrases_append(
        text,
        takes_turns
            ? _("Ranks spend %s at the shared pointer of %s, in %s accesses of about %s.")
            : _("Ranks spend %s on an array in %s, in %s independent accesses of about %s."),
        amount, weft_phrases_shorten_path(pattern->use.file->name), count, size);
    if (holder->held > 0)
        weft_phrases_append(text, _("They wait longest for %s: %s."), who, held);
    add_in_place_of_blame(
        writer,
        (WeftFinding){takes_turns ? WEFT_FINDING_FILE_TURNS : WEFT_FINDING_SMALL_PIECES, cost,
                      find_instance(model, worst->location,
                                    worst->span.start + (worst->span.end - worst->span.start) / 2),
                      WEFT_NO_INSTANCE, g_string_free(text, FALSE), .pattern = number},
        WEFT_NONE, pattern->span);
}

static void
add_overlaps(const WeftWriter *writer)
{
    const WeftFileMap *map = &writer->diagnosis->files;
    const WeftFile *file = NULL;
    const WeftVisit *first = NULL;
    guint64 n_overlapping = 0;

    for (guint i = 0; i < map->files->len; i++) {
        for (guint j = 0; j < weft_file_map_get_file(map, i)->visits->len; j++) {
            const WeftVisit *visit = weft_file_get_visit(weft_file_map_get_file(map, i), j);

            if (visit->rival != WEFT_NONE && n_overlapping++ == 0) {
                file = weft_file_map_get_file(map, i);
                first = visit;
            }
        }
    }
    if (!first)
        return;

    g_autofree char *count = weft_units_dup_count(n_overlapping);
    g_autofree char *one = weft_model_dup_process_label(writer->model, first->rank);
    g_autofree char *other = weft_model_dup_process_label(writer->model, first->rival);
    add_in_place_of_blame(
        writer,
        (WeftFinding){WEFT_FINDING_OVERLAPPING_WRITES, 0,
                      find_instance(writer->model, first->location,
                                    first->span.start + (first->span.end - first->span.start) / 2),
                      WEFT_NO_INSTANCE,
                      g_strdup_printf(_("%s writes touch bytes that another rank writes too, such "
                                        "as those of %s and %s in %s."),
                                      count, one, other, weft_phrases_shorten_path(file->name))},
        WEFT_NONE, first->span);
}

void
weft_writer_add_pattern_faults(const WeftWriter *writer)
{
    const WeftPatterns *patterns = &writer->diagnosis->patterns;

    for (guint i = 0; i < patterns->list->len; i++) {
        const WeftPattern *pattern = weft_patterns_get(patterns, i);

        (weft_pattern_is_of_file(pattern)     ? add_file_faults
         : pattern->kind == WEFT_PATTERN_FARM ? add_farm_faults
                                              : add_to_imbalance)(writer, pattern, i + 1);
    }
    add_overlaps(writer);
}

/* The finding of the few slow ranks among many. It has no cost of its own: the waiting that they
 * cause is in the other findings, however little that is. */
#include "config.h"

#include "layout/findings/writer.h"

#include "layout/crowd.h"
#include "layout/findings/phrases.h"

#include <glib/gi18n.h>

/* In the call stack in which it works most. */
static WeftInstance
find_longest_work(const WeftModel *model, WeftLocationId location)
{
    const WeftCallTable *table = &model->locations[location].calls;
    WeftInstance longest = {location};
    WeftTicks most = -1;
    WeftPathId path = 0;

    for (WeftPathId id = 0; id < table->n_paths; id++) {
        if (weft_category_is_work(table->paths[id].category) && table->path_ticks[id] > most) {
            most = table->path_ticks[id];
            path = id;
        }
    }
    most = -1;
    for (WeftRow step = 0; step < table->time.length; step++) {
        const WeftSpan span = weft_call_table_get_step_span(table, step);

        if (weft_column_get(&table->path, step) == path && span.end - span.start > most) {
            most = span.end - span.start;
            longest.step = step;
        }
    }
    return longest;
}

void
weft_writer_add_outliers(const WeftWriter *writer)
{
    const WeftModel *model = writer->model;
    const WeftFilter filter = WEFT_NO_FILTER;
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){0}, &filter, NULL);
    g_autoptr(GArray) outliers = weft_outliers_find(&scope);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    const WeftOutlier *slowest = NULL;

    for (guint i = 0; i < outliers->len; i++) {
        const WeftOutlier *outlier = &g_array_index(outliers, WeftOutlier, i);

        if (weft_outlier_is_slow(outlier)) {
            g_array_append_val(ranks, outlier->process);
            slowest = slowest && slowest->work >= outlier->work ? slowest : outlier;
        }
    }
    if (!slowest)
        return;

    const WeftInstance instance = find_longest_work(model, slowest->location);
    g_autofree char *who = weft_phrases_dup_group(model, ranks);
    g_autofree char *first = weft_phrases_dup_rank_of(model, instance);
    g_autofree char *work = weft_phrases_dup_ticks(model, (double)slowest->work);
    g_autofree char *comparison = weft_crowd_dup_comparison(model, slowest);
    g_autofree char *place = weft_phrases_dup_place(model, instance);
    GString *text = g_string_new(NULL);
    if (ranks->len > 1)
        weft_phrases_append(text, _("%s work longer than all others."), who);
    weft_phrases_append(text, _("%s spends %s outside MPI, %s. Most of that is in %s."),
                        ranks->len > 1 ? first : who, work, comparison, place);

    char *function = weft_writer_dup_sampled(writer, instance, ranks);
    weft_writer_tell_sampled(text, function);
    weft_writer_add(writer, (WeftFinding){WEFT_FINDING_OUTLIERS, 0, instance, instance,
                                          g_string_free(text, FALSE), .function = function});
}

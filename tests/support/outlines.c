#include "config.h"

#include "support/outlines.h"

#include <stdlib.h>

static int
compare_dimensions(gconstpointer left, gconstpointer right)
{
    const WeftDimension *a = left;
    const WeftDimension *b = right;

    return WEFT_COMPARE(2 * b->size + (guint)b->is_periodic, 2 * a->size + (guint)a->is_periodic);
}

char *
weft_test_dup_sides(guint n_dimensions, const WeftDimension *dimensions)
{
    WeftDimension sorted[WEFT_MAX_GRID_RANK];
    GString *text = g_string_new(NULL);

    memcpy(sorted, dimensions, n_dimensions * sizeof *sorted);
    qsort(sorted, n_dimensions, sizeof *sorted, compare_dimensions);
    for (guint i = 0; i < n_dimensions; i++)
        g_string_append_printf(text, "%s%u%s", i ? " " : "", sorted[i].size,
                               sorted[i].is_periodic ? "p" : "");
    return g_string_free(text, FALSE);
}

static char *
dup_one(const WeftPattern *pattern)
{
    g_autofree char *sides =
        weft_test_dup_sides(pattern->grid.n_dimensions, pattern->grid.dimensions);

    if (pattern->kind == WEFT_PATTERN_GRID)
        return g_strdup_printf("grid %s%s", sides,
                               pattern->grid.has_diagonals ? " with diagonals" : "");
    if (pattern->kind == WEFT_PATTERN_MESH)
        return g_strdup_printf("mesh %u %u", pattern->parts->len, pattern->borders->len / 2);
    if (pattern->kind == WEFT_PATTERN_FARM)
        return g_strdup_printf("farm %u %u %u %" G_GUINT64_FORMAT, pattern->farm.source,
                               pattern->farm.sink, pattern->parts->len, pattern->farm.n_tasks);
    return g_strdup_printf("%s %s", pattern->use.is_write ? "write" : "read",
                           pattern->use.rounds ? weft_array_layout_get_key(pattern->use.layout)
                                               : weft_stream_mode_get_key(pattern->use.mode));
}

static int
compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *
weft_test_dup_outline(const WeftDiagnosis *diagnosis)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < diagnosis->patterns.list->len; i++)
        g_ptr_array_add(texts, dup_one(weft_patterns_get(&diagnosis->patterns, i)));
    g_ptr_array_sort(texts, compare_texts);
    g_ptr_array_add(texts, NULL);
    return g_strjoinv("; ", (char **)texts->pdata);
}

void
weft_test_expect_outline(WeftPlot *plot, const char *expected, const char *label, ...)
{
    g_auto(WeftOutcome) outcome = weft_plot_finish(plot);
    g_autofree char *outline = weft_test_dup_outline(outcome.diagnosis);
    va_list arguments;

    if (g_str_equal(outline, expected))
        return;
    va_start(arguments, label);

    g_autofree char *text = g_strdup_vprintf(label, arguments);
    va_end(arguments);
    g_test_message("%s: “%s” instead of “%s”", text, outline, expected);
    g_test_fail();
}

guint
weft_test_count_seeds(guint usual)
{
    return g_test_thorough() ? 10 * usual : usual;
}

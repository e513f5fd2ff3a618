#include "config.h"

#include "analysis/bounds.h"

static int
compare_ranges(gconstpointer left, gconstpointer right)
{
    return WEFT_COMPARE(((const WeftBounds *)left)->least, ((const WeftBounds *)right)->least);
}

WeftIdSet *
weft_id_set_new(const WeftBounds *ranges, guint n_ranges)
{
    if (n_ranges == 0)
        return NULL;

    WeftIdSet *set = g_array_new(FALSE, FALSE, sizeof(WeftBounds));
    g_array_append_vals(set, ranges, n_ranges);
    g_array_sort(set, compare_ranges);

    WeftBounds *all = &g_array_index(set, WeftBounds, 0);
    guint last = 0;
    for (guint i = 1; i < n_ranges; i++) {
        if (all[i].least <= all[last].most || all[i].least - 1 == all[last].most)
            all[last].most = MAX(all[last].most, all[i].most);
        else
            all[++last] = all[i];
    }
    return g_array_set_size(set, last + 1);
}

gboolean
weft_id_set_contains(const WeftIdSet *set, guint64 id)
{
    guint low = 0;
    guint high = set ? set->len : 0;

    while (low < high) {
        const guint middle = low + (high - low) / 2;
        const WeftBounds range = g_array_index(set, WeftBounds, middle);

        if (id < range.least)
            high = middle;
        else if (id > range.most)
            low = middle + 1;
        else
            return TRUE;
    }
    return FALSE;
}

void
weft_id_set_toggle(WeftIdSet **set, guint64 id)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftBounds));

    if (!weft_id_set_contains(*set, id))
        g_array_append_vals(ranges, &(WeftBounds){id, id}, 1);
    for (guint i = 0; *set && i < (*set)->len; i++) {
        const WeftBounds range = g_array_index(*set, WeftBounds, i);

        if (range.least < id)
            g_array_append_vals(ranges, &(WeftBounds){range.least, MIN(range.most, id - 1)}, 1);
        if (range.most > id)
            g_array_append_vals(ranges, &(WeftBounds){MAX(range.least, id + 1), range.most}, 1);
    }
    weft_id_set_take(set, weft_id_set_new((const WeftBounds *)(gpointer)ranges->data, ranges->len));
}

char *
weft_id_set_dup_text(const WeftIdSet *set)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; set && i < set->len; i++) {
        const WeftBounds range = g_array_index(set, WeftBounds, i);

        g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, i ? "," : "", range.least);
        if (range.most > range.least)
            g_string_append_printf(text, "-%" G_GUINT64_FORMAT, range.most);
    }
    return g_string_free(text, FALSE);
}

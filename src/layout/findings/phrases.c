#include "config.h"

#include "layout/findings/phrases.h"

#include "analysis/outliers.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* A process leads if it has this share of what the first has. */
#define LEADING_SHARE 0.2
#define SMALL_SHARE 0.0995

enum {
    MAX_RUNS = 4,
    MAX_NAMED_NODES = 3,
    /* More than this many ranks to each that is left out read better as "all but". */
    NEARLY_ALL = 16,
};

static int
compare_ranks(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const WeftRank *)a, *(const WeftRank *)b);
}

/* "0–2, 5"; NULL if that would be long. */
static char *
dup_runs(const GArray *ranks)
{
    const WeftRank *all = &g_array_index(ranks, WeftRank, 0);
    g_autoptr(GString) list = g_string_new(NULL);
    guint n_runs = 0;

    for (guint first = 0, last = 0; first < ranks->len; first = ++last) {
        while (last + 1 < ranks->len && all[last + 1] == all[last] + 1)
            last++;
        if (++n_runs > MAX_RUNS)
            return NULL;
        g_string_append_printf(list, "%s%u", first ? ", " : "", all[first]);
        if (last > first)
            g_string_append_printf(list, "%s%u", last > first + 1 ? "–" : ", ", all[last]);
    }
    return g_strdup(list->str);
}

/* "1, 5, …, 61"; NULL unless they lie at even distances. */
static char *
dup_series(const GArray *ranks)
{
    const WeftRank *all = &g_array_index(ranks, WeftRank, 0);

    for (guint i = 2; i < ranks->len; i++) {
        if (all[i] - all[i - 1] != all[1] - all[0])
            return NULL;
    }
    return g_strdup_printf("%u, %u, …, %u", all[0], all[1], all[ranks->len - 1]);
}

/* NULL unless few are missing from a large run. */
static char *
dup_all_but(const WeftModel *model, const GArray *ranks)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    if (model->n_ranks <= WEFT_FEW_RANKS ||
        ranks->len < model->n_ranks - model->n_ranks / NEARLY_ALL ||
        g_array_index(ranks, WeftRank, ranks->len - 1) >= model->n_ranks)
        return NULL;
    for (WeftRank rank = 0, next = 0; rank < model->n_ranks; rank++) {
        if (next < ranks->len && g_array_index(ranks, WeftRank, next) == rank)
            next++;
        else
            g_array_append_val(missing, rank);
    }
    if (missing->len == 0)
        return g_strdup(_("all ranks"));

    g_autofree char *list = dup_runs(missing);
    /* Translators: ranks follow, as in "all ranks but 3, 8–11". */
    return list ? g_strdup_printf(_("all ranks but %s"), list) : NULL;
}

char *
weft_phrases_dup_ranks(const WeftModel *model, GArray *ranks)
{
    if (ranks->len == 1)
        return weft_model_dup_process_label(model, g_array_index(ranks, WeftRank, 0));
    g_array_sort(ranks, compare_ranks);

    char *most = dup_all_but(model, ranks);
    if (most)
        return most;

    g_autofree char *list = dup_runs(ranks);
    g_autofree char *count = weft_units_dup_count(ranks->len);
    list = list ? list : dup_series(ranks);
    return list ? g_strdup_printf(_("ranks %s"), list)
                : g_strdup_printf(ngettext("%s rank", "%s ranks", ranks->len), count);
}

/* NULL if that says nothing, as when they are all over the machine. */
static char *
dup_whereabouts(const WeftModel *model, const GArray *ranks)
{
    g_autofree guint32 *counts = g_new0(guint32, model->n_nodes + 1);
    g_autoptr(GString) names = g_string_new(NULL);
    guint32 n_nodes = 0;
    guint32 n_on_them = 0;

    for (guint i = 0; i < ranks->len; i++) {
        const WeftNodeId node = model->processes[g_array_index(ranks, WeftRank, i)].node;

        if (node == WEFT_NONE)
            return NULL;
        if (counts[node]++ == 0 && n_nodes++ < MAX_NAMED_NODES)
            g_string_append_printf(names, "%s%s", n_nodes > 1 ? ", " : "",
                                   weft_model_get_name(model, model->nodes[node].name));
    }
    for (WeftRank rank = 0; rank < model->n_ranks; rank++)
        n_on_them += counts[MIN(model->processes[rank].node, model->n_nodes)] > 0;

    const gboolean is_all = n_on_them == ranks->len && ranks->len > n_nodes;
    if (n_on_them > model->n_ranks / 2)
        return NULL;
    if (n_nodes > MAX_NAMED_NODES)
        return is_all ? g_strdup_printf(ngettext("all of %u node", "all of %u nodes", n_nodes),
                                        n_nodes)
                      : NULL;
    return g_strdup_printf(is_all ? ngettext("all of node %s", "all of nodes %s", n_nodes)
                                  : ngettext("on node %s", "on nodes %s", n_nodes),
                           names->str);
}

char *
weft_phrases_dup_group(const WeftModel *model, GArray *ranks)
{
    g_autofree char *who = weft_phrases_dup_ranks(model, ranks);
    g_autofree char *where = model->n_ranks > WEFT_FEW_RANKS ? dup_whereabouts(model, ranks) : NULL;

    return where ? g_strdup_printf("%s (%s)", who, where) : g_steal_pointer(&who);
}

GArray *
weft_phrases_list_leaders(const WeftLedger *ledger)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    double rest = ledger->length > WEFT_FEW_RANKS ? weft_ledger_sum(ledger) / 2 : 0;
    guint measure = 0;

    /* Among many, one may have far more than any other, and still little of the whole. */
    while (measure + 1 < ledger->length && ledger->entries[measure].ticks < rest)
        rest -= ledger->entries[measure++].ticks;
    for (guint i = 0; i < ledger->length &&
                      ledger->entries[i].ticks >= LEADING_SHARE * ledger->entries[measure].ticks;
         i++)
        g_array_append_vals(ranks, &(WeftRank){(WeftRank)ledger->entries[i].key}, 1);
    return ranks;
}

/* C++ names end in the types of their parameters, which may fill lines. */
static char *
dup_without_parameters(const char *function)
{
    const char *end = strrchr(function, ')');

    for (guint depth = 0; end && end > function; end--) {
        depth += (guint)(*end == ')') - (guint)(*end == '(');
        if (depth == 0 && !strstr(end, ")::"))
            return g_strndup(function, (gsize)(end - function));
    }
    return g_strdup(function);
}

char *
weft_phrases_dup_function(const WeftModel *model, WeftRegionId region)
{
    return dup_without_parameters(weft_model_get_region_name(model, region));
}

char *
weft_phrases_dup_place(const WeftModel *model, WeftInstance instance)
{
    return weft_phrases_dup_path(model, weft_instance_get_path(model, instance));
}

char *
weft_phrases_dup_path(const WeftModel *model, const WeftPath *path)
{
    if (path->region == WEFT_NONE)
        return g_strdup(_("the program’s own code"));

    const char *name = weft_model_get_region_name(model, path->region);
    if (path->site >= model->n_sites)
        return g_strdup(name);

    const WeftSite *site = &model->sites[path->site];
    g_autofree char *file = g_path_get_basename(weft_model_get_name(model, site->file));
    if (site->line > 0)
        /* Translators: as in "MPI_Recv at halo.c:88". */
        return g_strdup_printf(_("%s at %s:%u"), name, file, site->line);

    g_autofree char *function = dup_without_parameters(weft_model_get_name(model, site->function));
    /* Translators: a call and the function that made it. */
    return g_strdup_printf(_("%s (from %s)"), name, function);
}

char *
weft_phrases_dup_rank_of(const WeftModel *model, WeftInstance instance)
{
    return weft_model_dup_process_label(model, model->locations[instance.location].process);
}

char *
weft_phrases_dup_share(double share)
{
    if (!isfinite(share))
        return g_strdup("–");
    /* Translators: a percentage. */
    return g_strdup_printf(_("%.*f%%"), share != 0 && fabs(share) < SMALL_SHARE, 100 * share);
}

char *
weft_phrases_dup_ticks(const WeftModel *model, double ticks)
{
    return weft_units_dup_duration(ticks / (double)model->ticks_per_second);
}

void
weft_phrases_append(GString *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (text->len > 0)
        g_string_append_c(text, ' ');
    g_string_append_unichar(text, g_unichar_totitle(g_utf8_get_char(sentence)));
    g_string_append(text, g_utf8_next_char(sentence));
}

const char *
weft_phrases_shorten_path(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash && slash[1] ? slash + 1 : *path ? path : _("a file without a name");
}

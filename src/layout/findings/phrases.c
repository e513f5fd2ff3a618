#include "config.h"

#include "layout/findings/phrases.h"

#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* A process leads if it has this share of what the first has. */
#define LEADING_SHARE 0.2
#define SMALL_SHARE 0.0995

enum {
    MAX_RUNS = 4,
};

static int
compare_ranks(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const WeftRank *)a, *(const WeftRank *)b);
}

char *
weft_phrases_dup_ranks(const WeftModel *model, GArray *ranks)
{
    const WeftRank *all = &g_array_index(ranks, WeftRank, 0);
    g_autoptr(GString) list = g_string_new(NULL);
    guint n_runs = 0;

    if (ranks->len == 1)
        return weft_model_dup_process_label(model, all[0]);
    g_array_sort(ranks, compare_ranks);
    for (guint first = 0, last = 0; first < ranks->len; first = ++last) {
        while (last + 1 < ranks->len && all[last + 1] == all[last] + 1)
            last++;
        if (++n_runs > MAX_RUNS)
            return g_strdup_printf(ngettext("%u rank", "%u ranks", ranks->len), ranks->len);
        g_string_append_printf(list, "%s%u", first ? ", " : "", all[first]);
        if (last > first)
            g_string_append_printf(list, "%s%u", last > first + 1 ? "–" : ", ", all[last]);
    }
    return g_strdup_printf(_("ranks %s"), list->str);
}

GArray *
weft_phrases_list_leaders(const WeftLedger *ledger)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (guint i = 0;
         i < ledger->length && ledger->entries[i].ticks >= LEADING_SHARE * ledger->entries[0].ticks;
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

#include "config.h"

#include "analysis/communicators.h"

#include "trace/error.h"

#include <glib/gi18n.h>

enum {
    MAX_LISTED_RANKS = 4,
    MAX_SUGGESTIONS = 6,
};

/* 0 if the members do not lie at even distances. */
static gint64
find_stride(const WeftRank *members, guint32 count)
{
    const gint64 stride = (gint64)members[1] - members[0];

    for (guint32 i = 2; i < count; i++) {
        if ((gint64)members[i] - members[i - 1] != stride)
            return 0;
    }
    return stride;
}

static char *
dup_group(const WeftModel *model, const WeftRank *members, guint32 count)
{
    if (count < 2)
        return count ? g_strdup_printf(_("rank %u"), members[0]) : g_strdup(_("no ranks"));

    const gint64 stride = find_stride(members, count);
    const WeftRank last = members[count - 1];
    g_autoptr(GString) list = g_string_new(NULL);

    if (count == model->n_ranks)
        return g_strdup(stride == 1 ? _("all ranks") : _("all ranks, reordered"));
    if (stride == 2 && count > 2 && members[0] < 2 && last + 2 >= model->n_ranks)
        return g_strdup(members[0] ? _("odd ranks") : _("even ranks"));
    if (stride == 1 && count > 2)
        g_string_printf(list, "%u–%u", members[0], last);
    else if (stride != 0 && count > MAX_LISTED_RANKS)
        g_string_printf(list, "%u, %u, …, %u", members[0], members[1], last);
    for (guint32 i = 0, n = list->len ? 0 : MIN(count, MAX_LISTED_RANKS); i < n; i++)
        g_string_append_printf(list, "%s%u", i ? ", " : "", members[i]);
    if (stride == 0 && count > MAX_LISTED_RANKS)
        /* Translators: as in "ranks 0, 3, 4, 9 and 12 more". */
        return g_strdup_printf(_("ranks %s and %u more"), list->str, count - MAX_LISTED_RANKS);
    return g_strdup_printf(_("ranks %s"), list->str);
}

char *
weft_communicator_dup_members(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *communicator = &model->communicators[id];
    const WeftRank *members = weft_model_get_members(model, id);

    if (communicator->kind == WEFT_COMMUNICATOR_SELF)
        return g_strdup(_("each rank alone"));

    g_autofree char *first = dup_group(model, members, communicator->n_first_group);
    if (communicator->kind == WEFT_COMMUNICATOR_INTRA)
        return g_steal_pointer(&first);

    g_autofree char *second = dup_group(model, members + communicator->n_first_group,
                                        communicator->n_members - communicator->n_first_group);
    return g_strdup_printf("%s ↔ %s", first, second);
}

char *
weft_communicator_dup_topology(const WeftModel *model, WeftCommunicatorId id,
                               gboolean tells_periods)
{
    if (model->communicators[id].topology == WEFT_NONE)
        return NULL;

    const WeftTopology *topology = &model->topologies[model->communicators[id].topology];
    const guint n_edges = (guint)(topology->edges.end - topology->edges.first);
    g_autoptr(GString) sizes = g_string_new(NULL);
    g_autoptr(GString) periodic = g_string_new(NULL);
    guint32 n_periodic = 0;

    if (topology->is_graph)
        return g_strdup_printf(ngettext("graph of %u edge", "graph of %u edges", n_edges), n_edges);
    for (guint32 i = 0; i < topology->n_dimensions; i++) {
        const WeftDimension dimension = model->dimensions[topology->first_dimension + i];

        g_string_append_printf(sizes, "%s%u", i ? "×" : "", dimension.size);
        if (dimension.is_periodic)
            g_string_append_printf(periodic, "%s%u", n_periodic++ ? ", " : "", i);
    }
    if (topology->n_dimensions < 2)
        return g_strdup_printf(n_periodic ? _("ring of %s") : _("line of %s"),
                               sizes->len ? sizes->str : "1");
    if (n_periodic == topology->n_dimensions)
        return g_strdup_printf(_("%s torus"), sizes->str);
    if (n_periodic > 0 && tells_periods)
        return g_strdup_printf(ngettext("%s grid, periodic in dimension %s",
                                        "%s grid, periodic in dimensions %s", n_periodic),
                               sizes->str, periodic->str);
    return g_strdup_printf(_("%s grid"), sizes->str);
}

char *
weft_communicator_dup_short_label(const WeftModel *model, WeftCommunicatorId id)
{
    return model->communicators[id].is_named
               ? g_strdup(weft_model_get_communicator_name(model, id))
               : g_strdup_printf("#%u", model->communicators[id].archive_id);
}

char *
weft_communicator_dup_label(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *communicator = &model->communicators[id];

    if (communicator->is_named)
        return g_strdup(weft_model_get_communicator_name(model, id));

    g_autofree char *members = weft_communicator_dup_members(model, id);
    g_autofree char *topology = weft_communicator_dup_topology(model, id, FALSE);
    const WeftCommunicator *parent =
        communicator->parent == WEFT_NONE ? NULL : &model->communicators[communicator->parent];

    if (topology && communicator->n_members == model->n_ranks)
        return g_strdup_printf("#%u: %s", communicator->archive_id, topology);
    if (topology)
        return g_strdup_printf("#%u: %s, %s", communicator->archive_id, topology, members);
    if (parent && parent->first_alike == communicator->first_alike)
        /* Translators: a duplicate communicator, as in "#7: copy, ranks 0–3". */
        return g_strdup_printf(_("#%u: copy, %s"), communicator->archive_id, members);
    return g_strdup_printf("#%u: %s", communicator->archive_id, members);
}

guint32
weft_communicator_find_local_rank(const WeftModel *model, WeftCommunicatorId id, WeftRank rank)
{
    const WeftCommunicator *communicator = &model->communicators[id];

    for (guint32 i = 0; i < communicator->n_members; i++) {
        if (weft_model_get_members(model, id)[i] == rank)
            return i < communicator->n_first_group ? i : i - communicator->n_first_group;
    }
    return communicator->kind == WEFT_COMMUNICATOR_SELF ? 0 : WEFT_NONE;
}

static gboolean
is_called(const WeftModel *model, WeftCommunicatorId id, const char *text, gboolean is_loose)
{
    const char *name = weft_model_get_communicator_name(model, id);
    guint64 number;

    if (!is_loose)
        return g_ascii_string_to_unsigned(text + (*text == '#'), 10, 0, G_MAXUINT32, &number, NULL)
                   ? number == model->communicators[id].archive_id
                   : g_str_equal(name, text);

    g_autofree char *label = weft_communicator_dup_label(model, id);
    g_autofree char *standard = g_strconcat("MPI_COMM_", text, NULL);
    return g_str_equal(label, text) || g_ascii_strcasecmp(name, text) == 0 ||
           g_ascii_strcasecmp(name, standard) == 0;
}

static guint
list_called(const WeftModel *model, const char *text, gboolean is_loose, WeftCommunicatorId *found,
            GString *list)
{
    guint count = 0;

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        if (text && !is_called(model, id, text, is_loose))
            continue;
        *found = id;
        if (count < MAX_SUGGESTIONS)
            g_string_append_printf(list, "%s%u", count ? ", " : "",
                                   model->communicators[id].archive_id);
        if (count < MAX_SUGGESTIONS && !text) {
            g_autofree char *topology = weft_communicator_dup_topology(model, id, FALSE);
            g_autofree char *members = weft_communicator_dup_members(model, id);

            g_string_append_printf(list, " (%s)",
                                   model->communicators[id].is_named
                                       ? weft_model_get_communicator_name(model, id)
                                   : topology ? topology
                                              : members);
        }
        if (count++ == MAX_SUGGESTIONS)
            g_string_append(list, ", …");
    }
    return count;
}

gboolean
weft_communicator_find(const WeftModel *model, const char *option, const char *text,
                       WeftCommunicatorId *id, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    WeftCommunicatorId found;
    guint count = list_called(model, text, FALSE, &found, list);

    if (count == 0)
        count = list_called(model, text, TRUE, &found, list);
    if (count == 1)
        *id = found;
    else if (count > 1)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("%s: several communicators are called “%s”; give one of the numbers %s."),
                    option, text, list->str);
    else if (list_called(model, NULL, FALSE, &found, list) > 0)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("%s: the trace has no communicator “%s”; it has %s."), option, text,
                    list->str);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("%s: the trace has no communicators."), option);
    return count == 1;
}

static WeftRank
get_first_member(const WeftModel *model, const WeftCommunicator *communicator)
{
    return communicator->n_members ? model->members[communicator->first_member] : WEFT_NONE;
}

/* The parts of one split are made at slightly different times, and should follow their ranks. */
static int
compare_creation(gconstpointer left, gconstpointer right, gpointer data)
{
    const WeftModel *model = data;
    const WeftCommunicator *a = &model->communicators[*(const WeftCommunicatorId *)left];
    const WeftCommunicator *b = &model->communicators[*(const WeftCommunicatorId *)right];
    const gboolean is_made = a->creator != WEFT_NONE;

    if (is_made != (b->creator != WEFT_NONE))
        return is_made ? -1 : 1;
    if (a->birth_order != b->birth_order)
        return WEFT_COMPARE(a->birth_order, b->birth_order);
    if (is_made && get_first_member(model, a) != get_first_member(model, b))
        return WEFT_COMPARE(get_first_member(model, a), get_first_member(model, b));
    return WEFT_COMPARE(a->archive_id, b->archive_id);
}

WeftLineage
weft_lineage_build(const WeftModel *model)
{
    const guint32 count = model->n_communicators;
    g_autofree WeftCommunicatorId *order = g_new(WeftCommunicatorId, count + 1);
    WeftLineage lineage = {WEFT_NONE, g_new(WeftCommunicatorId, count + 1),
                           g_new(WeftCommunicatorId, count + 1)};

    for (WeftCommunicatorId id = 0; id < count; id++) {
        order[id] = id;
        lineage.first_child[id] = WEFT_NONE;
    }
    g_qsort_with_data(order, (int)count, sizeof *order, compare_creation, (gpointer)model);
    for (guint32 i = count; i-- > 0;) {
        const WeftCommunicatorId parent = model->communicators[order[i]].parent;
        WeftCommunicatorId *first =
            parent == WEFT_NONE ? &lineage.first_root : &lineage.first_child[parent];

        lineage.next_sibling[order[i]] = *first;
        *first = order[i];
    }
    return lineage;
}

void
weft_lineage_clear(WeftLineage *lineage)
{
    g_free(lineage->first_child);
    g_free(lineage->next_sibling);
}

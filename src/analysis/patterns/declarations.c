#include "config.h"

#include "analysis/patterns/declarations.h"

#include "analysis/patterns/exchanges.h"
#include "analysis/patterns/farm.h"
#include "analysis/patterns/grid-sides.h"
#include "analysis/patterns/grid.h"
#include "analysis/patterns/phases.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NUMBER 1e15

enum {
    PER_DIMENSION = 3, /* extent, start, count */
    MAX_NUMBERS = 1 + PER_DIMENSION * WEFT_MAX_GRID_RANK,
};

/* Of one rank. */
typedef struct {
    WeftPatternKind kind;
    char *name;
    char *part_name;
    WeftRank rank;
    WeftSpan span;
    guint repeat; /* How many its rank made before of that kind and name. */
    guint n_numbers;
    double numbers[MAX_NUMBERS];
} Declaration;

/* Those that make one pattern, by rank. */
typedef struct {
    const WeftModel *model;
    const Declaration *all;
    guint count;
    WeftSpan span;
} Group;

static void
clear_declaration(gpointer data)
{
    g_free(((Declaration *)data)->name);
    g_free(((Declaration *)data)->part_name);
}

/* A program's locale may have written its numbers with a comma. A later kind is passed over. */
static gboolean
parse(const char *text, Declaration *declaration)
{
    static const char *const kinds[] = {[WEFT_PATTERN_GRID] = "grid",
                                        [WEFT_PATTERN_FARM] = "farm",
                                        [WEFT_PATTERN_MESH] = "mesh",
                                        NULL};
    g_auto(GStrv) fields = g_strsplit(text, ";", g_str_has_prefix(text, "mesh") ? 3 : 2);

    while (kinds[declaration->kind] && !g_str_has_prefix(text, kinds[declaration->kind]))
        declaration->kind++;
    if (!kinds[declaration->kind] || !fields[1])
        return FALSE;

    char *rest = g_strdelimit(fields[0], ",", '.') + strlen(kinds[declaration->kind]);
    for (char *end; declaration->n_numbers < MAX_NUMBERS; rest = end) {
        const double number = g_ascii_strtod(rest, &end);

        if (end == rest)
            break;
        declaration->numbers[declaration->n_numbers++] = fabs(number) < MAX_NUMBER ? number : 0;
    }
    declaration->name = g_strdup(fields[1]);
    declaration->part_name = g_strdup(fields[2]);
    return TRUE;
}

static int
compare_kinds(const Declaration *a, const Declaration *b)
{
    return a->kind != b->kind ? WEFT_COMPARE(a->kind, b->kind) : strcmp(a->name, b->name);
}

static int
compare_by_rank(gconstpointer left, gconstpointer right)
{
    const Declaration *a = left;
    const Declaration *b = right;

    if (a->kind != b->kind || (a->kind != WEFT_PATTERN_FARM && compare_kinds(a, b)))
        return compare_kinds(a, b);
    return a->rank != b->rank ? WEFT_COMPARE(a->rank, b->rank)
                              : WEFT_COMPARE(a->span.start, b->span.start);
}

static int
compare_by_repeat(gconstpointer left, gconstpointer right)
{
    const Declaration *a = left;
    const Declaration *b = right;

    return compare_kinds(a, b) ? compare_kinds(a, b) : WEFT_COMPARE(a->repeat, b->repeat);
}

static GArray *
list_declarations(const WeftModel *model)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Declaration));

    g_array_set_clear_func(list, clear_declaration);
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftRow row = 0; row < location->n_statements && location->process < model->n_ranks;
             row++) {
            const WeftStatement *statement = &location->statements[row];
            Declaration declaration = {.rank = location->process,
                                       {location->calls.span.start + statement->time, WEFT_NEVER}};

            if (statement->kind == WEFT_STATEMENT_DECLARATION &&
                parse(weft_model_get_name(model, statement->text), &declaration))
                g_array_append_val(list, declaration);
        }
    }
    g_array_sort(list, compare_by_rank);
    for (guint i = 1; i < list->len; i++) {
        Declaration *own = &g_array_index(list, Declaration, i);
        Declaration *before = own - 1;

        if (own->rank == before->rank && own->kind == before->kind &&
            (own->kind == WEFT_PATTERN_FARM || !compare_kinds(own, before))) {
            own->repeat = before->repeat + 1;
            before->span.end = own->span.start - 1;
        }
    }
    g_array_sort(list, compare_by_repeat);
    return list;
}

static const Declaration *
find_member(const Group *group, WeftRank rank)
{
    guint low = 0;

    for (guint high = group->count; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (group->all[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low < group->count && group->all[low].rank == rank ? &group->all[low] : NULL;
}

/* What its members exchange, on the communicator where that is most. */
static WeftWeb
find_web(const Group *group, const GArray *lists)
{
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(WeftTie));
    WeftWayList traffic = {group->model};
    double most = 0;

    for (guint i = 0; i < lists->len; i++) {
        g_autoptr(GArray) ties =
            weft_ties_list(g_array_index(lists, WeftWayList, i), group->span, 2);
        g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(WeftTie));
        double count = 0;

        for (guint j = 0; j < ties->len; j++) {
            const WeftTie *tie = &g_array_index(ties, WeftTie, j);

            if (find_member(group, tie->ways[0]->source) &&
                find_member(group, tie->ways[1]->source)) {
                g_array_append_vals(kept, tie, 1);
                count += weft_tie_count(tie);
            }
        }
        if (count > most) {
            g_array_append_vals(g_array_set_size(best, 0), kept->data, kept->len);
            traffic = g_array_index(lists, WeftWayList, i);
            most = count;
        }
    }
    return weft_web_new(traffic, best, FALSE);
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const double *)a, *(const double *)b);
}

/* Adds one dimension to the @places of the group's members. Returns the least start along it. */
static double
divide(const Group *group, guint dimension, WeftGrid *grid, guint64 *places)
{
    const guint field = 2 + PER_DIMENSION * dimension;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(double));
    g_auto(WeftIdMap) coordinates = {0};

    for (guint i = 0; i < group->count; i++)
        g_array_append_val(starts, group->all[i].numbers[field]);
    g_array_sort(starts, compare_starts);
    for (guint i = 0; i < group->count; i++) {
        const guint64 key = (guint64)(gint64)g_array_index(starts, double, i);

        if (weft_id_map_lookup(&coordinates, key) == WEFT_ID_ABSENT)
            weft_id_map_insert(&coordinates, key, coordinates.length);
    }
    for (guint i = 0; i < group->count; i++)
        places[i] = MIN(places[i], G_MAXUINT32) * coordinates.length +
                    weft_id_map_lookup(&coordinates, (guint64)(gint64)group->all[i].numbers[field]);
    grid->dimensions[dimension].size = (guint32)coordinates.length;
    grid->extents[dimension] = (gint64)group->all->numbers[field - 1];
    return g_array_index(starts, double, 0);
}

static void
find_periods(WeftGridPlan *plan, const WeftWeb *web)
{
    g_auto(WeftGridForm)
        form = {plan->grid.n_dimensions, .vertices = g_new(guint32, plan->n_places)};

    for (guint32 place = 0; place < plan->n_places; place++)
        form.vertices[place] = weft_web_find_vertex(web, plan->ranks[place]);
    memcpy(form.axes, plan->grid.dimensions, sizeof plan->grid.dimensions);
    weft_grid_sides_find_doubled(&form, web);
    for (guint axis = 0; axis < form.n_axes; axis++) {
        const guint32 size = form.axes[axis].size;
        const guint32 last = (size - 1) * weft_grid_form_get_stride(&form, axis);

        plan->grid.dimensions[axis].is_periodic =
            size > 2 ? weft_web_find_tie(web, form.vertices[0], form.vertices[last]) != NULL
                     : form.axes[axis].is_periodic;
    }
}

static WeftPattern *
take_grid(const Group *group, const WeftWeb *web)
{
    g_autofree guint64 *places = g_new0(guint64, group->count);
    g_autofree WeftRank *ranks = g_new(WeftRank, group->count);
    WeftGridPlan plan = {
        {group->all->n_numbers / PER_DIMENSION, .halo_width = (gint64)group->all->numbers[0]},
        WEFT_BASIS_PROGRAM,
        ranks,
        group->count};
    double origin[WEFT_MAX_GRID_RANK] = {0};
    double n_places = plan.grid.n_dimensions > 0;

    memset(ranks, 0xFF, group->count * sizeof *ranks);
    for (guint i = 0; i < plan.grid.n_dimensions; i++) {
        origin[i] = divide(group, i, &plan.grid, places);
        n_places *= plan.grid.dimensions[i].size;
    }
    for (guint i = 0; i < group->count; i++) {
        if (n_places != group->count || group->all[i].n_numbers != group->all->n_numbers ||
            ranks[places[i]] != WEFT_NONE)
            return NULL;
        ranks[places[i]] = group->all[i].rank;
    }
    find_periods(&plan, web);

    WeftPattern *pattern = weft_grid_follow_plan(web, &plan, 0);
    for (guint i = 0; i < group->count; i++) {
        WeftPart *part = weft_pattern_get_part(pattern, (guint32)places[i]);
        double n_cells = 1;

        for (guint j = 0; j < plan.grid.n_dimensions; j++) {
            part->starts[j] = (gint64)(group->all[i].numbers[2 + PER_DIMENSION * j] - origin[j]);
            part->counts[j] = (gint64)MAX(group->all[i].numbers[3 + PER_DIMENSION * j], 0);
            n_cells *= (double)part->counts[j];
        }
        part->n_cells = (guint64)MIN(n_cells, MAX_NUMBER);
    }
    return pattern;
}

static WeftPattern *
take_mesh(const Group *group, const WeftWeb *web)
{
    /* A start-up in which all speak to all makes no boundaries. */
    g_autoptr(GArray) ties = weft_ties_list_steady(web->ties);
    g_auto(WeftWeb) steady = weft_web_new(web->traffic, ties, FALSE);
    WeftPattern *pattern = weft_mesh_take(&steady, WEFT_BASIS_PROGRAM);

    for (const Declaration *own = group->all; own < group->all + group->count; own++) {
        const guint32 vertex = weft_web_find_vertex(&steady, own->rank);
        WeftPart *part = vertex == WEFT_NONE ? weft_pattern_add_part(pattern, own->rank)
                                             : weft_pattern_get_part(pattern, vertex);

        part->name = own->part_name && *own->part_name ? g_strdup(own->part_name) : NULL;
        part->n_cells = (guint64)MAX(own->numbers[0], 0);
        part->x = own->numbers[1];
        part->y = own->numbers[2];
    }
    return pattern;
}

static WeftPattern *
take_farm(const Group *group, const GArray *lists)
{
    WeftWayList best = {group->model};
    guint64 most = 0;

    for (guint i = 0; i < lists->len; i++) {
        const WeftWayList orders =
            weft_way_list_of_source(g_array_index(lists, WeftWayList, i), group->all->rank);
        guint64 count = 0;

        for (const WeftWay *way = orders.first; way < orders.end; way++)
            count += weft_way_find(way, group->span).end - weft_way_find(way, group->span).first;
        best = count > most ? g_array_index(lists, WeftWayList, i) : best;
        most = MAX(most, count);
    }
    return weft_farm_take_declared(best, group->all->rank, group->span);
}

static void
take_group(const Group *group, const GArray *lists, GPtrArray *patterns, GPtrArray *doubts)
{
    const Declaration *first = group->all;
    g_auto(WeftWeb) web = first->kind == WEFT_PATTERN_FARM ? (WeftWeb){0} : find_web(group, lists);
    WeftPattern *pattern = first->kind == WEFT_PATTERN_FARM   ? take_farm(group, lists)
                           : first->kind == WEFT_PATTERN_GRID ? take_grid(group, &web)
                                                              : take_mesh(group, &web);

    if (!pattern) {
        g_ptr_array_add(
            doubts,
            g_strdup_printf(
                first->kind == WEFT_PATTERN_FARM
                    ? _("The program declares the farm “%s”, but no task of it is recorded.")
                    : _("The blocks that the program declares for “%s” do not form a grid."),
                first->name));
        return;
    }
    pattern->name = *first->name ? g_strdup(first->name) : NULL;
    if (first->kind != WEFT_PATTERN_FARM && pattern->borders->len == 0)
        pattern->span = (WeftSpan){group->span.start, MIN(group->span.end, group->model->duration)};
    g_ptr_array_add(patterns, pattern);
}

void
weft_declarations_take(const WeftModel *model, const GArray *lists, GPtrArray *patterns,
                       GPtrArray *doubts)
{
    g_autoptr(GArray) list = list_declarations(model);

    /* Farms first: their traffic is told apart best. */
    for (guint pass = 0; pass < 2; pass++) {
        for (guint first = 0; first < list->len;) {
            Group group = {model, &g_array_index(list, Declaration, first), 1};
            const gboolean is_farm = group.all->kind == WEFT_PATTERN_FARM;

            group.span = group.all->span;
            for (; !is_farm && first + group.count < list->len &&
                   !compare_by_repeat(group.all, &group.all[group.count]);
                 group.count++)
                group.span = (WeftSpan){MIN(group.span.start, group.all[group.count].span.start),
                                        MIN(group.span.end, group.all[group.count].span.end)};
            if (is_farm == (pass == 0))
                take_group(&group, lists, patterns, doubts);
            first += group.count;
        }
    }
}

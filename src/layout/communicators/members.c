#include "config.h"

#include "layout/communicators/members.h"

#include "layout/crowd.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_CELL_WIDTH 3.0
#define MAX_CELL_WIDTH 28.0
#define MIN_WIDTH_FOR_GAP 5.0
#define CELL_HEIGHT 16.0
#define NUMBER_GAP 5.0
#define LEAST_OPACITY 0.25

typedef struct {
    guint32 counts[2]; /* in each group */
    guint32 local_rank;
} Cell;

WeftMembership
weft_membership_plan(const WeftList *list, const WeftScope *scope, double width)
{
    const WeftModel *model = scope->model;
    WeftMembership membership = {list, g_new(guint32, model->n_processes + 1),
                                 weft_scope_list_processes(scope)};
    GArray *ranks = membership.ranks;

    while (ranks->len > 1 && g_array_index(ranks, WeftRank, ranks->len - 1) >= model->n_ranks)
        g_array_set_size(ranks, ranks->len - 1);

    const WeftScroll wanted = list->request->settings.member_ranks;
    const guint node_size = weft_crowd_find_node_size(model, ranks);
    membership.n_all = ranks->len;
    if (wanted.n_visible >= 1 && wanted.first < ranks->len) {
        membership.first = (guint)wanted.first;
        g_array_remove_range(ranks, 0, membership.first);
        g_array_set_size(ranks, (guint)MIN(wanted.n_visible, ranks->len));
    }
    for (WeftProcessId process = 0; process < model->n_processes; process++)
        membership.position_of_rank[process] = WEFT_NONE;
    for (guint i = 0; i < ranks->len; i++)
        membership.position_of_rank[g_array_index(ranks, WeftRank, i)] = i;

    membership.per_cell =
        weft_crowd_choose_block(node_size, ranks->len / MAX(floor(width / MIN_CELL_WIDTH), 1));
    membership.n_cells = (ranks->len + membership.per_cell - 1) / membership.per_cell;
    membership.cell_width =
        floor(CLAMP(width / MAX(membership.n_cells, 1), MIN_CELL_WIDTH, MAX_CELL_WIDTH));
    return membership;
}

void
weft_membership_clear(WeftMembership *membership)
{
    g_free(membership->position_of_rank);
    g_array_unref(membership->ranks);
}

static double
get_middle(const WeftMembership *membership, guint cell)
{
    return membership->left + (cell + 0.5) * membership->cell_width;
}

static void
add_way_back(const WeftMembership *membership, double right)
{
    const WeftList *list = membership->list;
    const char *text = _("‹ All ranks");
    const double width = weft_request_measure(list->request, text, WEFT_TEXT_SMALL);

    weft_scene_add_text(list->scene, WEFT_INK_BAR, (WeftPoint){right, list->heading_y},
                        WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, text);
    weft_scene_add_target(
        list->scene,
        (WeftBox){right - width, list->heading_y - CELL_HEIGHT / 2, width, CELL_HEIGHT},
        weft_subject_for_control(WEFT_CONTROL_SHOW_MEMBERS, 0));
}

void
weft_membership_add_heading(const WeftMembership *membership)
{
    const WeftList *list = membership->list;
    g_autofree char *longest = g_strdup_printf("%u", list->request->model->n_ranks - 1);
    const double room = weft_request_measure(list->request, longest, WEFT_TEXT_SMALL) + NUMBER_GAP;
    const guint stride = weft_crowd_choose_block(1, room / membership->cell_width);

    /* The last number must not run into the next heading. */
    const guint n_named =
        membership->n_cells - (stride > 1 ? MIN(stride / 2, membership->n_cells - 1) : 0);

    for (guint cell = 0; cell < n_named; cell += stride) {
        g_autofree char *number = g_strdup_printf(
            "%u", g_array_index(membership->ranks, WeftRank, cell * membership->per_cell));

        weft_scene_add_text(list->scene, WEFT_INK_TEXT,
                            (WeftPoint){get_middle(membership, cell), list->heading_y},
                            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, number);
        if (membership->n_all > WEFT_FEW_RANKS && stride * membership->per_cell > 1) {
            WeftSubject subject = weft_subject_for_control(
                WEFT_CONTROL_SHOW_MEMBERS, membership->first + cell * membership->per_cell);

            subject.count = stride * membership->per_cell;
            weft_scene_add_target(list->scene,
                                  (WeftBox){get_middle(membership, cell) - room / 2,
                                            list->heading_y - CELL_HEIGHT / 2,
                                            stride * membership->cell_width, CELL_HEIGHT},
                                  subject);
        }
    }
    if (membership->ranks->len < membership->n_all && list->request->has_controls)
        add_way_back(membership, membership->left - room / 2 - NUMBER_GAP);
}

static void
fill_cells(const WeftMembership *membership, WeftCommunicatorId id, Cell *cells)
{
    const WeftModel *model = membership->list->request->model;
    const WeftCommunicator *communicator = &model->communicators[id];

    for (guint i = 0; communicator->kind == WEFT_COMMUNICATOR_SELF && i < membership->ranks->len;
         i++)
        cells[i / membership->per_cell].counts[0]++;
    for (guint32 i = 0; i < communicator->n_members; i++) {
        const WeftRank rank = weft_model_get_members(model, id)[i];
        const gboolean is_second = i >= communicator->n_first_group;

        if (rank != WEFT_NONE && membership->position_of_rank[rank] != WEFT_NONE) {
            Cell *cell = &cells[membership->position_of_rank[rank] / membership->per_cell];

            cell->counts[is_second]++;
            cell->local_rank = i - (is_second ? communicator->n_first_group : 0);
        }
    }
}

static void
add_cells(const WeftMembership *membership, const Cell *cells, double y)
{
    const WeftList *list = membership->list;
    const double width = membership->cell_width - (membership->cell_width >= MIN_WIDTH_FOR_GAP);

    for (guint i = 0; i < membership->n_cells; i++) {
        const guint32 count = cells[i].counts[0] + cells[i].counts[1];
        const guint room =
            MIN(membership->per_cell, membership->ranks->len - i * membership->per_cell);
        const WeftInk inks[] = {WEFT_INK_BAR, WEFT_INK_OTHER_BAR};
        WeftBox box = {membership->left + i * membership->cell_width, y - CELL_HEIGHT / 2, width,
                       0};
        char number[sizeof "4294967295"];

        for (guint group = 0; group < G_N_ELEMENTS(inks); group++, box.y += box.height) {
            box.height = count ? CELL_HEIGHT * cells[i].counts[group] / count : 0;
            if (box.height > 0)
                weft_scene_add_box(list->scene, inks[group], box)->opacity =
                    CLAMP((double)count / room, LEAST_OPACITY, 1);
        }
        g_snprintf(number, sizeof number, "%u", cells[i].local_rank);
        if (count > 0 && membership->per_cell == 1 &&
            weft_request_measure(list->request, number, WEFT_TEXT_SMALL) < width)
            weft_scene_add_text(list->scene, inks[cells[i].counts[0] == 0],
                                (WeftPoint){box.x + width / 2, y}, WEFT_ALIGN_CENTRE,
                                WEFT_TEXT_SMALL, number)
                ->text.is_on_ink = TRUE;
    }
}

void
weft_membership_add_row(const WeftMembership *membership, WeftCommunicatorId id, double y)
{
    g_autofree Cell *cells = g_new0(Cell, membership->n_cells + 1);

    fill_cells(membership, id, cells);
    add_cells(membership, cells, y);
}

void
weft_membership_add_split(const WeftMembership *membership, const WeftCommunicatorTree *tree,
                          guint position, double y)
{
    const WeftModel *model = membership->list->request->model;
    const WeftCommunicatorId parent =
        model->communicators[g_array_index(tree->rows, WeftTreeRow, position).id].parent;
    g_autofree Cell *cells = g_new0(Cell, membership->n_cells + 1);
    g_autofree guint8 *is_counted = g_new0(guint8, model->n_communicators);

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        const WeftCommunicator *communicator = &model->communicators[id];

        if (tree->row_of_communicator[id] == position && communicator->parent == parent &&
            !is_counted[communicator->first_alike]) {
            is_counted[communicator->first_alike] = TRUE;
            fill_cells(membership, id, cells);
        }
    }
    add_cells(membership, cells, y);
}

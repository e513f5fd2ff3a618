#include "config.h"

#include "layout/communicators/tree.h"

#include "analysis/communicators.h"
#include "trace/id-map.h"

enum {
    MIN_ALIKE_TO_SHARE = 8,
    MIN_PARTS_TO_SHARE = 32,
};

typedef struct {
    WeftCommunicatorId first;
    guint32 count;
    gboolean is_split;
} Alike;

/* The same for the parts of one split: rows have another spacing than columns. */
static guint64
get_split_key(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *communicator = &model->communicators[id];
    const WeftRank *members = weft_model_get_members(model, id);

    return weft_id_pair(communicator->n_members,
                        communicator->n_members > 1 ? members[1] - members[0] : 0);
}

/* By that key, how many more sets of members than one the unnamed siblings from @first on have.
 */
static WeftIdMap
count_parts(const WeftModel *model, const WeftLineage *lineage, WeftCommunicatorId first)
{
    g_auto(WeftIdMap) seen = {0};
    WeftIdMap counts = {0};

    for (WeftCommunicatorId id = first; id != WEFT_NONE; id = lineage->next_sibling[id]) {
        const guint64 key = get_split_key(model, id);

        /* An absent count is one below 0. */
        if (!model->communicators[id].is_named &&
            weft_id_map_insert(&seen, model->communicators[id].first_alike, 0) == WEFT_ID_ABSENT)
            weft_id_map_insert(&counts, key, weft_id_map_lookup(&counts, key) + 1);
    }
    return counts;
}

/* Gives each communicator the first of its unnamed siblings with the same members, or of the same
 * split. */
static void
find_alike(const WeftModel *model, const WeftLineage *lineage, Alike *alike)
{
    for (WeftCommunicatorId parent = 0; parent <= model->n_communicators; parent++) {
        const WeftCommunicatorId first =
            parent < model->n_communicators ? lineage->first_child[parent] : lineage->first_root;
        g_auto(WeftIdMap) n_more_parts = count_parts(model, lineage, first);
        g_auto(WeftIdMap) first_copies = {0};
        g_auto(WeftIdMap) first_parts = {0};

        for (WeftCommunicatorId id = first; id != WEFT_NONE; id = lineage->next_sibling[id]) {
            const WeftCommunicator *communicator = &model->communicators[id];
            const gboolean is_split =
                !communicator->is_named &&
                weft_id_map_lookup(&n_more_parts, get_split_key(model, id)) + 1 >=
                    MIN_PARTS_TO_SHARE;
            WeftIdMap *firsts = is_split ? &first_parts : &first_copies;
            const guint64 key = is_split ? get_split_key(model, id)
                                         : weft_id_pair(communicator->first_alike,
                                                        communicator->topology != WEFT_NONE);

            if (!communicator->is_named && weft_id_map_lookup(firsts, key) == WEFT_ID_ABSENT)
                weft_id_map_insert(firsts, key, id);
            alike[id].is_split = is_split;
            alike[id].first =
                communicator->is_named ? id : (WeftCommunicatorId)weft_id_map_lookup(firsts, key);
            alike[alike[id].first].count++;
        }
    }
}

static WeftTreeRow *
get_row(const WeftCommunicatorTree *tree, guint32 row)
{
    return &g_array_index(tree->rows, WeftTreeRow, row);
}

static void
place(WeftCommunicatorTree *tree, const WeftRequest *request, const WeftLineage *lineage,
      const Alike *alike, WeftCommunicatorId id)
{
    const WeftSettings *settings = &request->settings;
    const WeftCommunicatorId parent = request->model->communicators[id].parent;
    const guint32 above = parent == WEFT_NONE ? WEFT_NONE : tree->row_of_communicator[parent];
    const WeftCommunicatorId first = alike[id].first;
    const gboolean is_many = alike[first].count >= MIN_ALIKE_TO_SHARE;
    const gboolean shares = is_many && !weft_id_set_contains(settings->listed_alike, first);

    if (above != WEFT_NONE &&
        (get_row(tree, above)->is_folded || get_row(tree, above)->stands_for_alike)) {
        tree->row_of_communicator[id] = above;
    } else if (shares && first != id) {
        tree->row_of_communicator[id] = tree->row_of_communicator[first];
    } else {
        const WeftTreeRow row = {
            .id = id,
            .depth = above == WEFT_NONE ? 0 : get_row(tree, above)->depth + 1,
            .parent_row = above,
            .n_alike = is_many && first == id ? alike[id].count : 1,
            .has_children = !shares && lineage->first_child[id] != WEFT_NONE,
            .is_folded = weft_id_set_contains(settings->folded_communicators, id),
            .stands_for_alike = shares,
            .is_split = alike[id].is_split,
        };

        tree->row_of_communicator[id] = tree->rows->len;
        g_array_append_val(tree->rows, row);
    }
    get_row(tree, tree->row_of_communicator[id])->n_shown++;
}

WeftCommunicatorTree
weft_communicator_tree_arrange(const WeftRequest *request)
{
    const WeftModel *model = request->model;
    g_auto(WeftLineage) lineage = weft_lineage_build(model);
    g_autofree Alike *alike = g_new0(Alike, model->n_communicators + 1);
    WeftCommunicatorTree tree = {g_array_new(FALSE, FALSE, sizeof(WeftTreeRow)),
                                 g_new0(guint32, model->n_communicators + 1)};

    find_alike(model, &lineage, alike);
    for (WeftCommunicatorId id = lineage.first_root; id != WEFT_NONE;) {
        WeftCommunicatorId next = lineage.first_child[id];

        place(&tree, request, &lineage, alike, id);
        for (; next == WEFT_NONE && id != WEFT_NONE; id = model->communicators[id].parent)
            next = lineage.next_sibling[id];
        id = next;
    }
    return tree;
}

void
weft_communicator_tree_clear(WeftCommunicatorTree *tree)
{
    g_array_unref(tree->rows);
    g_free(tree->row_of_communicator);
}

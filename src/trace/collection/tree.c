#include "config.h"

#include "trace/collection/tree.h"

#include "trace/error.h"
#include "trace/workers.h"

#include <glib/gi18n.h>

/* A letter begins with one of these. A failure has its code and its message. */
enum {
    LETTER_OF_SUCCESS,
    LETTER_OF_FAILURE,
};

typedef struct {
    const WeftTreePlace *place;
    WeftEntryMap *maps; /* by child */
    guint32 n_own;      /* Its own entries are the first. */
    guint32 n_entries;
    GBytes *answers; /* the letter with them */
    GError *error;
} Member;

struct WeftTree {
    WeftTransport *transport;
    Member *members;
    guint n_members;
    gboolean is_threaded;
};

typedef struct {
    WeftTree *tree;
    WeftContribution contribute;
    gpointer data;
    WeftBundle *merged;
} Wave;

WeftTree *
weft_tree_new(WeftTransport *transport, const WeftTreePlace *places, guint n_places,
              gboolean is_threaded)
{
    WeftTree *tree = g_new(WeftTree, 1);

    *tree = (WeftTree){transport, g_new0(Member, n_places), n_places, is_threaded};
    for (guint i = 0; i < n_places; i++)
        tree->members[i] = (Member){&places[i], g_new0(WeftEntryMap, places[i].n_children)};
    return tree;
}

static void
clear_maps(Member *member)
{
    for (gsize i = 0; i < member->place->n_children; i++) {
        free(member->maps[i].ids);
        member->maps[i] = (WeftEntryMap){0};
    }
}

void
weft_tree_free(WeftTree *tree)
{
    for (guint i = 0; i < tree->n_members; i++) {
        clear_maps(&tree->members[i]);
        g_free(tree->members[i].maps);
        g_clear_pointer(&tree->members[i].answers, g_bytes_unref);
        g_clear_error(&tree->members[i].error);
    }
    g_free(tree->members);
    g_free(tree);
}

gboolean
weft_tree_has_root(const WeftTree *tree)
{
    return tree->n_members > 0 &&
           tree->members[tree->n_members - 1].place->parent == WEFT_NO_ADDRESS;
}

/* The first failure is the one to tell. */
static GError **
get_error_slot(Member *member)
{
    return member->error ? NULL : &member->error;
}

/* Returns whether the rest is still to be written. */
static gboolean
begin_letter(const Member *member, WeftBytes *bytes)
{
    weft_bytes_put_number(bytes, member->error ? LETTER_OF_FAILURE : LETTER_OF_SUCCESS);
    if (member->error) {
        weft_bytes_put_number(bytes, (guint64)member->error->code);
        weft_bytes_put_text(bytes, member->error->message);
    }
    return !member->error;
}

static void
send_letter(const WeftTree *tree, Member *member, WeftTreeAddress to, WeftBytes *bytes)
{
    tree->transport->send(tree->transport, member->place->self, to, weft_letter_new_take(bytes),
                          get_error_slot(member));
}

/* NULL once the member has failed. */
static GBytes *
receive_letter(const WeftTree *tree, Member *member, WeftTreeAddress from)
{
    g_autoptr(GBytes) letter = tree->transport->receive(tree->transport, from, member->place->self,
                                                        get_error_slot(member));
    WeftByteReader reader = letter ? weft_letter_open(letter) : (WeftByteReader){0};

    if (weft_read_number(&reader) == LETTER_OF_FAILURE) {
        const int code = (int)weft_read_bounded(&reader, WEFT_ERROR_FAILED);

        g_set_error_literal(get_error_slot(member), WEFT_ERROR, code, weft_read_text(&reader));
    }
    return member->error ? NULL : g_steal_pointer(&letter);
}

static WeftByteReader
open_content(GBytes *letter)
{
    WeftByteReader reader = weft_letter_open(letter);

    weft_read_number(&reader);
    return reader;
}

static void
merge_children(const WeftTree *tree, Member *member, WeftBundle *bundle)
{
    clear_maps(member);
    for (gsize i = 0; i < member->place->n_children; i++) {
        g_autoptr(GBytes) letter = receive_letter(tree, member, member->place->children[i]);
        WeftByteReader content = letter ? open_content(letter) : (WeftByteReader){0};

        if (letter && !weft_bundle_merge(bundle, &content, &member->maps[i]))
            g_set_error(&member->error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                        _("The ranks run different versions of Weft."));
    }
}

static void
rise(const Wave *wave, guint position)
{
    Member *member = &wave->tree->members[position];
    g_auto(WeftBundle) bundle = {.n_processes = 1};
    WeftBytes bytes = {0};

    if (!member->error)
        wave->contribute(wave->data, position, &bundle, &member->error);
    g_clear_pointer(&member->answers, g_bytes_unref);
    member->n_own = weft_bundle_get_length(&bundle);
    merge_children(wave->tree, member, &bundle);
    member->n_entries = weft_bundle_get_length(&bundle);

    if (member->place->parent == WEFT_NO_ADDRESS) {
        *wave->merged = bundle;
        bundle = (WeftBundle){0};
        return;
    }
    if (begin_letter(member, &bytes))
        weft_bundle_write(&bundle, &bytes);
    send_letter(wave->tree, member, member->place->parent, &bytes);
}

/* Members are taken in order, so whomever one waits for is done or in hand. */
static void
rise_in_turn(WeftTasks *tasks, gpointer wave)
{
    for (gsize position; weft_tasks_take(tasks, &position);)
        rise(wave, (guint)position);
}

static gboolean
tell_failure(const Member *member, GError **error)
{
    if (member->error)
        g_propagate_error(error, g_error_copy(member->error));
    return !member->error;
}

gboolean
weft_tree_gather(WeftTree *tree, WeftContribution contribute, gpointer data, WeftBundle *merged,
                 GError **error)
{
    Wave wave = {tree, contribute, data, merged};

    if (tree->is_threaded)
        weft_workers_run(tree->n_members, rise_in_turn, &wave);
    for (guint i = 0; i < tree->n_members && !tree->is_threaded; i++)
        rise(&wave, i);
    return !weft_tree_has_root(tree) || tell_failure(&tree->members[tree->n_members - 1], error);
}

static WeftByteReader *
dup_parts(GBytes *letter, guint32 count)
{
    WeftByteReader content = open_content(letter);
    WeftByteReader *parts = g_new(WeftByteReader, count);

    for (guint32 i = 0; i < count; i++)
        parts[i] = weft_read_part(&content);
    return parts;
}

static void
answer_children(const WeftTree *tree, Member *member)
{
    g_autofree WeftByteReader *parts = member->answers && member->place->n_children > 0
                                           ? dup_parts(member->answers, member->n_entries)
                                           : NULL;

    for (gsize i = member->place->n_children; i-- > 0;) {
        const WeftEntryMap *map = &member->maps[i];
        WeftBytes bytes = {0};
        const gboolean has_answers = begin_letter(member, &bytes) && parts;

        for (guint32 entry = 0; has_answers && entry < map->length; entry++)
            weft_bytes_put_part(&bytes, parts[map->ids[entry]].at,
                                weft_byte_reader_get_left(&parts[map->ids[entry]]));
        send_letter(tree, member, member->place->children[i], &bytes);
    }
    clear_maps(member);
}

static GBytes *
answer_root(Member *root, const WeftBytes *answers, GError **error)
{
    WeftBytes bytes = {0};

    if (*error)
        g_propagate_error(get_error_slot(root), g_steal_pointer(error));
    if (begin_letter(root, &bytes) && answers)
        weft_bytes_put(&bytes, answers->data, answers->length);
    return weft_letter_new_take(&bytes);
}

gboolean
weft_tree_scatter(WeftTree *tree, const WeftBytes *answers, GError **error)
{
    for (guint i = tree->n_members; i-- > 0;) {
        Member *member = &tree->members[i];

        member->answers = member->place->parent == WEFT_NO_ADDRESS
                              ? answer_root(member, answers, error)
                              : receive_letter(tree, member, member->place->parent);
        answer_children(tree, member);
    }
    for (guint i = tree->n_members; i-- > 0;) {
        if (!tell_failure(&tree->members[i], error))
            return FALSE;
    }
    return TRUE;
}

WeftByteReader *
weft_tree_dup_answers(const WeftTree *tree, guint member)
{
    return dup_parts(tree->members[member].answers, tree->members[member].n_own);
}

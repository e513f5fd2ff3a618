#include "config.h"

#include "layout/settings/references.h"

#include "analysis/communicators.h"
#include "analysis/values.h"
#include "trace/error.h"

#include <glib/gi18n.h>

static const struct {
    const char *word;
    WeftSubjectKind kind;
    WeftSide side;
} subjects[] = {
    {"call", WEFT_SUBJECT_CALL},
    {"send", WEFT_SUBJECT_MESSAGE, WEFT_SENDS},
    {"receive", WEFT_SUBJECT_MESSAGE, WEFT_RECEIVES},
    {"transfer", WEFT_SUBJECT_MESSAGE, WEFT_TRANSFERS},
    {"collective", WEFT_SUBJECT_COLLECTIVE},
    {"marker", WEFT_SUBJECT_MARKER},
    {"row", WEFT_SUBJECT_LOCATION},
    {"communicator", WEFT_SUBJECT_COMMUNICATOR},
};

static gboolean
fail(const char *option, const char *text, GError **error)
{
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND, _("%s: the trace has no “%s”."), option,
                text);
    return FALSE;
}

static guint32
count_all(const WeftModel *model, WeftReferenceKind kind)
{
    const guint32 counts[] = {
        [WEFT_REFERENCE_PROCESS] = model->n_processes,
        [WEFT_REFERENCE_LOCATION] = model->n_locations,
        [WEFT_REFERENCE_NODE] = model->n_nodes,
        [WEFT_REFERENCE_COMMUNICATOR] = model->n_communicators,
    };

    return counts[kind];
}

/* The root of a system tree may have the name of its only host, so those with processes count. */
static WeftNodeId
find_node(const WeftModel *model, const char *text)
{
    for (WeftProcessId process = 0; process < model->n_processes; process++) {
        const WeftNodeId node = model->processes[process].node;

        if (node == WEFT_NONE || (process > 0 && node == model->processes[process - 1].node))
            continue;

        g_autofree char *name = weft_reference_dup_text(model, WEFT_REFERENCE_NODE, node);
        if (g_str_equal(name, text))
            return node;
    }
    return WEFT_NONE;
}

static guint32
find_place(const WeftModel *model, WeftReferenceKind kind, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ".", 2);
    guint64 process;
    guint64 thread = 0;

    if (!parts[0] || !g_ascii_string_to_unsigned(parts[0], 10, 0, G_MAXUINT32, &process, NULL) ||
        (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 0, G_MAXUINT32, &thread, NULL)) ||
        process >= model->n_processes || thread >= model->processes[process].n_locations)
        return WEFT_NONE;
    return (guint32)(kind == WEFT_REFERENCE_PROCESS
                         ? process
                         : model->processes[process].first_location + thread);
}

gboolean
weft_reference_parse(const WeftModel *model, WeftReferenceKind kind, const char *option,
                     const char *text, guint32 *id, GError **error)
{
    if (kind == WEFT_REFERENCE_COMMUNICATOR)
        return weft_communicator_find(model, option, text, id, error);
    *id = kind == WEFT_REFERENCE_NODE ? find_node(model, text) : find_place(model, kind, text);
    return *id != WEFT_NONE || fail(option, text, error);
}

char *
weft_reference_dup_text(const WeftModel *model, WeftReferenceKind kind, guint32 id)
{
    switch (kind) {
    case WEFT_REFERENCE_LOCATION:
        return g_strdup_printf(model->locations[id].thread ? "%u.%u" : "%u",
                               model->locations[id].process, model->locations[id].thread);
    case WEFT_REFERENCE_NODE:
        return g_strstrip(
            g_strdelimit(g_strdup(weft_model_get_name(model, model->nodes[id].name)), ",", '_'));
    case WEFT_REFERENCE_COMMUNICATOR:
        return g_strdup_printf("%u", model->communicators[id].archive_id);
    default:
        return g_strdup_printf("%u", id);
    }
}

/* A range of ranks stands for all their threads. */
static gboolean
parse_item(const WeftModel *model, WeftReferenceKind kind, const char *option, const char *text,
           WeftBounds *ids, GError **error)
{
    const gboolean is_place = kind == WEFT_REFERENCE_PROCESS || kind == WEFT_REFERENCE_LOCATION;
    guint32 id;

    if (g_str_equal(text, "all") && count_all(model, kind) > 0) {
        *ids = (WeftBounds){0, count_all(model, kind) - 1};
        return TRUE;
    }
    if (is_place && strchr(text, '-')) {
        if (!weft_values_parse_bounds(option, text, WEFT_QUANTITY_COUNT, ids, error))
            return FALSE;
        if (ids->most >= model->n_processes)
            return fail(option, text, error);
        if (kind == WEFT_REFERENCE_LOCATION)
            *ids = (WeftBounds){model->processes[ids->least].first_location,
                                model->processes[ids->most].first_location +
                                    MAX(model->processes[ids->most].n_locations, 1) - 1};
        return ids->least <= ids->most || fail(option, text, error);
    }
    if (!weft_reference_parse(model, kind, option, text, &id, error))
        return FALSE;
    *ids = (WeftBounds){id, id};
    return TRUE;
}

gboolean
weft_reference_parse_set(const WeftModel *model, WeftReferenceKind kind, const char *option,
                         const char *text, WeftIdSet **set, GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftBounds));
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    gboolean is_whole = TRUE;
    WeftBounds ids;

    for (char **item = items; *item; item++) {
        if (parse_item(model, kind, option, g_strstrip(*item), &ids, is_whole ? error : NULL))
            g_array_append_val(ranges, ids);
        else
            is_whole = FALSE;
    }
    weft_id_set_take(set, weft_id_set_new((const WeftBounds *)(gpointer)ranges->data, ranges->len));
    return is_whole;
}

char *
weft_reference_dup_set(const WeftModel *model, WeftReferenceKind kind, const WeftIdSet *set)
{
    const guint32 count = count_all(model, kind);
    GString *text = g_string_new(NULL);

    for (guint i = 0; set && i < set->len; i++) {
        const WeftBounds ids = g_array_index(set, WeftBounds, i);

        if (ids.least == 0 && ids.most + 1 >= count && count > 1)
            return g_string_free(g_string_assign(text, "all"), FALSE);
        for (guint64 id = ids.least; id <= ids.most && id < count; id++) {
            g_autofree char *item = weft_reference_dup_text(model, kind, (guint32)id);

            if (kind != WEFT_REFERENCE_NODE || find_node(model, item) != WEFT_NONE)
                g_string_append_printf(text, "%s%s", text->len ? "," : "", item);
        }
    }
    return g_string_free(text, FALSE);
}

gboolean
weft_reference_parse_subject(const WeftModel *model, const char *option, const char *text,
                             WeftSubject *subject, GError **error)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);

    *subject = (WeftSubject){WEFT_SUBJECT_NONE};
    for (guint i = 0; i < G_N_ELEMENTS(subjects) && g_strv_length(words) == 3; i++) {
        WeftSubject read = {subjects[i].kind, find_place(model, WEFT_REFERENCE_LOCATION, words[1]),
                            .side = (guint8)subjects[i].side};

        if (g_str_equal(words[0], subjects[i].word) && read.location != WEFT_NONE &&
            g_ascii_string_to_unsigned(words[2], 10, 0, G_MAXUINT64, &read.row, NULL) &&
            weft_subject_exists(model, read))
            *subject = read;
    }
    return !*text || subject->kind != WEFT_SUBJECT_NONE || fail(option, text, error);
}

char *
weft_reference_dup_subject(const WeftModel *model, WeftSubject subject)
{
    for (guint i = 0; i < G_N_ELEMENTS(subjects); i++) {
        if (subjects[i].kind == subject.kind && subjects[i].side == subject.side) {
            g_autofree char *place =
                weft_reference_dup_text(model, WEFT_REFERENCE_LOCATION, subject.location);

            return g_strdup_printf("%s %s %" G_GUINT64_FORMAT, subjects[i].word, place,
                                   subject.row);
        }
    }
    return g_strdup("");
}

#include "config.h"

#include "analysis/query.h"

#include "analysis/histograms.h"
#include "analysis/subject.h"
#include "analysis/values.h"
#include "trace/text.h"

/* A term's word, then its value: numbers with their units, joined or led by signs. A quoted name
 * is passed over. */
#define NUMBER "[0-9][0-9.]*(?:e[-+]?[0-9]+)?(?: ?(?:[kmgt]?i?b|[kmgt]|[mnuµμ]?s|min|h)\\b)?"
#define TERM_PATTERN                                                                               \
    "\".*\"(*SKIP)(*FAIL)|(?<![^ ])(rank|from|to|tag|size|duration|time)"                          \
    "(?: *[:=] *| *(?=[<>])| +(?=[0-9]))"                                                          \
    "((?:[<>]=? *)?" NUMBER "(?:(?:\\.\\.|-)" NUMBER ")?(?![^ ])|[^ ]*)"

/* Not translated, so that a saved search reads the same everywhere. */
static const struct {
    const char *word;
    gsize offset;
    WeftQuantity quantity;
    gboolean is_of_messages;
} terms[] = {
    {"rank", offsetof(WeftQuery, rank), WEFT_QUANTITY_COUNT, FALSE},
    {"from", offsetof(WeftQuery, source), WEFT_QUANTITY_COUNT, TRUE},
    {"to", offsetof(WeftQuery, destination), WEFT_QUANTITY_COUNT, TRUE},
    {"tag", offsetof(WeftQuery, tag), WEFT_QUANTITY_COUNT, TRUE},
    {"size", offsetof(WeftQuery, bytes), WEFT_QUANTITY_BYTES, TRUE},
    {"duration", offsetof(WeftQuery, duration), WEFT_QUANTITY_NANOSECONDS, FALSE},
    {"time", offsetof(WeftQuery, start), WEFT_QUANTITY_NANOSECONDS, FALSE},
};

#define TERM(query, i) G_STRUCT_MEMBER(WeftBounds, (query), terms[i].offset)

WeftQuery
weft_query_for_all(WeftQueryKind kind)
{
    WeftQuery query = {kind};

    for (guint i = 0; i < G_N_ELEMENTS(terms); i++)
        TERM(&query, i) = WEFT_UNBOUNDED;
    return query;
}

WeftQuery
weft_query_for_span(WeftQueryKind kind, const WeftScope *scope)
{
    WeftQuery query = weft_query_for_all(kind);

    query.start.least = (guint64)MAX(scope->span.start, 0);
    if (scope->span.end < scope->model->duration)
        query.start.most = (guint64)MAX(scope->span.end, 0);
    return query;
}

static gboolean
parse_term(const GMatchInfo *match, WeftQuery *query, GError **error)
{
    g_autofree char *word = g_match_info_fetch(match, 1);
    g_autofree char *value = g_match_info_fetch(match, 2);
    guint i = 0;

    while (i + 1 < G_N_ELEMENTS(terms) && g_ascii_strcasecmp(terms[i].word, word) != 0)
        i++;
    if (terms[i].is_of_messages)
        query->kind = WEFT_QUERY_MESSAGES;
    return weft_values_parse_bounds(terms[i].word, value, terms[i].quantity, &TERM(query, i),
                                    error);
}

static void
set_name(WeftQuery *query, char *name)
{
    const gsize length = strlen(g_strstrip(name));

    query->is_whole_name = length > 1 && name[0] == '"' && name[length - 1] == '"';
    if (query->is_whole_name)
        name[length - 1] = '\0';
    if (length > 0)
        query->name = g_intern_string(name + query->is_whole_name);
}

gboolean
weft_query_parse(const WeftModel *model, const char *text, WeftQuery *query, GError **error)
{
    g_autofree char *valid = weft_text_dup_printable(text);
    g_autoptr(GRegex) pattern = g_regex_new(TERM_PATTERN, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *rest = g_regex_replace_literal(pattern, valid, -1, 0, "", 0, NULL);
    WeftQuery read = weft_query_for_all(*g_strstrip(valid) ? WEFT_QUERY_CALLS : WEFT_QUERY_NOTHING);

    for (g_regex_match(pattern, valid, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        if (!parse_term(match, &read, error))
            return FALSE;
    }
    if (rest)
        set_name(&read, rest);
    if (model)
        read.start = weft_bounds_to_ticks(model, read.start);
    *query = read;
    return TRUE;
}

static guint64
to_nanoseconds(const WeftModel *model, guint64 ticks)
{
    return ticks == G_MAXUINT64 ? ticks : (guint64)(ticks * 1e9L / model->ticks_per_second);
}

char *
weft_query_dup_text(const WeftModel *model, const WeftQuery *query)
{
    GString *text = g_string_new(NULL);
    WeftQuery shown = *query;
    gboolean tells_kind = query->kind == WEFT_QUERY_CALLS;

    if (query->kind == WEFT_QUERY_NOTHING)
        return g_string_free(text, FALSE);
    if (query->name)
        g_string_printf(text, query->is_whole_name ? "\"%s\"" : "%s", query->name);
    shown.start = (WeftBounds){to_nanoseconds(model, query->start.least),
                               to_nanoseconds(model, query->start.most)};
    for (guint i = 0; i < G_N_ELEMENTS(terms); i++) {
        g_autofree char *value = weft_values_dup_bounds(TERM(&shown, i), terms[i].quantity);

        if (*value) {
            g_string_append_printf(text, " %s:%s", terms[i].word, value);
            tells_kind |= terms[i].is_of_messages;
        }
    }
    if (!tells_kind || text->len == 0)
        g_string_append(text, tells_kind ? " rank:>=0" : " size:>=0");
    return g_strstrip(g_string_free(text, FALSE));
}

gboolean
weft_query_equal(const WeftQuery *a, const WeftQuery *b)
{
    for (guint i = 0; i < G_N_ELEMENTS(terms); i++) {
        if (!weft_bounds_equal(TERM(a, i), TERM(b, i)))
            return FALSE;
    }
    return a->kind == b->kind && a->name == b->name && a->is_whole_name == b->is_whole_name;
}

gboolean
weft_query_has_name(const WeftQuery *query, const char *name)
{
    return query->is_whole_name ? g_str_equal(name, query->name)
                                : weft_text_contains(name, query->name);
}

WeftMatch
weft_match_begin(const WeftModel *model, const WeftQuery *query)
{
    WeftMatch match = {model, *query, weft_bounds_to_ticks(model, query->duration)};

    if (query->name) {
        match.has_region = g_new(guint8, model->n_regions + 1);
        for (WeftRegionId region = 0; region < model->n_regions; region++)
            match.has_region[region] =
                (guint8)weft_query_has_name(query, weft_model_get_region_name(model, region));
    }
    return match;
}

void
weft_match_clear(WeftMatch *match)
{
    g_free(match->has_region);
}

gboolean
weft_match_has_location(const WeftMatch *match, WeftLocationId location)
{
    return match->query.kind == WEFT_QUERY_CALLS &&
           weft_bounds_contain(match->query.rank, match->model->locations[location].process);
}

static gboolean
is_in_named_call(const WeftMatch *match, WeftLocationId location, WeftTicks time,
                 gboolean is_ending)
{
    const WeftCallTable *table = &match->model->locations[location].calls;

    if (table->time.length == 0)
        return FALSE;

    const WeftPath *path = weft_call_table_get_step_path(
        table, weft_call_table_find_step_of_event(table, time, is_ending, 0));
    return path->depth > 0 && match->has_region[path->region];
}

gboolean
weft_match_has_message(const WeftMatch *match, const WeftMessage *message)
{
    const WeftQuery *query = &match->query;
    const WeftProcessId source = match->model->locations[message->sender].process;
    const WeftProcessId destination = match->model->locations[message->receiver].process;

    return query->kind == WEFT_QUERY_MESSAGES && weft_bounds_contain(query->source, source) &&
           weft_bounds_contain(query->destination, destination) &&
           weft_message_is_within(message, query->tag, query->bytes) &&
           (weft_bounds_contain(query->rank, source) ||
            weft_bounds_contain(query->rank, destination)) &&
           weft_bounds_contain(query->start, (guint64)message->sent) &&
           weft_bounds_contain(match->ticks, (guint64)MAX(message->received - message->sent, 0)) &&
           (!match->has_region ||
            is_in_named_call(match, message->send.location, message->sent, FALSE) ||
            is_in_named_call(match, message->receive.location, message->received, TRUE));
}

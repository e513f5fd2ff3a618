#include "config.h"

#include "layout/settings/fields.h"

#include "analysis/counters/gauges.h"
#include "analysis/values.h"
#include "layout/settings/references.h"
#include "trace/error.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* A double cannot tell apart the pixels of a range that is a smaller share of its end. */
#define MIN_RELATIVE_RANGE 1e-13
#define MIN_RANGE_S 1e-12
#define MAX_NUMBER 1e9
#define MAX_SPEED 1000.0
#define FULL_TURN 360.0

typedef enum {
    TIME,
    MOMENT, /* A time, or none. */
    NUMBER,
    CHOICE,
    ORDINAL, /* From 1, or none. */
    NAME,
    GAUGE,
    IDS,
    COUNTS,
    SIZES,
    QUERY,
    COMMUNICATOR,
    COMMUNICATORS,
    LOCATIONS,
    GROUPS,
    SUBJECT,
} Kind;

typedef struct {
    const char *key;
    Kind kind;
    gsize offset;
    const char *const *words; /* of a choice, in the order of its enumeration */
    double least;             /* of a number */
    double most;
} Field;

#define AT(member) offsetof(WeftSettings, member)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define VALUE(Type) G_STRUCT_MEMBER(Type, settings, field->offset)

static const Field fields[] = {
    {"from", TIME, AT(from_s)},
    {"to", TIME, AT(to_s)},
    {"start-up-skipped", CHOICE, AT(skips_start_up), WORDS("no", "yes")},
    {"at", MOMENT, AT(playhead_s)},
    {"selected-from", MOMENT, AT(selected_from_s)},
    {"selected-to", MOMENT, AT(selected_to_s)},
    {"ranks", IDS, AT(filter.ranks)},
    {"row-name", NAME, AT(filter.row_name)},
    {"comm", COMMUNICATOR, AT(filter.communicator)},
    {"tag", COUNTS, AT(filter.tag)},
    {"bytes", SIZES, AT(filter.bytes)},
    {"search", QUERY, AT(query)},
    {"selected", SUBJECT, AT(selection)},
    {"group", CHOICE, AT(grouping), WORDS("none", "node", "process", "communicator", "alike")},
    {"folded", GROUPS, AT(folded)},
    {"pinned", LOCATIONS, AT(pinned)},
    {"expanded", LOCATIONS, AT(expanded)},
    {"first-row", NUMBER, AT(rows.first), .most = MAX_NUMBER},
    {"visible-rows", NUMBER, AT(rows.n_visible), .most = MAX_NUMBER},
    {"colour", CHOICE, AT(colouring), WORDS("category", "region", "communicator")},
    {"waits", CHOICE, AT(shows_waits), WORDS("no", "yes")},
    {"critical-path", CHOICE, AT(shows_critical_path), WORDS("no", "yes")},
    {"measure", CHOICE, AT(measure), WORDS("count", "bytes", "time", "rate")},
    {"matrix-zoom", NUMBER, AT(matrix_camera.zoom), NULL, 1, WEFT_MAX_ZOOM},
    {"matrix-x", NUMBER, AT(matrix_camera.x), NULL, -1, 1},
    {"matrix-y", NUMBER, AT(matrix_camera.y), NULL, -1, 1},
    {"chart", CHOICE, AT(charts), WORDS("all", "sizes", "rates", "durations")},
    {"profile", CHOICE, AT(profile_form), WORDS("flat", "tree", "groups")},
    {"sort", CHOICE, AT(sort_key),
     WORDS("time", "exclusive", "inclusive", "calls", "name", "spread")},
    {"sort-reversed", CHOICE, AT(is_sort_reversed), WORDS("no", "yes")},
    {"folded-calls", IDS, AT(folded_calls)},
    {"first-region", NUMBER, AT(profile_rows.first), .most = MAX_NUMBER},
    {"first-frame", NUMBER, AT(flame_rows.first), .most = MAX_NUMBER},
    {"widened-frame", ORDINAL, AT(flame_focus)},
    {"folded-communicators", COMMUNICATORS, AT(folded_communicators)},
    {"listed-alike", COMMUNICATORS, AT(listed_alike)},
    {"first-communicator", NUMBER, AT(communicator_rows.first), .most = MAX_NUMBER},
    {"first-member", NUMBER, AT(member_ranks.first), .most = MAX_NUMBER},
    {"visible-members", NUMBER, AT(member_ranks.n_visible), .most = MAX_NUMBER},
    {"unfolded-nodes", IDS, AT(unfolded_nodes)},
    {"unfolded-ranks", IDS, AT(unfolded_ranks)},
    {"first-node", NUMBER, AT(graph_rows.first), .most = MAX_NUMBER},
    {"first-column", ORDINAL, AT(graph_column)},
    {"counter", GAUGE, AT(counter)},
    {"counter-form", CHOICE, AT(counter_form), WORDS("rates", "values")},
    {"counter-tracks", CHOICE, AT(shows_counters), WORDS("no", "yes")},
    {"pace", CHOICE, AT(pace), WORDS("time", "events")},
    {"speed", NUMBER, AT(speed), NULL, 1 / MAX_SPEED, MAX_SPEED},
    {"loop", CHOICE, AT(is_looping), WORDS("no", "yes")},
    {"follow-rank", CHOICE, AT(follows_selected_rank), WORDS("no", "yes")},
    {"animation-zoom", NUMBER, AT(animation_camera.zoom), NULL, 1, WEFT_MAX_ZOOM},
    {"animation-x", NUMBER, AT(animation_camera.x), NULL, -1, 1},
    {"animation-y", NUMBER, AT(animation_camera.y), NULL, -1, 1},
    {"topology-zoom", NUMBER, AT(topology_camera.zoom), NULL, 1, WEFT_MAX_ZOOM},
    {"topology-x", NUMBER, AT(topology_camera.x), NULL, -1, 1},
    {"topology-y", NUMBER, AT(topology_camera.y), NULL, -1, 1},
    {"pattern", ORDINAL, AT(pattern)},
    {"pattern-zoom", NUMBER, AT(pattern_camera.zoom), NULL, 1, WEFT_MAX_ZOOM},
    {"pattern-x", NUMBER, AT(pattern_camera.x), NULL, -1, 1},
    {"pattern-y", NUMBER, AT(pattern_camera.y), NULL, -1, 1},
    {"turn", NUMBER, AT(turn), NULL, -FULL_TURN, FULL_TURN},
    {"tilt", NUMBER, AT(tilt), NULL, -WEFT_MAX_TILT, WEFT_MAX_TILT},
    {"layout", CHOICE, AT(layout), WORDS("declared", "hardware", "traffic", "slices")},
    {"shade", CHOICE, AT(shade), WORDS("state", "time", "wait", "bytes")},
    {"legend", CHOICE, AT(shows_legend), WORDS("no", "yes")},
    {"history", CHOICE, AT(shows_history), WORDS("no", "yes")},
};

const char *
weft_fields_get_key(guint position)
{
    return position < G_N_ELEMENTS(fields) ? fields[position].key : NULL;
}

static const Field *
find_field(const char *key)
{
    for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++) {
        if (g_str_equal(field->key, key))
            return field;
    }
    return NULL;
}

gboolean
weft_fields_have_key(const char *key)
{
    return find_field(key) != NULL;
}

static WeftReferenceKind
get_reference_kind(const WeftSettings *settings, Kind kind)
{
    static const WeftReferenceKind of_grouping[] = {
        [WEFT_GROUP_BY_NOTHING] = WEFT_REFERENCE_PROCESS,
        [WEFT_GROUP_BY_NODE] = WEFT_REFERENCE_NODE,
        [WEFT_GROUP_BY_PROCESS] = WEFT_REFERENCE_PROCESS,
        [WEFT_GROUP_BY_COMMUNICATOR] = WEFT_REFERENCE_COMMUNICATOR,
        [WEFT_GROUP_BY_LIKENESS] = WEFT_REFERENCE_PROCESS,
    };

    if (kind == GROUPS)
        return of_grouping[settings->grouping];
    return kind == LOCATIONS ? WEFT_REFERENCE_LOCATION : WEFT_REFERENCE_COMMUNICATOR;
}

static gboolean
set_time(const Field *field, double *value, const char *option, const char *text, GError **error)
{
    double seconds = NAN;

    if ((*text || field->kind == TIME) && !weft_values_parse_time(option, text, &seconds, error))
        return FALSE;
    *value = seconds;
    return TRUE;
}

static gboolean
set_ordinal(guint *value, const char *option, const char *text, GError **error)
{
    guint64 number = 0;

    if (*text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT, &number, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes a number from 1, not “%s”."), option, text);
        return FALSE;
    }
    *value = (guint)number;
    return TRUE;
}

static gboolean
set_gauge(const char **value, const WeftModel *model, const char *option, const char *text,
          GError **error)
{
    g_autoptr(GArray) gauges = model && *text ? weft_gauges_list(model) : NULL;
    g_autoptr(GString) keys = g_string_new(NULL);

    if (!gauges || weft_gauges_find(model, gauges, text) != WEFT_NONE) {
        *value = *text ? g_intern_string(text) : NULL;
        return TRUE;
    }
    for (guint i = 0; i < gauges->len; i++) {
        g_autofree char *key = weft_gauge_dup_key(model, &g_array_index(gauges, WeftGauge, i));

        g_string_append_printf(keys, "%s%s", i ? ", " : "", key);
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s: the trace has no counter “%s”. It has: %s."), option, text,
                gauges->len > 0 ? keys->str : _("none"));
    return FALSE;
}

gboolean
weft_fields_set(WeftSettings *settings, const WeftModel *model, const char *key, const char *option,
                const char *raw, GError **error)
{
    const Field *field = find_field(key);
    g_autofree char *text = g_strstrip(weft_text_dup_printable(raw));
    const WeftGrouping grouping = settings->grouping;

    g_assert(field);
    switch (field->kind) {
    case TIME:
    case MOMENT:
        if (field->kind == TIME)
            settings->skips_start_up = FALSE;
        return set_time(field, &VALUE(double), option, text, error);
    case NUMBER:
        return weft_values_parse_number(option, text, NULL, field->least, field->most,
                                        &VALUE(double), error);
    case CHOICE:
        if (!weft_values_parse_choice(option, text, field->words, &VALUE(guint), error))
            return FALSE;
        if (settings->grouping != grouping)
            weft_id_set_take(&settings->folded, NULL);
        return TRUE;
    case ORDINAL:
        return set_ordinal(&VALUE(guint), option, text, error);
    case NAME:
        VALUE(const char *) = *text ? g_intern_string(text) : NULL;
        return TRUE;
    case GAUGE:
        return set_gauge(&VALUE(const char *), model, option, text, error);
    case IDS:
        return weft_values_parse_ids(option, text, &VALUE(WeftIdSet *), error);
    case COUNTS:
    case SIZES:
        return weft_values_parse_bounds(
            option, text, field->kind == SIZES ? WEFT_QUANTITY_BYTES : WEFT_QUANTITY_COUNT,
            &VALUE(WeftBounds), error);
    case QUERY:
        return weft_query_parse(model, text, &VALUE(WeftQuery), error);
    case COMMUNICATOR:
        VALUE(WeftCommunicatorId) = WEFT_NONE;
        return !model || !*text ||
               weft_reference_parse(model, WEFT_REFERENCE_COMMUNICATOR, option, text,
                                    &VALUE(WeftCommunicatorId), error);
    case SUBJECT:
        return !model ||
               weft_reference_parse_subject(model, option, text, &VALUE(WeftSubject), error);
    default:
        return !model || weft_reference_parse_set(model, get_reference_kind(settings, field->kind),
                                                  option, text, &VALUE(WeftIdSet *), error);
    }
}

char *
weft_fields_dup_text(const WeftSettings *settings, const WeftModel *model, const char *key)
{
    const Field *field = find_field(key);

    g_assert(field);
    switch (field->kind) {
    case TIME:
    case MOMENT:
    case NUMBER:
        return isnan(VALUE(double)) ? g_strdup("") : weft_values_dup_number(VALUE(double));
    case CHOICE:
        return g_strdup(field->words[VALUE(guint)]);
    case ORDINAL:
        return VALUE(guint) ? g_strdup_printf("%u", VALUE(guint)) : g_strdup("");
    case NAME:
    case GAUGE:
        return g_strdup(VALUE(const char *) ? VALUE(const char *) : "");
    case IDS:
        return weft_id_set_dup_text(VALUE(WeftIdSet *));
    case COUNTS:
        return weft_values_dup_bounds(VALUE(WeftBounds), WEFT_QUANTITY_COUNT);
    case SIZES:
        return weft_values_dup_bounds(VALUE(WeftBounds), WEFT_QUANTITY_BYTES);
    case QUERY:
        return weft_query_dup_text(model, &VALUE(WeftQuery));
    case COMMUNICATOR:
        return VALUE(WeftCommunicatorId) == WEFT_NONE
                   ? g_strdup("")
                   : weft_reference_dup_text(model, WEFT_REFERENCE_COMMUNICATOR,
                                             VALUE(WeftCommunicatorId));
    case SUBJECT:
        return weft_reference_dup_subject(model, VALUE(WeftSubject));
    default:
        return weft_reference_dup_set(model, get_reference_kind(settings, field->kind),
                                      VALUE(WeftIdSet *));
    }
}

gboolean
weft_range_is_wide_enough(double from_s, double to_s)
{
    return to_s - from_s >= MAX(to_s * MIN_RELATIVE_RANGE, MIN_RANGE_S);
}

#include "config.h"

#include "layout/animation/key.h"

#include "layout/caption.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* A count of only those that were looked at would pass for that of all. */
#define UNKNOWN_COUNT G_MAXUINT64

#define LINE_HEIGHT 17.0
#define KEY_WIDTH 20.0
#define KEY_GAP 5.0
#define ENTRY_GAP 12.0
#define DOT 3.5
#define SCALE_WIDTH 48.0
/* The stage keeps at least this shape beside a legend, and this share of the height above one. */
#define MIN_STAGE_ASPECT 1.15
#define MIN_STAGE_SHARE 0.5

enum {
    ENTRIES_OF_SCALE = 2,
};

typedef struct {
    WeftSign sign; /* WEFT_SIGN_TRAFFIC for a scale of colours, and none for a plain note. */
    WeftInk ink;
    char *label;
    char *value;       /* or NULL */
    const char *room;  /* A text as wide as any value. */
    gboolean is_quiet; /* There is none of it in this frame. */
} Entry;

static const char count_room[] = "000";
static const char long_count_room[] = "00,000";
static const char longest_count_room[] = "0,000,000";
static const char bytes_room[] = "0000 MiB";

static void
clear_entry(gpointer data)
{
    g_free(((Entry *)data)->label);
    g_free(((Entry *)data)->value);
}

static void
add_counted(const WeftKeyContent *content, GArray *entries, Entry entry, guint64 count)
{
    const WeftProcessId n_processes = content->request->model->n_processes;

    entry.value = count == UNKNOWN_COUNT ? g_strdup("") : weft_units_dup_count(count);
    entry.room = n_processes > 10000 ? longest_count_room
                 : n_processes > 100 ? long_count_room
                                     : count_room;
    entry.is_quiet = count == 0;
    g_array_append_val(entries, entry);
}

static void
add_sign(const WeftKeyContent *content, GArray *entries, WeftSign sign, const char *label)
{
    const Entry entry = {sign, weft_sign_get_ink(sign), g_strdup(label)};
    const WeftShow *show = content->show;

    if (sign == WEFT_SIGN_COMPLETED || sign > WEFT_SIGN_BUNDLE)
        g_array_append_val(entries, entry);
    else
        add_counted(content, entries, entry,
                    !show                    ? 0
                    : show->tally.is_sampled ? UNKNOWN_COUNT
                                             : show->tally.signs[sign]);
}

static void
add_states(const WeftKeyContent *content, GArray *entries)
{
    const WeftColours *colours = content->colours;
    const gboolean is_by_category = !colours->ink_of_region && !colours->ink_of_communicator;

    for (WeftInk ink = 0; ink < WEFT_N_FILLS; ink++) {
        if (!colours->is_used[ink])
            continue;

        const Entry entry = {WEFT_SIGN_RANK, ink, weft_colours_dup_label(colours, ink)};
        if (is_by_category)
            add_counted(content, entries, entry,
                        content->show ? content->show->tally.seats[ink] : 0);
        else
            g_array_append_val(entries, entry);
    }
    add_counted(content, entries,
                (Entry){WEFT_SIGN_RANK, WEFT_INK_BACKGROUND, g_strdup(_("Not running"))},
                content->show ? content->show->tally.absent : 0);
    if (weft_model_has_threaded_ranks(content->request->model))
        g_array_append_vals(entries, &(Entry){.label = g_strdup(_("Rim: a rank’s other threads"))},
                            1);
}

static void
add_scale(GArray *entries, const char *label, const WeftHeat *heat)
{
    g_autofree char *least =
        heat && heat->dup_text && heat->most > 0 ? heat->dup_text(weft_heat_get_least(heat)) : NULL;
    g_autofree char *most =
        heat && heat->dup_text && heat->most > 0 ? heat->dup_text(heat->most) : NULL;
    const Entry note = {.label = g_strdup(label)};
    const Entry scale = {WEFT_SIGN_TRAFFIC, weft_ink_for_heat(heat ? heat->palest : 0),
                         .label = g_strdup(""), .room = "000 MiB – 000 MiB",
                         .value =
                             most ? g_strdup_printf("%s – %s", least, most) : g_strdup(_("none"))};

    g_array_append_val(entries, note);
    g_array_append_val(entries, scale);
}

static void
add_bytes(GArray *entries, WeftSign sign, const char *label, double bytes)
{
    const Entry entry = {sign, weft_sign_get_ink(sign), g_strdup(label),
                         weft_units_dup_total_bytes(bytes), bytes_room};

    g_array_append_val(entries, entry);
}

static void
add_sums(const WeftKeyContent *content, GArray *entries)
{
    static const WeftSums none = {0};
    const WeftSums *sums = content->sums ? content->sums : &none;

    add_scale(entries, _("Edges: bytes in the range"), &sums->edges);
    if (content->request->settings.layout == WEFT_LAYOUT_HARDWARE) {
        add_bytes(entries, WEFT_SIGN_NONE, _("Inside nodes"),
                  sums->all.bytes - sums->between_nodes.bytes);
        add_bytes(entries, WEFT_SIGN_NONE, _("Between nodes"), sums->between_nodes.bytes);
    }
    if (content->lattice->topology)
        add_counted(content, entries,
                    (Entry){WEFT_SIGN_STRAY, WEFT_INK_STRAY, g_strdup(_("Off the topology"))},
                    sums->stray.count);
}

static void
add_messages(const WeftKeyContent *content, GArray *entries)
{
    const WeftModel *model = content->request->model;

    const gboolean has_messages =
        model->totals.messages + model->totals.unmatched[WEFT_SENDS] > 0 || model->traits;

    if (has_messages || model->n_collectives > 0)
        add_sign(content, entries, WEFT_SIGN_REQUESTS, _("Open requests"));
    if (has_messages) {
        add_sign(content, entries, WEFT_SIGN_POSTED, _("Receive posted"));
        if (model->traits & (WEFT_END_ANY_SOURCE | WEFT_END_ANY_TAG))
            add_sign(content, entries, WEFT_SIGN_WILDCARD, _("Wildcard receive"));
        add_sign(content, entries, WEFT_SIGN_SENDING, _("Being sent"));
        add_sign(content, entries, WEFT_SIGN_IN_FLIGHT, _("In flight"));
        add_sign(content, entries, WEFT_SIGN_EARLY, _("Receiver is late"));
        add_sign(content, entries, WEFT_SIGN_COMPLETED, _("Just received"));
    }
    if (model->totals.unmatched[WEFT_SENDS] > 0)
        add_sign(content, entries, WEFT_SIGN_UNRECEIVED, _("Never received"));
    if (model->totals.transfers > 0) {
        add_sign(content, entries, WEFT_SIGN_PUT, _("Put"));
        add_sign(content, entries, WEFT_SIGN_GET, _("Get"));
    }
}

/* For a dense stage it has fewer, but the room for all: which one it is depends on that room. */
static GArray *
list_entries(const WeftKeyContent *content, gboolean is_dense)
{
    static const char *const shades[] = {[WEFT_SHADE_TIME] = N_("Ranks: time computing"),
                                         [WEFT_SHADE_WAIT] = N_("Ranks: time in communication"),
                                         [WEFT_SHADE_BYTES] = N_("Ranks: bytes sent")};
    const WeftShade shade =
        content->is_topology ? content->request->settings.shade : WEFT_SHADE_STATE;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));

    g_array_set_clear_func(entries, clear_entry);
    if (shade == WEFT_SHADE_STATE)
        add_states(content, entries);
    else
        add_scale(entries, _(shades[shade]), content->sums ? &content->sums->ranks : NULL);
    if (content->n_outliers > 0)
        add_counted(content, entries,
                    (Entry){WEFT_SIGN_OUTLIER, weft_sign_get_ink(WEFT_SIGN_OUTLIER),
                            g_strdup(_("Outliers"))},
                    content->n_outliers);
    if (content->is_topology)
        add_sums(content, entries);
    if (is_dense) {
        add_sign(content, entries, WEFT_SIGN_BUNDLE, _("Just sent"));
    } else {
        add_sign(content, entries, WEFT_SIGN_BLOCKED, _("Blocked by another"));
        add_messages(content, entries);
    }
    if (content->request->model->n_collectives > 0) {
        if (!is_dense) {
            add_sign(content, entries, WEFT_SIGN_ARRIVED, _("In a collective"));
            add_sign(content, entries, WEFT_SIGN_MISSING, _("Yet to come"));
            add_sign(content, entries, WEFT_SIGN_CARGO, _("A rank’s data"));
        }
        add_sign(content, entries, WEFT_SIGN_ROOT, _("Root"));
        add_sign(content, entries, WEFT_SIGN_LAST, _("Last to arrive"));
    }
    return entries;
}

static void
add_key(const Entry *entry, WeftPoint left, WeftScene *scene)
{
    const WeftRoute way = {
        left, {left.x + KEY_WIDTH / 2, left.y}, {left.x + KEY_WIDTH - DOT, left.y}};
    const WeftMark mark = {entry->sign, entry->ink, way.control, DOT, 1};

    switch (entry->sign) {
    case WEFT_SIGN_NONE:
        break;
    case WEFT_SIGN_TRAFFIC:
        for (WeftInk ink = entry->ink; ink < WEFT_INK_FIRST_HEAT + WEFT_N_HEAT_LEVELS; ink += 2) {
            const double x = SCALE_WIDTH * (ink - entry->ink) /
                             (WEFT_INK_FIRST_HEAT + WEFT_N_HEAT_LEVELS - entry->ink);

            weft_scene_add_box(scene, ink, (WeftBox){left.x + x, left.y - 4, SCALE_WIDTH - x, 8});
        }
        break;
    case WEFT_SIGN_RANK:
        weft_scene_add_disc(scene, entry->ink, mark.centre, 5.5);
        weft_scene_add_disc(scene, WEFT_INK_REST, mark.centre, 5.5)->disc.outline = 0.7;
        break;
    case WEFT_SIGN_CARGO:
        for (guint i = 0; i < 3; i++)
            weft_scene_add_disc(scene, WEFT_INK_FIRST_SERIES + i,
                                (WeftPoint){left.x + DOT + i * (KEY_WIDTH - 2 * DOT) / 2, left.y},
                                DOT - 0.5);
        break;
    case WEFT_SIGN_COMPLETED:
    case WEFT_SIGN_BUNDLE:
    case WEFT_SIGN_STRAY:
        weft_route_add(
            &way, 1,
            &(WeftStroke){entry->ink, 1.6, 0.6, entry->sign == WEFT_SIGN_STRAY ? WEFT_DASH : 0, 6},
            scene);
        break;
    case WEFT_SIGN_POSTED:
    case WEFT_SIGN_SENDING:
        weft_route_add(
            &way, 1,
            &(WeftStroke){entry->ink, 1.6, 1, entry->sign == WEFT_SIGN_POSTED ? WEFT_DASH : 0},
            scene);
        weft_sign_add((WeftMark){entry->sign, entry->ink, way.to, DOT - 0.5, 1}, scene);
        break;
    case WEFT_SIGN_REQUESTS:
    case WEFT_SIGN_ROOT:
    case WEFT_SIGN_LAST:
        weft_sign_add_badge(
            (WeftMark){entry->sign, entry->ink, mark.centre, 6.5, 1},
            entry->sign == WEFT_SIGN_REQUESTS ? "2" : weft_sign_get_letter(entry->sign), scene);
        break;
    default:
        weft_sign_add(mark, scene);
    }
}

static double
get_indent(const Entry *entry)
{
    return entry->sign == WEFT_SIGN_NONE
               ? 0
               : (entry->sign == WEFT_SIGN_TRAFFIC ? SCALE_WIDTH : KEY_WIDTH) + KEY_GAP;
}

static double
measure(const WeftRequest *request, const Entry *entry)
{
    return ceil(
        get_indent(entry) +
        MIN(weft_request_measure(request, entry->label, WEFT_TEXT_SMALL), request->width / 4) +
        (entry->room ? KEY_GAP + weft_request_measure(request, entry->room, WEFT_TEXT_SMALL) : 0) +
        ENTRY_GAP);
}

static void
draw_entry(const WeftRequest *request, const Entry *entry, WeftPoint left, WeftScene *scene)
{
    g_autofree char *label =
        weft_request_dup_fitted(request, entry->label, WEFT_TEXT_SMALL, request->width / 4);

    add_key(entry, left, scene);
    left.x += get_indent(entry);
    if (*label)
        weft_scene_add_text(scene, entry->is_quiet ? WEFT_INK_DIM_TEXT : WEFT_INK_TEXT, left,
                            WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, label);
    left.x += *label ? weft_request_measure(request, label, WEFT_TEXT_SMALL) + KEY_GAP : 0;
    if (entry->value && !entry->is_quiet)
        weft_scene_add_text(scene, WEFT_INK_TEXT, left, WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL,
                            entry->value);
}

/* In columns as high as @box, or in lines as wide. Returns how wide or high they come to. */
static double
flow(const WeftRequest *request, const GArray *entries, WeftBox box, gboolean is_beside,
     WeftScene *scene)
{
    WeftPoint next = {0};
    double column = 0;

    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const double width = measure(request, entry);

        if (is_beside && next.y > 0 && next.y + LINE_HEIGHT > box.height) {
            next = (WeftPoint){next.x + column, 0};
            column = 0;
        } else if (!is_beside && next.x > 0 && next.x + width - ENTRY_GAP > box.width) {
            next = (WeftPoint){0, next.y + LINE_HEIGHT};
        }
        if (scene)
            draw_entry(request, entry,
                       (WeftPoint){box.x + next.x, box.y + next.y + LINE_HEIGHT / 2}, scene);
        column = MAX(column, width);
        next = weft_point_move(next,
                               is_beside ? (WeftPoint){0, LINE_HEIGHT} : (WeftPoint){width, 0}, 1);
    }
    return is_beside ? next.x + column : next.y + LINE_HEIGHT;
}

static void
take_bottom(WeftBox *area, double height, WeftScene *scene)
{
    area->height -= height;
    if (scene)
        weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                           (WeftBox){area->x, area->y + area->height, area->width, height + 1});
}

static void
lay_out_note(const WeftRequest *request, WeftBox *area, WeftScene *scene)
{
    const char *const parts[] = {_("Collectives show the logical flow of data."),
                                 _("The MPI’s inner algorithm is not in the trace.")};
    const double first = weft_request_measure(request, parts[0], WEFT_TEXT_SMALL) + KEY_GAP;
    const gboolean is_one_line = first + weft_request_measure(request, parts[1], WEFT_TEXT_SMALL) <
                                 area->width - 2 * WEFT_MARGIN;

    take_bottom(area, (is_one_line ? 1 : 2) * LINE_HEIGHT + 2, scene);
    for (guint i = 0; i < G_N_ELEMENTS(parts) && scene; i++)
        weft_request_add_label(
            request, scene, WEFT_INK_DIM_TEXT,
            (WeftPoint){area->x + WEFT_MARGIN + (is_one_line ? i * first : 0),
                        area->y + area->height + LINE_HEIGHT * (is_one_line ? 0.5 : i + 0.5)},
            WEFT_ALIGN_LEFT, area->width - 2 * WEFT_MARGIN, parts[i]);
}

/* FALSE if it would leave the stage too little. @all makes the room, and @shown is drawn in it. */
static gboolean
place(const WeftRequest *request, const GArray *all, const GArray *shown, WeftBox *area,
      WeftScene *scene)
{
    WeftBox box = {area->x + WEFT_MARGIN, area->y, area->width - 2 * WEFT_MARGIN, area->height};
    const double width = flow(request, all, box, TRUE, NULL) + WEFT_MARGIN;
    const double height = flow(request, all, box, FALSE, NULL);
    const double beside = MIN((area->width - width) / MIN_STAGE_ASPECT, area->height);
    const double above = MIN(area->width / MIN_STAGE_ASPECT, area->height - height);

    if (MAX(beside, above) < MIN_STAGE_SHARE * MIN(area->width / MIN_STAGE_ASPECT, area->height))
        return FALSE;
    if (beside >= above) {
        if (scene)
            weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                               (WeftBox){area->x, area->y, width, area->height});
        *area = (WeftBox){area->x + width, area->y, area->width - width, area->height};
    } else {
        take_bottom(area, height, scene);
        box.y = area->y + area->height;
    }
    if (scene)
        flow(request, shown, box, beside >= above, scene);
    return TRUE;
}

void
weft_key_lay_out(const WeftKeyContent *content, WeftBox *area, WeftScene *scene)
{
    const WeftRequest *request = content->request;
    g_autoptr(GArray) all = list_entries(content, FALSE);
    g_autoptr(GArray) shown = content->show && content->show->stage->is_dense
                                  ? list_entries(content, TRUE)
                                  : g_array_ref(all);
    guint n_colours = 0;

    if (request->model->n_collectives > 0)
        lay_out_note(request, area, scene);
    if (place(request, all, shown, area, scene))
        return;

    /* A small picture tells only the colours of its ranks. */
    while (g_array_index(all, Entry, n_colours).sign == WEFT_SIGN_RANK)
        g_array_index(all, Entry, n_colours++).room = NULL;
    for (guint i = 0; i < n_colours; i++)
        g_clear_pointer(&g_array_index(all, Entry, i).value, g_free);
    g_array_set_size(all, n_colours > 0 ? n_colours : ENTRIES_OF_SCALE);
    place(request, all, all, area, scene);
}

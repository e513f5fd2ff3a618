#include "config.h"

#include "ui/input/input.h"

#include "layout/geometry.h"
#include "layout/timeline/timeline.h"
#include "ui/scroller.h"

#include <math.h>

#define DATA_KEY "weft-timeline-keys"
/* Shares of the visible range. */
#define PAN_STEP 0.2
#define PLAYHEAD_STEP 0.02
/* For each second that a key is held. A tap counts as if it were held that long. */
#define ZOOM_PER_SECOND 12.0
#define PAN_PER_SECOND 1.2
#define TAP_SECONDS 0.1
#define MAX_FRAME_SECONDS 0.1
#define ROW_ZOOM_STEP 1.5

typedef enum {
    HELD_W = 1 << 0,
    HELD_A = 1 << 1,
    HELD_S = 1 << 2,
    HELD_D = 1 << 3,
} Held;

typedef struct {
    WeftCanvas *canvas;
    WeftSession *session;
    Held held;
    guint tick;
    gint64 moved_until_us;
} Input;

double
weft_timeline_keys_find_focus(WeftCanvas *canvas)
{
    GtkWidget *widget = GTK_WIDGET(canvas);
    const WeftTimeAxis axis = weft_canvas_get_axis(canvas);
    const double playhead_s =
        weft_session_get_settings(weft_canvas_get_session(canvas))->playhead_s;
    double x = -1;
    double y = -1;

    if (gtk_widget_get_realized(widget))
        gdk_window_get_device_position_double(
            gtk_widget_get_window(widget),
            gdk_seat_get_pointer(gdk_display_get_default_seat(gtk_widget_get_display(widget))), &x,
            &y, NULL);
    if (weft_box_contains(axis.area, weft_canvas_to_scene(canvas, x, y)))
        return weft_time_axis_to_seconds(&axis, weft_canvas_to_scene(canvas, x, y).x);
    return playhead_s > axis.from_s && playhead_s < axis.to_s ? playhead_s
                                                              : (axis.from_s + axis.to_s) / 2;
}

static void
move(const Input *input, Held held, double seconds)
{
    const int zoom = !!(held & HELD_W) - !!(held & HELD_S);
    const int pan = !!(held & HELD_D) - !!(held & HELD_A);

    if (zoom)
        weft_session_zoom(input->session, pow(ZOOM_PER_SECOND, zoom * seconds),
                          weft_timeline_keys_find_focus(input->canvas));
    if (pan)
        weft_session_pan(input->session, pan * PAN_PER_SECOND * seconds);
}

static gboolean
on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    Input *input = data;
    const gint64 now = g_get_monotonic_time();

    if (now > input->moved_until_us) {
        move(input, input->held,
             MIN((double)(now - input->moved_until_us) / G_USEC_PER_SEC, MAX_FRAME_SECONDS));
        input->moved_until_us = now;
    }
    return G_SOURCE_CONTINUE;
}

gboolean
weft_timeline_keys_hold(WeftCanvas *canvas, const GdkEventKey *event)
{
    static const char letters[] = "wasd";
    Input *input = g_object_get_data(G_OBJECT(canvas), DATA_KEY);
    const guint key = event ? gdk_keyval_to_lower(event->keyval) : 0;
    const char *letter = key >= 'a' && key <= 'z' ? strchr(letters, (int)key) : NULL;
    const Held held = letter ? 1U << (letter - letters) : 0;

    if (event && event->type == GDK_KEY_PRESS) {
        if (!held || event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK))
            return FALSE;
        if (!(input->held & held)) {
            move(input, held, TAP_SECONDS);
            input->moved_until_us = g_get_monotonic_time() + (gint64)(TAP_SECONDS * G_USEC_PER_SEC);
        }
        input->held |= held;
    } else {
        input->held &= event ? ~held : 0;
    }
    if (input->held && !input->tick)
        input->tick = gtk_widget_add_tick_callback(GTK_WIDGET(canvas), on_frame, input, NULL);
    if (!input->held && input->tick) {
        gtk_widget_remove_tick_callback(GTK_WIDGET(canvas), input->tick);
        input->tick = 0;
    }
    return held != 0;
}

void
weft_timeline_zoom_rows(WeftCanvas *canvas, double factor, double y)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);

    if (!scene || scene->n_rows == 0)
        return;

    g_auto(WeftSettings) settings = weft_session_copy_settings(weft_canvas_get_session(canvas));
    const WeftScroll present = weft_canvas_is_behind(canvas) && settings.rows.n_visible > 0
                                   ? settings.rows
                                   : scene->scroll;
    const double share = CLAMP((y - scene->rows_area.y) / scene->rows_area.height, 0, 1);
    const double n_visible = MAX(present.n_visible / factor, 1);

    settings.rows =
        n_visible < scene->n_rows
            ? (WeftScroll){MAX(present.first + (present.n_visible - n_visible) * share, 0),
                           n_visible}
            : (WeftScroll){0};
    weft_session_apply(weft_canvas_get_session(canvas), &settings);
}

static void
drop_menu(gpointer menu)
{
    gtk_widget_destroy(menu);
    g_object_unref(menu);
}

void
weft_timeline_show_menu(WeftCanvas *canvas, const GdkEvent *event)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource(WEFT_RESOURCE_PATH "/timeline-menu.ui");
    GtkMenu *menu =
        GTK_MENU(gtk_menu_new_from_model(G_MENU_MODEL(gtk_builder_get_object(builder, "menu"))));

    gtk_menu_attach_to_widget(menu, GTK_WIDGET(canvas), NULL);
    /* The last one goes when the next is made. */
    g_object_set_data_full(G_OBJECT(canvas), "weft-timeline-menu", g_object_ref(menu), drop_menu);
    if (event)
        gtk_menu_popup_at_pointer(menu, event);
    else
        gtk_menu_popup_at_widget(menu, GTK_WIDGET(canvas), GDK_GRAVITY_NORTH_WEST,
                                 GDK_GRAVITY_NORTH_WEST, NULL);
}

static gboolean
on_popup_menu(WeftCanvas *canvas)
{
    weft_timeline_show_menu(canvas, NULL);
    return TRUE;
}

/* The call at the playhead on another row, or that row itself. */
static void
select_row(const Input *input, int distance)
{
    const WeftRequest request = weft_canvas_get_request(input->canvas);
    const WeftSettings *settings = &request.settings;
    const WeftLocationId location = weft_timeline_find_neighbour(
        &request, weft_subject_get_location(request.model, settings->selection), distance);
    const gboolean is_in_view =
        settings->playhead_s >= settings->from_s && settings->playhead_s <= settings->to_s;
    g_auto(WeftSettings) next = weft_session_copy_settings(input->session);

    if (location == WEFT_NONE)
        return;
    next.playhead_s = is_in_view ? settings->playhead_s : (settings->from_s + settings->to_s) / 2;
    next.selection = weft_subject_for_time(request.model, location,
                                           weft_model_to_ticks(request.model, next.playhead_s), 0);
    if (next.selection.kind == WEFT_SUBJECT_NONE)
        next.selection = (WeftSubject){WEFT_SUBJECT_LOCATION, location};
    next.rows = weft_timeline_find_scroll(&request, location);
    weft_session_apply(input->session, &next);
}

/* As in text: the playhead is the end that moves. */
static void
move_playhead(const Input *input, double direction, gboolean selects)
{
    const WeftSettings *settings = weft_session_get_settings(input->session);
    const double start_s = CLAMP(settings->playhead_s, settings->from_s, settings->to_s);
    const double end_s =
        CLAMP(start_s + direction * PLAYHEAD_STEP * (settings->to_s - settings->from_s),
              settings->from_s, settings->to_s);
    const double fixed_s = start_s == settings->selected_to_s     ? settings->selected_from_s
                           : start_s == settings->selected_from_s ? settings->selected_to_s
                                                                  : start_s;

    weft_session_set_playhead(input->session, end_s);
    if (selects)
        weft_session_select_range(input->session, fixed_s, end_s);
}

static gboolean
on_key_press(Input *input, GdkEventKey *event)
{
    const GdkModifierType modifiers = event->state & gtk_accelerator_get_default_mod_mask();
    const WeftPoint arrow = weft_input_read_arrow(event);
    const gboolean has_selection =
        weft_session_get_settings(input->session)->selection.kind != WEFT_SUBJECT_NONE;

    if (arrow.x != 0 && modifiers == 0)
        weft_session_pan(input->session, arrow.x * PAN_STEP);
    else if (arrow.x != 0 && (modifiers == GDK_SHIFT_MASK || modifiers == GDK_CONTROL_MASK))
        move_playhead(input, arrow.x, modifiers == GDK_SHIFT_MASK);
    else if (arrow.y != 0 && modifiers == GDK_CONTROL_MASK)
        weft_timeline_zoom_rows(input->canvas, pow(ROW_ZOOM_STEP, -arrow.y), 0);
    else if (arrow.y != 0 && modifiers == 0 && !has_selection &&
             weft_scroller_turn_wheel(input->canvas, arrow.y))
        return GDK_EVENT_STOP;
    else if ((arrow.y != 0 || weft_input_is_enter(event)) && modifiers == 0)
        select_row(input, (int)arrow.y);
    else
        return weft_scroller_press_key(input->canvas, event);
    return GDK_EVENT_STOP;
}

static void
reveal(WeftCanvas *canvas, WeftLocationId location)
{
    const WeftRequest request = weft_canvas_get_request(canvas);
    g_auto(WeftSettings) settings = weft_session_copy_settings(weft_canvas_get_session(canvas));

    settings.rows = weft_timeline_find_scroll(&request, location);
    weft_session_apply(weft_canvas_get_session(canvas), &settings);
}

void
weft_timeline_keys_attach(WeftCanvas *canvas)
{
    Input *input = g_new(Input, 1);

    *input = (Input){canvas, weft_canvas_get_session(canvas)};
    g_object_set_data_full(G_OBJECT(canvas), DATA_KEY, input, g_free);
    gtk_widget_set_can_focus(GTK_WIDGET(canvas), TRUE);
    g_signal_connect_swapped(canvas, "key-press-event", G_CALLBACK(on_key_press), input);
    g_signal_connect(canvas, "popup-menu", G_CALLBACK(on_popup_menu), NULL);
    g_signal_connect_object(input->session, "reveal", G_CALLBACK(reveal), canvas,
                            G_CONNECT_SWAPPED);
}

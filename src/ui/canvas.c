#include "config.h"

#include "ui/canvas.h"

#include "layout/details/details.h"
#include "layout/geometry.h"
#include "ui/picture-job.h"

#include <glib/gi18n.h>
#include <math.h>

/* A theme is dark if its views' background is darker than this. */
#define DARK 0.5
#define LARGE_TYPE_ZOOM 1.5
#define USUAL_DOTS_PER_INCH 96.0
#define MAX_TEXT_ZOOM 2.0
#define PROGRESS_HEIGHT 3.0
#define LEAST_PROGRESS 0.03
/* A job that is further on than this is left to finish, so that a moving range still gets pictures.
 */
#define NEARLY_DONE 0.6
#define CURSOR_WIDTH 2.0

enum {
    WATCH_INTERVAL_MS = 120,
    /* Around a shape of the overlay, for outlines. */
    DAMAGE_MARGIN = 3,
};

struct _WeftCanvas {
    GtkDrawingArea parent;
    const WeftView *view;
    WeftSession *session;
    const char *font_family;
    WeftStyle style;
    double zoom;

    WeftScene *scene;
    cairo_surface_t *image; /* of the scene */
    cairo_surface_t *spare;
    WeftScene *overlay;
    WeftBox cursor;

    gboolean is_stale; /* No job has the present settings. */
    /* The job under way is of no more use. A moving playhead never does that, or the sums that all
     * frames share would never be finished. */
    gboolean is_superseded;
    gboolean is_refining; /* The job only makes the whole picture of the draft that is shown. */
    WeftJob *job;
    guint start_source;
    guint watch_source;
    gboolean shows_progress;
};

G_DEFINE_TYPE(WeftCanvas, weft_canvas, GTK_TYPE_DRAWING_AREA)

static guint painted_signal;

static void start_job(WeftCanvas *canvas);

WeftRequest
weft_canvas_get_request(WeftCanvas *canvas)
{
    GtkWidget *widget = GTK_WIDGET(canvas);

    return (WeftRequest){
        .model = weft_session_get_model(canvas->session),
        .settings = *weft_session_get_settings(canvas->session),
        .width = gtk_widget_get_allocated_width(widget) / canvas->zoom,
        .height = gtk_widget_get_allocated_height(widget) / canvas->zoom,
        .scale = gtk_widget_get_scale_factor(widget) * canvas->zoom,
        .measurer = weft_typesetter_get_measurer(weft_typesetter_get(canvas->font_family)),
        .has_controls = TRUE,
        .memo = weft_session_get_memo(canvas->session),
        .diagnosis = weft_session_get_diagnosis(canvas->session),
        .comparison = weft_session_get_comparison(canvas->session),
    };
}

static void
remove_source(guint *source)
{
    if (*source)
        g_source_remove(*source);
    *source = 0;
}

/* The overlay's text lies on its boxes. */
static void
queue_overlay(WeftCanvas *canvas)
{
    for (guint i = 0; canvas->overlay && i < canvas->overlay->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(canvas->overlay, i);
        const WeftBox box = weft_shape_get_bounds(shape);

        if (shape->kind == WEFT_SHAPE_BOX || shape->kind == WEFT_SHAPE_DISC)
            gtk_widget_queue_draw_area(GTK_WIDGET(canvas),
                                       (int)(box.x * canvas->zoom) - DAMAGE_MARGIN,
                                       (int)(box.y * canvas->zoom) - DAMAGE_MARGIN,
                                       (int)(box.width * canvas->zoom) + 2 * DAMAGE_MARGIN,
                                       (int)(box.height * canvas->zoom) + 2 * DAMAGE_MARGIN);
    }
}

static void
lay_out_overlay(WeftCanvas *canvas)
{
    if (!canvas->scene || !canvas->view->lay_out_overlay)
        return;

    const WeftRequest request = weft_canvas_get_request(canvas);
    queue_overlay(canvas);
    g_clear_pointer(&canvas->overlay, weft_scene_free);
    canvas->overlay = weft_scene_new(request.width, request.height);
    weft_view_lay_out_overlay(canvas->view, &request, canvas->scene, canvas->overlay);
    queue_overlay(canvas);
}

/* A draft is made whole once the user has left it alone for a moment. */
static gboolean
refine(gpointer data)
{
    WeftCanvas *canvas = data;

    canvas->watch_source = 0;
    if (!canvas->is_stale && !canvas->job)
        start_job(canvas);
    return G_SOURCE_REMOVE;
}

static void
show_picture(WeftJob *job)
{
    WeftPictureJob *picture = (WeftPictureJob *)job;
    WeftCanvas *canvas = picture->owner;

    remove_source(&canvas->watch_source);
    canvas->shows_progress = FALSE;
    g_clear_pointer(&canvas->scene, weft_scene_free);
    canvas->scene = g_steal_pointer(&picture->scene);
    canvas->spare = canvas->image;
    canvas->image = g_steal_pointer(&picture->image);
    lay_out_overlay(canvas);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
    g_signal_emit(canvas, painted_signal, 0);
    if (canvas->is_stale && !canvas->job)
        start_job(canvas);
    else if (!canvas->job && canvas->scene && canvas->scene->is_draft)
        canvas->watch_source = g_timeout_add(WATCH_INTERVAL_MS, refine, canvas);
}

static gboolean
watch_job(gpointer data)
{
    WeftCanvas *canvas = data;

    canvas->watch_source = 0;
    canvas->shows_progress = TRUE;
    gtk_widget_queue_draw_area(GTK_WIDGET(canvas), 0, 0,
                               gtk_widget_get_allocated_width(GTK_WIDGET(canvas)),
                               (int)ceil(PROGRESS_HEIGHT * canvas->zoom));
    if (canvas->is_superseded && weft_progress_get(&canvas->job->progress) < NEARLY_DONE)
        start_job(canvas);
    else
        canvas->watch_source = g_timeout_add(WATCH_INTERVAL_MS, watch_job, canvas);
    return G_SOURCE_REMOVE;
}

static void
start_job(WeftCanvas *canvas)
{
    static const WeftJobKind kind = {sizeof(WeftPictureJob), weft_picture_job_run, show_picture,
                                     weft_picture_job_clear};

    if (!gtk_widget_get_mapped(GTK_WIDGET(canvas)) || !weft_session_get_model(canvas->session))
        return;

    WeftPictureJob *picture = (WeftPictureJob *)weft_job_new(&kind, canvas->session);
    picture->view = canvas->view;
    picture->request = weft_canvas_get_request(canvas);
    picture->font_family = canvas->font_family;
    picture->style = canvas->style;
    picture->owner = canvas;
    picture->image = g_steal_pointer(&canvas->spare);
    picture->request.allows_draft = canvas->is_stale || canvas->job;
    canvas->is_refining = !picture->request.allows_draft;
    canvas->is_stale = canvas->is_superseded = FALSE;
    weft_job_start(&picture->job, &canvas->job);
    remove_source(&canvas->watch_source);
    canvas->watch_source = g_timeout_add(WATCH_INTERVAL_MS, watch_job, canvas);
}

static gboolean
start_when_idle(gpointer data)
{
    WeftCanvas *canvas = data;

    canvas->start_source = 0;
    if (canvas->is_stale && !canvas->job)
        start_job(canvas);
    return G_SOURCE_REMOVE;
}

/* The changes that one event makes share a job. */
static void
refresh(WeftCanvas *canvas)
{
    if (canvas->job && canvas->is_refining) {
        weft_job_cancel(&canvas->job);
        remove_source(&canvas->watch_source);
    }
    canvas->is_stale = TRUE;
    if (!canvas->start_source && gtk_widget_get_mapped(GTK_WIDGET(canvas)))
        canvas->start_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, start_when_idle, canvas, NULL);
}

static void
invalidate(WeftCanvas *canvas)
{
    canvas->is_superseded = TRUE;
    refresh(canvas);
}

static void
stop_job(WeftCanvas *canvas)
{
    canvas->is_stale |= canvas->job || (canvas->scene && canvas->scene->is_draft);
    canvas->shows_progress = FALSE;
    weft_job_cancel(&canvas->job);
    remove_source(&canvas->start_source);
    remove_source(&canvas->watch_source);
}

/* Its subjects are rows of the old model. */
static void
forget_picture(WeftCanvas *canvas)
{
    stop_job(canvas);
    g_clear_pointer(&canvas->scene, weft_scene_free);
    g_clear_pointer(&canvas->overlay, weft_scene_free);
    g_clear_pointer(&canvas->image, cairo_surface_destroy);
    g_clear_pointer(&canvas->spare, cairo_surface_destroy);
}

static void
on_changed(WeftCanvas *canvas, WeftChange changes)
{
    const WeftSettings *settings = weft_session_get_settings(canvas->session);
    WeftChange followed = canvas->view->follows;

    if (followed & WEFT_CHANGE_SELECTED_RANGE && weft_settings_have_selected_range(settings))
        followed &= ~(WeftChange)WEFT_CHANGE_RANGE;
    if (changes & followed & ~(WeftChange)(WEFT_CHANGE_PLAYHEAD | WEFT_CHANGE_STAGE))
        invalidate(canvas);
    else if (changes & followed)
        refresh(canvas);
    if (gtk_widget_get_mapped(GTK_WIDGET(canvas)) && changes & ~followed)
        lay_out_overlay(canvas);
}

static void
paint_cursor(WeftCanvas *canvas, const WeftPalette *palette, cairo_t *cairo)
{
    const WeftBox whole = {0, 0, canvas->scene->width, canvas->scene->height};
    const WeftBox box = canvas->cursor.width > 0 ? canvas->cursor : whole;

    weft_colour_set_source(palette->inks[WEFT_INK_TEXT], canvas->cursor.width > 0 ? 1 : 0.3, cairo);
    cairo_set_line_width(cairo, CURSOR_WIDTH);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_stroke(cairo);
}

static gboolean
draw(GtkWidget *widget, cairo_t *cairo)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);
    const WeftPalette palette = weft_palette_for_style(canvas->style, NULL);
    const double width = gtk_widget_get_allocated_width(widget) / canvas->zoom;
    const double height = gtk_widget_get_allocated_height(widget) / canvas->zoom;

    cairo_scale(cairo, canvas->zoom, canvas->zoom);
    if (!canvas->scene || canvas->scene->width < width || canvas->scene->height < height) {
        weft_colour_set_source(palette.inks[WEFT_INK_BACKGROUND], 1, cairo);
        cairo_paint(cairo);
    }
    if (canvas->scene && cairo_surface_status(canvas->image) == CAIRO_STATUS_SUCCESS) {
        cairo_set_source_surface(cairo, canvas->image, 0, 0);
        cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
        cairo_paint(cairo);
    }
    if (canvas->overlay)
        weft_painter_paint(&(WeftPainter){weft_typesetter_get(canvas->font_family), canvas->style},
                           canvas->overlay, cairo);
    if (canvas->scene && gtk_widget_has_visible_focus(widget))
        paint_cursor(canvas, &palette, cairo);
    if (canvas->shows_progress && canvas->job) {
        weft_colour_set_source(palette.inks[WEFT_INK_BAR], 1, cairo);
        cairo_rectangle(cairo, 0, 0,
                        width * MAX(weft_progress_get(&canvas->job->progress), LEAST_PROGRESS),
                        PROGRESS_HEIGHT);
        cairo_fill(cairo);
    }
    return GDK_EVENT_PROPAGATE;
}

static void
map(GtkWidget *widget)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);

    GTK_WIDGET_CLASS(weft_canvas_parent_class)->map(widget);
    lay_out_overlay(canvas);
    if (canvas->is_stale)
        invalidate(canvas);
}

static void
unmap(GtkWidget *widget)
{
    stop_job(WEFT_CANVAS(widget));
    GTK_WIDGET_CLASS(weft_canvas_parent_class)->unmap(widget);
}

static void
size_allocate(GtkWidget *widget, GtkAllocation *allocation)
{
    const gboolean is_same = allocation->width == gtk_widget_get_allocated_width(widget) &&
                             allocation->height == gtk_widget_get_allocated_height(widget);

    GTK_WIDGET_CLASS(weft_canvas_parent_class)->size_allocate(widget, allocation);
    if (!is_same)
        invalidate(WEFT_CANVAS(widget));
}

static void
style_updated(GtkWidget *widget)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);
    GdkRGBA base;

    GTK_WIDGET_CLASS(weft_canvas_parent_class)->style_updated(widget);

    const char *family = pango_font_description_get_family(
        pango_context_get_font_description(gtk_widget_get_pango_context(widget)));
    const gboolean is_dark = gtk_style_context_lookup_color(gtk_widget_get_style_context(widget),
                                                            "theme_base_color", &base) &&
                             base.green < DARK;
    const gboolean is_large = gtk_style_context_has_class(
        gtk_widget_get_style_context(gtk_widget_get_toplevel(widget)), WEFT_LARGE_TYPE_CLASS);
    const double text_zoom =
        round(4 * gdk_screen_get_resolution(gtk_widget_get_screen(widget)) / USUAL_DOTS_PER_INCH) /
        4;
    const double zoom = CLAMP(text_zoom, 1, MAX_TEXT_ZOOM) * (is_large ? LARGE_TYPE_ZOOM : 1);
    const WeftStyle style = is_dark ? WEFT_STYLE_DARK : WEFT_STYLE_LIGHT;

    family = g_intern_string(family ? family : "sans-serif");
    if (family != canvas->font_family || style != canvas->style || zoom != canvas->zoom)
        invalidate(canvas);
    canvas->font_family = family;
    canvas->style = style;
    canvas->zoom = zoom;
}

static char *
dup_description(WeftCanvas *canvas, WeftSubject subject, double x)
{
    const WeftRequest request = weft_canvas_get_request(canvas);
    g_autoptr(WeftDetails) details = weft_details_new(request.model);

    weft_details_describe_shape(details, &request, canvas->scene, subject, x);
    return weft_details_dup_text(details);
}

char *
weft_canvas_dup_description(WeftCanvas *canvas, WeftPoint point)
{
    return canvas->scene ? dup_description(canvas, weft_scene_pick(canvas->scene, point), point.x)
                         : NULL;
}

static gboolean
query_tooltip(GtkWidget *widget, int x, int y, gboolean is_keyboard, GtkTooltip *tooltip)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);
    g_autofree char *text = weft_canvas_dup_description(
        canvas, is_keyboard ? weft_box_get_centre(canvas->cursor)
                            : weft_canvas_to_scene(canvas, x + 0.5, y + 0.5));

    if (!text || gtk_widget_has_grab(widget))
        return FALSE;

    g_auto(GStrv) parts = g_strsplit(text, "\n", 2);
    g_autofree char *markup = g_markup_printf_escaped(
        "<b>%s</b>%s%s", parts[0], parts[1] ? "\n" : "", parts[1] ? parts[1] : "");
    gtk_tooltip_set_markup(tooltip, markup);
    return TRUE;
}

/* GTK asks for a tooltip only on the second motion within a widget. */
static gboolean
enter_notify_event(GtkWidget *widget, GdkEventCrossing *event)
{
    gtk_widget_trigger_tooltip_query(widget);
    return GDK_EVENT_PROPAGATE;
}

static void
finalize(GObject *object)
{
    forget_picture(WEFT_CANVAS(object));
    g_clear_object(&WEFT_CANVAS(object)->session);
    G_OBJECT_CLASS(weft_canvas_parent_class)->finalize(object);
}

static void
weft_canvas_class_init(WeftCanvasClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->draw = draw;
    widget_class->map = map;
    widget_class->unmap = unmap;
    widget_class->size_allocate = size_allocate;
    widget_class->style_updated = style_updated;
    widget_class->query_tooltip = query_tooltip;
    widget_class->enter_notify_event = enter_notify_event;
    gtk_widget_class_set_accessible_role(widget_class, ATK_ROLE_CHART);
    painted_signal = g_signal_new("painted", WEFT_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
weft_canvas_init(WeftCanvas *canvas)
{
    canvas->is_stale = TRUE;
    canvas->zoom = 1;
    canvas->font_family = g_intern_static_string("sans-serif");
    gtk_widget_add_events(GTK_WIDGET(canvas), GDK_ENTER_NOTIFY_MASK | GDK_LEAVE_NOTIFY_MASK |
                                                  GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK |
                                                  GDK_POINTER_MOTION_MASK | GDK_BUTTON_PRESS_MASK |
                                                  GDK_BUTTON_RELEASE_MASK |
                                                  GDK_TOUCHPAD_GESTURE_MASK);
    g_signal_connect(canvas, "notify::scale-factor", G_CALLBACK(invalidate), NULL);
}

WeftCanvas *
weft_canvas_new(const WeftView *view, WeftSession *session)
{
    WeftCanvas *canvas =
        g_object_new(WEFT_TYPE_CANVAS, "visible", TRUE, "has-tooltip", TRUE, "hexpand", TRUE, NULL);

    canvas->view = view;
    canvas->session = g_object_ref(session);
    atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(canvas)), _(view->title));
    g_signal_connect_object(session, "trace-changed", G_CALLBACK(forget_picture), canvas,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), canvas, G_CONNECT_SWAPPED);
    return canvas;
}

const WeftView *
weft_canvas_get_view(WeftCanvas *canvas)
{
    return canvas->view;
}

WeftSession *
weft_canvas_get_session(WeftCanvas *canvas)
{
    return canvas->session;
}

const WeftScene *
weft_canvas_get_scene(WeftCanvas *canvas)
{
    return canvas->scene;
}

gboolean
weft_canvas_is_behind(WeftCanvas *canvas)
{
    return canvas->is_stale || (canvas->job && !canvas->is_refining);
}

WeftPoint
weft_canvas_to_scene(WeftCanvas *canvas, double x, double y)
{
    return (WeftPoint){x / canvas->zoom, y / canvas->zoom};
}

WeftTimeAxis
weft_canvas_get_axis(WeftCanvas *canvas)
{
    const WeftSettings *settings = weft_session_get_settings(canvas->session);

    return (WeftTimeAxis){canvas->scene ? canvas->scene->axis.area : (WeftBox){0}, settings->from_s,
                          settings->to_s};
}

void
weft_canvas_set_cursor_shape(WeftCanvas *canvas, const WeftShape *shape)
{
    g_autofree char *text = shape ? dup_description(canvas, shape->subject, 0) : NULL;

    canvas->cursor = shape ? weft_shape_get_bounds(shape) : (WeftBox){0};
    atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(canvas)), text ? text : "");
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

void
weft_canvas_set_pointer(WeftCanvas *canvas, const char *name)
{
    GtkWidget *widget = GTK_WIDGET(canvas);
    g_autoptr(GdkCursor) cursor =
        name ? gdk_cursor_new_from_name(gtk_widget_get_display(widget), name) : NULL;

    gdk_window_set_cursor(gtk_widget_get_window(widget), cursor);
}

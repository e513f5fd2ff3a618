#include "config.h"

#include "ui/canvas.h"

#include "layout/description.h"
#include "render/painter.h"

#include <glib/gi18n.h>
#include <math.h>

/* A theme is dark if its views' background is darker than this. */
#define DARK 0.5

struct _WeftCanvas {
    GtkDrawingArea parent;
    const WeftView *view;
    WeftSession *session;
    WeftPainter painter;
    WeftScene *scene;
    cairo_surface_t *image; /* of the scene */
    gboolean is_stale;
    WeftScene *playhead; /* The layer over it. */
};

G_DEFINE_TYPE(WeftCanvas, weft_canvas, GTK_TYPE_DRAWING_AREA)

WeftRequest
weft_canvas_get_request(WeftCanvas *canvas)
{
    GtkWidget *widget = GTK_WIDGET(canvas);

    return (WeftRequest){
        .model = weft_session_get_model(canvas->session),
        .settings = *weft_session_get_settings(canvas->session),
        .width = gtk_widget_get_allocated_width(widget),
        .height = gtk_widget_get_allocated_height(widget),
        .scale = (guint)gtk_widget_get_scale_factor(widget),
    };
}

static void
invalidate(WeftCanvas *canvas)
{
    canvas->is_stale = TRUE;
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

/* Its subjects are rows of the old model. */
static void
forget_scene(WeftCanvas *canvas)
{
    g_clear_pointer(&canvas->scene, weft_scene_free);
    invalidate(canvas);
}

static void
choose_style(WeftCanvas *canvas)
{
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(canvas));
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(GTK_WIDGET(canvas)));
    GdkRGBA base;

    gboolean is_dark =
        gtk_style_context_lookup_color(style, "theme_base_color", &base) && base.green < DARK;
    canvas->painter.palette = is_dark ? &weft_dark_palette : &weft_light_palette;
    canvas->painter.typesetter = weft_typesetter_new(pango_font_description_get_family(font));
}

static void
lay_out_playhead(WeftCanvas *canvas)
{
    WeftRequest request = weft_canvas_get_request(canvas);

    request.measurer = weft_typesetter_get_measurer(canvas->painter.typesetter);
    g_clear_pointer(&canvas->playhead, weft_scene_free);
    canvas->playhead = weft_scene_new(request.width, request.height);
    weft_view_lay_out_playhead(canvas->view, &request, canvas->scene, canvas->playhead);
}

static void
refresh(WeftCanvas *canvas)
{
    WeftRequest request = weft_canvas_get_request(canvas);

    if (!canvas->painter.typesetter)
        choose_style(canvas);
    request.measurer = weft_typesetter_get_measurer(canvas->painter.typesetter);
    g_clear_pointer(&canvas->scene, weft_scene_free);
    canvas->scene = weft_view_lay_out(canvas->view, &request);

    if (!canvas->image)
        canvas->image = weft_painter_new_image(request.width, request.height, request.scale);
    if (cairo_surface_status(canvas->image) == CAIRO_STATUS_SUCCESS)
        weft_painter_paint_image(&canvas->painter, canvas->scene, canvas->image);
    lay_out_playhead(canvas);
    canvas->is_stale = FALSE;
}

static gboolean
draw(GtkWidget *widget, cairo_t *cairo)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);

    if (!weft_session_get_model(canvas->session))
        return GDK_EVENT_PROPAGATE;
    if (canvas->is_stale)
        refresh(canvas);
    cairo_set_source_surface(cairo, canvas->image, 0, 0);
    cairo_paint(cairo);
    weft_painter_paint(&canvas->painter, canvas->playhead, cairo);
    return GDK_EVENT_PROPAGATE;
}

/* The layer's text lies on its boxes. */
static void
queue_playhead(WeftCanvas *canvas)
{
    for (guint i = 0; i < canvas->playhead->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(canvas->playhead, i);
        const WeftBox box = shape->box.area;

        if (shape->kind == WEFT_SHAPE_BOX)
            gtk_widget_queue_draw_area(GTK_WIDGET(canvas), (int)box.x - 1, (int)box.y - 1,
                                       (int)box.width + 3, (int)box.height + 3);
    }
}

static void
move_playhead(WeftCanvas *canvas)
{
    if (canvas->is_stale || !canvas->view->lay_out_playhead) {
        invalidate(canvas);
        return;
    }
    queue_playhead(canvas);
    lay_out_playhead(canvas);
    queue_playhead(canvas);
}

static void
drop_image(WeftCanvas *canvas)
{
    g_clear_pointer(&canvas->image, cairo_surface_destroy);
    invalidate(canvas);
}

static void
size_allocate(GtkWidget *widget, GtkAllocation *allocation)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);

    GTK_WIDGET_CLASS(weft_canvas_parent_class)->size_allocate(widget, allocation);
    if (!canvas->scene || canvas->scene->width != allocation->width ||
        canvas->scene->height != allocation->height)
        drop_image(canvas);
}

static void
style_updated(GtkWidget *widget)
{
    WeftCanvas *canvas = WEFT_CANVAS(widget);

    GTK_WIDGET_CLASS(weft_canvas_parent_class)->style_updated(widget);
    g_clear_pointer(&canvas->painter.typesetter, weft_typesetter_free);
    invalidate(canvas);
}

WeftTimeAxis
weft_canvas_get_axis(WeftCanvas *canvas)
{
    const WeftSettings *settings = weft_session_get_settings(canvas->session);

    return (WeftTimeAxis){canvas->scene ? canvas->scene->axis.area : (WeftBox){0}, settings->from_s,
                          settings->to_s};
}

char *
weft_canvas_dup_description(WeftCanvas *canvas, WeftPoint point)
{
    const WeftModel *model = weft_session_get_model(canvas->session);

    if (!canvas->scene)
        return NULL;

    WeftSubject subject = weft_scene_pick(canvas->scene, point);
    WeftTicks playhead =
        weft_model_to_ticks(model, weft_session_get_settings(canvas->session)->playhead_s);
    WeftSpan span = {playhead, playhead};
    if (subject.kind == WEFT_SUBJECT_TRACK) {
        span.start = weft_model_to_ticks(
            model, weft_time_axis_to_seconds(&canvas->scene->axis, floor(point.x)));
        span.end = weft_model_to_ticks(
            model, weft_time_axis_to_seconds(&canvas->scene->axis, floor(point.x) + 1));
    }
    return weft_description_dup(model, subject, span);
}

static gboolean
query_tooltip(GtkWidget *widget, int x, int y, gboolean is_keyboard, GtkTooltip *tooltip)
{
    g_autofree char *text =
        is_keyboard
            ? NULL
            : weft_canvas_dup_description(WEFT_CANVAS(widget), (WeftPoint){x + 0.5, y + 0.5});

    if (!text)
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
    WeftCanvas *canvas = WEFT_CANVAS(object);

    g_clear_object(&canvas->session);
    g_clear_pointer(&canvas->painter.typesetter, weft_typesetter_free);
    g_clear_pointer(&canvas->scene, weft_scene_free);
    g_clear_pointer(&canvas->playhead, weft_scene_free);
    g_clear_pointer(&canvas->image, cairo_surface_destroy);
    G_OBJECT_CLASS(weft_canvas_parent_class)->finalize(object);
}

static void
weft_canvas_class_init(WeftCanvasClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->draw = draw;
    widget_class->size_allocate = size_allocate;
    widget_class->style_updated = style_updated;
    widget_class->query_tooltip = query_tooltip;
    widget_class->enter_notify_event = enter_notify_event;
}

static void
weft_canvas_init(WeftCanvas *canvas)
{
    canvas->is_stale = TRUE;
    gtk_widget_add_events(GTK_WIDGET(canvas), GDK_ENTER_NOTIFY_MASK);
    gtk_widget_set_has_tooltip(GTK_WIDGET(canvas), TRUE);
    g_signal_connect(canvas, "notify::scale-factor", G_CALLBACK(drop_image), NULL);
}

void
weft_canvas_bind(WeftCanvas *canvas, const WeftView *view, WeftSession *session)
{
    canvas->view = view;
    canvas->session = g_object_ref(session);
    atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(canvas)), _(view->title));
    g_signal_connect_object(session, "trace-changed", G_CALLBACK(forget_scene), canvas,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "range-changed", G_CALLBACK(invalidate), canvas,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "playhead-changed", G_CALLBACK(move_playhead), canvas,
                            G_CONNECT_SWAPPED);
}

const WeftView *
weft_canvas_get_view(WeftCanvas *canvas)
{
    return canvas->view;
}

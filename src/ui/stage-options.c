#include "config.h"

#include "ui/stage-options.h"

#include "ui/input/input.h"

GtkWidget *
weft_stage_options_new(WeftCanvas *canvas)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource(WEFT_RESOURCE_PATH "/stage-options.ui");
    WeftSession *session = weft_canvas_get_session(canvas);
    GObject *options = g_object_ref(gtk_builder_get_object(builder, "options"));

    g_object_set(gtk_builder_get_object(builder, "topology_options"), "visible",
                 weft_canvas_get_view(canvas) == &weft_topology_view, NULL);
    g_object_set(gtk_builder_get_object(builder, "tear_off"), "visible",
                 weft_session_get_leader(session) == session, NULL);
    g_signal_connect_object(gtk_builder_get_object(builder, "fit"), "clicked",
                            G_CALLBACK(weft_stage_input_show_all), canvas, G_CONNECT_SWAPPED);
    g_clear_object(&builder);
    g_object_force_floating(options);
    return GTK_WIDGET(options);
}

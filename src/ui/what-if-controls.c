/* Each slider goes through round values, and has the run as it was recorded at 0. */
#include "config.h"

#include "ui/what-if-controls.h"

#include "layout/prediction/forecast.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_ADDED_S 1e-7
/* Where the slider has its middle if the trace does not show a bandwidth, in bytes a second. */
#define USUAL_BANDWIDTH 2.5e10

enum {
    /* Round values go 1, 2, 5, 10. */
    STEPS_PER_DECADE = 3,
    N_LOWER_LATENCIES = 4,
    N_HIGHER_LATENCIES = 5 * STEPS_PER_DECADE + 1,
    N_LOWER_BANDWIDTHS = 4 * STEPS_PER_DECADE,
    N_HIGHER_BANDWIDTHS = 2 * STEPS_PER_DECADE,
    N_LOWER_SPEEDS = 3,
    REGION_CHARACTERS = 14,
};

static const double speeds[] = {0.25, 0.5, 0.8, 1, 1.1, 1.25, 1.5, 2, 3, 4, 5, 10, 100};

struct _WeftWhatIfControls {
    GtkGrid parent;
    GtkRange *latency;
    GtkRange *bandwidth;
    GtkRange *speed;
    GtkLabel *latency_value;
    GtkLabel *bandwidth_value;
    GtkLabel *speed_value;
    GtkToggleButton *ideal;
    GtkToggleButton *shared;
    GtkComboBoxText *region;

    double recorded_latency_s;
    double recorded_bandwidth;
    gboolean is_being_set;
};

G_DEFINE_TYPE(WeftWhatIfControls, weft_what_if_controls, GTK_TYPE_GRID)

static guint changed_signal;

/* Step 0 is 1. */
static double
get_round_value(int step)
{
    static const double digits[STEPS_PER_DECADE] = {1, 2, 5};
    const int decade = (int)floor((double)step / STEPS_PER_DECADE);

    return digits[step - decade * STEPS_PER_DECADE] * pow(10, decade);
}

static int
get_position(GtkRange *slider)
{
    return (int)lround(gtk_range_get_value(slider));
}

static double
get_added_latency(WeftWhatIfControls *controls)
{
    const int position = get_position(controls->latency);

    if (position > 0)
        return LEAST_ADDED_S * get_round_value(position - 1);
    return gtk_toggle_button_get_active(controls->ideal)
               ? 0
               : controls->recorded_latency_s * position / N_LOWER_LATENCIES;
}

static double
get_bandwidth(WeftWhatIfControls *controls)
{
    const int position = get_position(controls->bandwidth);
    int above = 0;

    while (get_round_value(above) <= controls->recorded_bandwidth)
        above++;
    return position == 0 ? 0 : get_round_value(above + position - (position > 0));
}

WeftScenario
weft_what_if_controls_get_scenario(WeftWhatIfControls *controls, WeftSpeedUp *speed_up)
{
    const char *region = gtk_combo_box_get_active_id(GTK_COMBO_BOX(controls->region));
    const double bandwidth = get_bandwidth(controls);

    *speed_up =
        (WeftSpeedUp){g_intern_string(region ? region : "*"),
                      speeds[N_LOWER_SPEEDS + get_position(controls->speed)], region != NULL};
    return (WeftScenario){.latency_s = get_added_latency(controls),
                          .bandwidth = bandwidth,
                          .is_link_shared =
                              bandwidth > 0 && gtk_toggle_button_get_active(controls->shared),
                          .is_ideal = gtk_toggle_button_get_active(controls->ideal),
                          .speed_ups = speed_up,
                          .n_speed_ups = speed_up->factor != 1};
}

/* A screen reader would otherwise tell only the slider's position. Takes @text. */
static void
show_value(GtkRange *slider, GtkLabel *label, char *text)
{
    gtk_label_set_text(label, text);
    atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(slider)), text);
    g_free(text);
}

static void
on_moved(WeftWhatIfControls *controls)
{
    WeftSpeedUp speed_up;

    if (controls->is_being_set)
        return;

    const WeftScenario scenario = weft_what_if_controls_get_scenario(controls, &speed_up);
    show_value(controls->latency, controls->latency_value,
               scenario.latency_s != 0
                   ? weft_forecast_dup_added_latency(scenario.latency_s)
                   : g_strdup(scenario.is_ideal ? _("zero") : _("as recorded")));
    show_value(controls->bandwidth, controls->bandwidth_value,
               scenario.bandwidth > 0
                   ? weft_forecast_dup_bandwidth(scenario.bandwidth)
                   : g_strdup(scenario.is_ideal ? _("unlimited") : _("as recorded")));
    show_value(controls->speed, controls->speed_value, g_strdup_printf("%g×", speed_up.factor));
    gtk_widget_set_sensitive(GTK_WIDGET(controls->shared), scenario.bandwidth > 0);
    g_signal_emit(controls, changed_signal, 0);
}

void
weft_what_if_controls_reset(WeftWhatIfControls *controls)
{
    controls->is_being_set = TRUE;
    gtk_range_set_value(controls->latency, 0);
    gtk_range_set_value(controls->bandwidth, 0);
    gtk_range_set_value(controls->speed, 0);
    gtk_toggle_button_set_active(controls->ideal, FALSE);
    gtk_toggle_button_set_active(controls->shared, FALSE);
    gtk_combo_box_set_active(GTK_COMBO_BOX(controls->region), 0);
    controls->is_being_set = FALSE;
    on_moved(controls);
}

void
weft_what_if_controls_fit(WeftWhatIfControls *controls, const WeftTimetable *timetable,
                          const GArray *regions)
{
    const WeftModel *model = timetable->model;
    const WeftNetwork *network = &timetable->network;
    const double per_second = (double)model->ticks_per_second;

    controls->is_being_set = TRUE;
    controls->recorded_latency_s = network->latency / per_second;
    controls->recorded_bandwidth =
        network->per_byte > 0 ? per_second / network->per_byte : USUAL_BANDWIDTH;
    gtk_range_set_range(controls->latency, network->latency > 0 ? -N_LOWER_LATENCIES : 0,
                        N_HIGHER_LATENCIES);
    gtk_range_set_range(controls->bandwidth, -N_LOWER_BANDWIDTHS,
                        network->per_byte > 0 ? N_HIGHER_BANDWIDTHS : 0);
    gtk_combo_box_text_remove_all(controls->region);
    gtk_combo_box_text_append(controls->region, NULL, _("All computing"));
    for (guint i = 0; i < regions->len; i++) {
        const char *name =
            weft_model_get_region_name(model, g_array_index(regions, WeftRegionId, i));

        gtk_combo_box_text_append(controls->region, name, name);
    }
    weft_what_if_controls_reset(controls);
}

static void
grab_focus(GtkWidget *widget)
{
    gtk_widget_grab_focus(GTK_WIDGET(WEFT_WHAT_IF_CONTROLS(widget)->latency));
}

/* Its children change as they go, when some of them are gone already. */
static void
destroy(GtkWidget *widget)
{
    WEFT_WHAT_IF_CONTROLS(widget)->is_being_set = TRUE;
    GTK_WIDGET_CLASS(weft_what_if_controls_parent_class)->destroy(widget);
}

static void
weft_what_if_controls_class_init(WeftWhatIfControlsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    widget_class->destroy = destroy;
    widget_class->grab_focus = grab_focus;
    changed_signal = g_signal_new("changed", WEFT_TYPE_WHAT_IF_CONTROLS, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                WEFT_RESOURCE_PATH "/what-if-controls.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, latency);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, bandwidth);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, speed);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, latency_value);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, bandwidth_value);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, speed_value);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, ideal);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, shared);
    gtk_widget_class_bind_template_child(widget_class, WeftWhatIfControls, region);
}

static void
set_up_slider(WeftWhatIfControls *controls, GtkRange *slider, int n_lower, int n_higher)
{
    gtk_range_set_range(slider, -n_lower, n_higher);
    gtk_range_set_increments(slider, 1, STEPS_PER_DECADE);
    gtk_scale_add_mark(GTK_SCALE(slider), 0, GTK_POS_BOTTOM, NULL);
    g_signal_connect_swapped(slider, "value-changed", G_CALLBACK(on_moved), controls);
}

static void
weft_what_if_controls_init(WeftWhatIfControls *controls)
{
    gtk_widget_init_template(GTK_WIDGET(controls));

    g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(controls->region));
    g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", REGION_CHARACTERS,
                 "max-width-chars", 2 * REGION_CHARACTERS, NULL);
    set_up_slider(controls, controls->latency, N_LOWER_LATENCIES, N_HIGHER_LATENCIES);
    set_up_slider(controls, controls->bandwidth, N_LOWER_BANDWIDTHS, N_HIGHER_BANDWIDTHS);
    set_up_slider(controls, controls->speed, N_LOWER_SPEEDS,
                  (int)G_N_ELEMENTS(speeds) - 1 - N_LOWER_SPEEDS);
    g_signal_connect_swapped(controls->ideal, "toggled", G_CALLBACK(on_moved), controls);
    g_signal_connect_swapped(controls->shared, "toggled", G_CALLBACK(on_moved), controls);
    g_signal_connect_swapped(controls->region, "changed", G_CALLBACK(on_moved), controls);
    on_moved(controls);
}

#include "config.h"

#include "ui/what-if.h"

#include "analysis/main-phase.h"
#include "analysis/prediction/pace.h"
#include "analysis/prediction/predicted-model.h"
#include "layout/prediction/forecast.h"
#include "layout/units.h"
#include "ui/form.h"
#include "ui/input/input.h"
#include "ui/job.h"
#include "ui/scroller.h"
#include "ui/what-if-controls.h"

#include <glib/gi18n.h>

#define DATA_KEY "weft-what-if"
#define FOLLOWED (WEFT_CHANGE_ROWS | WEFT_CHANGE_SCROLL | WEFT_CHANGE_FILTER | WEFT_CHANGE_COLOURS)

enum {
    LEAST_HEIGHT = 130,
    SPACING = 6,
    MARGIN = 12,
    LIMIT_CHARACTERS = 60,
    MAX_REGIONS = 24,
};

/* What all predictions of one trace start from. It belongs to the job while there is one. */
typedef struct {
    WeftTrace *trace;
    WeftDiagnosis *diagnosis;
    WeftTimetable *timetable;
    GArray *regions;
} Basis;

typedef struct {
    GtkWidget *box;
    GtkLabel *verdict;
    GtkSpinner *spinner;
    GtkWidget *limits_button;
    GtkLabel *limits;
    WeftWhatIfControls *controls;
    GtkWidget *timeline;

    WeftSession *recorded;
    WeftSession *predicted; /* NULL until there is a prediction. */
    Basis *basis;
    WeftJob *job;
    gboolean is_stale; /* The sliders have moved since the last job began. */
    gboolean is_linking;
    double end_s; /* The later end of the two runs' main phases. */
} WhatIf;

typedef struct {
    WeftJob job;
    WhatIf *owner;
    Basis *basis;
    WeftScenario scenario;
    WeftSpeedUp speed_up;
    WeftModel *model; /* NULL if the scenario changes nothing. */
    WeftCaveats caveats;
} Work;

static void predict(WhatIf *self);

static WhatIf *
get_what_if(gpointer box)
{
    return g_object_get_data(box, DATA_KEY);
}

static void
free_basis(Basis *basis)
{
    g_clear_pointer(&basis->timetable, weft_timetable_free);
    g_clear_pointer(&basis->regions, g_array_unref);
    weft_diagnosis_unref(basis->diagnosis);
    g_object_unref(basis->trace);
    g_free(basis);
}

static double
find_end(WeftSession *session)
{
    const WeftModel *model = weft_session_get_model(session);

    return weft_model_to_seconds(model, weft_main_phase_find(model).end);
}

static void
on_changed(GtkWidget *box, WeftChange changes, WeftSession *session)
{
    WhatIf *self = get_what_if(box);

    if (self && changes & WEFT_CHANGE_DIAGNOSIS && session == self->recorded && !self->basis)
        predict(self);
    if (!self || !self->predicted || self->is_linking)
        return;

    WeftSession *other = session == self->recorded ? self->predicted : self->recorded;
    const WeftSettings *settings = weft_session_get_settings(session);
    self->is_linking = TRUE;
    if (changes & WEFT_CHANGE_RANGE)
        weft_session_glide(other, settings->from_s, settings->to_s);
    if (changes & FOLLOWED && session == self->recorded) {
        g_auto(WeftSettings) followed = weft_session_copy_settings(other);

        weft_settings_take_over(&followed, settings, changes & FOLLOWED);
        /* These take a diagnosis, which would hold up each move of a slider. */
        followed.shows_waits = followed.shows_critical_path = FALSE;
        weft_session_apply(other, &followed);
    }
    self->is_linking = FALSE;
}

/* Both get room for the longer. A range that showed the end of the run goes on showing it. */
static void
make_room(WhatIf *self)
{
    WeftSession *last = self->predicted ? self->predicted : self->recorded;
    const WeftSettings *settings = weft_session_get_settings(self->recorded);
    const double end_s = MAX(find_end(self->recorded), find_end(last));
    const double reach_s =
        MAX(weft_settings_for_whole_run(weft_session_get_model(self->recorded)).to_s,
            weft_settings_for_whole_run(weft_session_get_model(last)).to_s);
    const double from_s = settings->from_s;
    const double to_s = settings->to_s;
    const gboolean shows_end = to_s >= self->end_s && from_s < MIN(end_s, self->end_s);

    self->is_linking = TRUE;
    weft_session_set_reach(self->recorded, reach_s);
    weft_session_set_reach(last, reach_s);
    if (shows_end && end_s != self->end_s)
        weft_session_glide(self->recorded, from_s, MIN(end_s + (to_s - self->end_s), reach_s));
    self->end_s = end_s;
    self->is_linking = FALSE;
}

static void
add_timeline(WhatIf *self, WeftTrace *trace)
{
    self->predicted = weft_session_new();
    self->end_s = find_end(self->recorded);

    WeftCanvas *timeline = weft_canvas_new(&weft_timeline_view, self->predicted);
    g_object_set(timeline, "height-request", LEAST_HEIGHT, "vexpand", TRUE, NULL);
    atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(timeline)), _("Predicted timeline"));
    weft_timeline_pointer_attach(timeline);
    weft_timeline_keys_attach(timeline);
    self->timeline = weft_scroller_wrap(timeline);
    gtk_container_add(GTK_CONTAINER(self->box), self->timeline);
    weft_session_set_trace(self->predicted, trace, NULL);
    g_signal_connect_object(self->predicted, "changed", G_CALLBACK(on_changed), self->box,
                            G_CONNECT_SWAPPED);
}

static void
tell(WhatIf *self, WeftCaveats caveats)
{
    const WeftModel *before = weft_session_get_model(self->recorded);
    const WeftModel *after = weft_session_get_model(self->predicted);
    const double recorded_s = weft_model_to_seconds(before, before->duration);
    const double predicted_s = weft_model_to_seconds(after, after->duration);
    g_autofree char *recorded = weft_units_dup_duration(recorded_s);
    g_autofree char *predicted = weft_units_dup_duration(predicted_s);
    g_autofree char *change = weft_forecast_dup_change(recorded_s, predicted_s);
    /* Translators: the timelines lie below and above this line. */
    g_autofree char *verdict = g_strdup_printf(_("Predicted below: %s (%s). Recorded above: %s."),
                                               predicted, change, recorded);
    g_autoptr(GString) limits = g_string_new(NULL);

    for (WeftCaveat caveat = 0; caveat < WEFT_N_CAVEATS; caveat++) {
        if (caveats & 1U << caveat)
            g_string_append_printf(limits, "%s%s", limits->len ? "\n\n" : "",
                                   weft_caveat_get_text(caveat));
    }

    /* The sliders then seem to do nothing. */
    const WeftCaveat reason = caveats & 1U << WEFT_CAVEAT_UNFINISHED ? WEFT_CAVEAT_UNFINISHED
                                                                     : WEFT_CAVEAT_NO_COMMUNICATION;
    g_autofree char *whole = caveats & 1U << reason
                                 ? g_strconcat(verdict, " ", weft_caveat_get_text(reason), NULL)
                                 : g_strdup(verdict);
    gtk_label_set_text(self->verdict, whole);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->verdict), whole);
    gtk_label_set_text(self->limits, limits->str);
    gtk_widget_set_visible(self->limits_button, caveats != 0);
}

static void
work_out(WeftJob *job)
{
    Work *work = (Work *)job;
    Basis *basis = work->basis;

    if (!basis->timetable) {
        basis->regions = weft_pacing_list_regions(&basis->diagnosis->turns, MAX_REGIONS);
        basis->timetable =
            weft_timetable_new(&basis->diagnosis->turns, WEFT_FITTED_LIMIT, &job->progress);
    }
    if (!basis->timetable)
        return;
    work->caveats = weft_caveats_find(basis->timetable, &work->scenario);
    if (weft_scenario_changes_anything(&work->scenario))
        work->model = weft_predicted_model_new(basis->timetable, &work->scenario, &job->progress);
}

static void
show_prediction(WeftJob *job)
{
    Work *work = (Work *)job;
    WhatIf *self = work->owner;
    g_autoptr(WeftTrace) trace =
        work->model ? weft_trace_new_derived(g_steal_pointer(&work->model), job->trace)
                    : g_object_ref(job->trace);
    const gboolean is_first = !self->predicted;

    self->is_linking = TRUE;
    if (is_first) {
        weft_what_if_controls_fit(self->controls, work->basis->timetable, work->basis->regions);
        gtk_widget_set_sensitive(GTK_WIDGET(self->controls), TRUE);
        add_timeline(self, trace);
    } else {
        weft_session_retime(self->predicted, trace);
    }
    self->basis = g_steal_pointer(&work->basis);
    make_room(self);
    on_changed(self->box, WEFT_CHANGE_RANGE | (is_first ? FOLLOWED : 0), self->recorded);
    tell(self, work->caveats);
    gtk_spinner_stop(self->spinner);
    if (is_first)
        gtk_widget_grab_focus(GTK_WIDGET(self->controls));
    if (self->is_stale)
        predict(self);
}

static void
clear_work(WeftJob *job)
{
    g_clear_pointer(&((Work *)job)->model, weft_model_free);
    g_clear_pointer(&((Work *)job)->basis, free_basis);
}

/* A job is never cancelled for a newer one, so that a slider that keeps moving still gets pictures.
 */
static void
predict(WhatIf *self)
{
    static const WeftJobKind kind = {sizeof(Work), work_out, show_prediction, clear_work};
    WeftDiagnosis *diagnosis = weft_session_get_diagnosis(self->recorded);

    if (!gtk_widget_get_visible(self->box) || self->job)
        return;
    gtk_spinner_start(self->spinner);
    if (!diagnosis)
        return;

    Work *work = (Work *)weft_job_new(&kind, self->recorded);
    work->owner = self;
    work->basis = g_steal_pointer(&self->basis);
    if (work->basis) {
        work->scenario = weft_what_if_controls_get_scenario(self->controls, &work->speed_up);
    } else {
        work->basis = g_new(Basis, 1);
        *work->basis = (Basis){g_object_ref(work->job.trace), weft_diagnosis_ref(diagnosis)};
    }
    self->is_stale = FALSE;
    weft_job_start(&work->job, &self->job);
}

static void
on_moved(GtkWidget *box)
{
    WhatIf *self = get_what_if(box);

    if (!self || !self->predicted)
        return;
    self->is_stale = TRUE;
    predict(self);
}

static void
stop(WhatIf *self)
{
    weft_job_cancel(&self->job);
    g_clear_pointer(&self->timeline, gtk_widget_destroy);
    if (self->predicted)
        g_signal_handlers_disconnect_by_data(self->predicted, self->box);
    g_clear_object(&self->predicted);
    g_clear_pointer(&self->basis, free_basis);
}

/* For another trace, or as it is shown or hidden. */
static void
start_over(GtkWidget *box)
{
    WhatIf *self = get_what_if(box);

    if (!self)
        return;
    stop(self);
    gtk_label_set_text(self->verdict, _("Preparing the prediction…"));
    gtk_widget_hide(self->limits_button);
    gtk_widget_set_sensitive(GTK_WIDGET(self->controls), FALSE);
    gtk_spinner_stop(self->spinner);
    predict(self);
}

static void
on_switched(GtkWidget *box)
{
    WhatIf *self = get_what_if(box);
    const gboolean had_room = self && self->predicted;

    start_over(box);
    if (had_room)
        make_room(self);
}

static void
switch_panel(GtkWidget *box, GVariant *state)
{
    gtk_widget_set_visible(box, g_variant_get_boolean(state));
}

static void
show_state(GtkWidget *box, GParamSpec *property, GSimpleAction *action)
{
    g_simple_action_set_state(action, g_variant_new_boolean(gtk_widget_get_visible(box)));
}

static void
on_destroy(GObject *box)
{
    g_autofree WhatIf *self = g_object_steal_data(box, DATA_KEY);

    if (self)
        stop(self);
}

static GtkWidget *
new_heading(WhatIf *self)
{
    GtkWidget *heading = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, SPACING);
    GtkWidget *popover = gtk_popover_new(NULL);
    GtkWidget *reset = weft_form_new_icon_button("edit-undo-symbolic", _("Back to as recorded"));
    GtkWidget *close = weft_form_new_icon_button("window-close-symbolic", _("Stop predicting"));

    self->verdict = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                 PANGO_ELLIPSIZE_END, NULL);
    self->spinner = GTK_SPINNER(gtk_spinner_new());
    self->limits = g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "xalign", 0.0, "wrap", TRUE,
                                "max-width-chars", LIMIT_CHARACTERS, "margin", MARGIN, NULL);
    gtk_container_add(GTK_CONTAINER(popover), GTK_WIDGET(self->limits));
    self->limits_button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Limits"), "popover", popover, NULL);
    gtk_style_context_add_class(gtk_widget_get_style_context(GTK_WIDGET(self->verdict)), "heading");
    gtk_container_add(GTK_CONTAINER(heading), GTK_WIDGET(self->verdict));
    gtk_container_add(GTK_CONTAINER(heading), GTK_WIDGET(self->spinner));
    gtk_container_add(GTK_CONTAINER(heading), self->limits_button);
    gtk_container_add(GTK_CONTAINER(heading), reset);
    gtk_container_add(GTK_CONTAINER(heading), close);
    g_signal_connect_swapped(reset, "clicked", G_CALLBACK(weft_what_if_controls_reset),
                             self->controls);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(gtk_widget_hide), self->box);
    return heading;
}

GtkWidget *
weft_what_if_new(WeftSession *session, GActionMap *actions)
{
    WhatIf *self = g_new(WhatIf, 1);
    GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    *self =
        (WhatIf){gtk_box_new(GTK_ORIENTATION_VERTICAL, 0),
                 .controls = g_object_new(WEFT_TYPE_WHAT_IF_CONTROLS, NULL), .recorded = session};
    gtk_style_context_add_class(gtk_widget_get_style_context(bar), "what-if-bar");
    gtk_container_add(GTK_CONTAINER(bar), new_heading(self));
    gtk_container_add(GTK_CONTAINER(bar), GTK_WIDGET(self->controls));
    gtk_container_add(GTK_CONTAINER(self->box), bar);
    gtk_widget_show_all(bar);

    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful("what-if", NULL, g_variant_new_boolean(FALSE));
    g_signal_connect_object(action, "change-state", G_CALLBACK(switch_panel), self->box,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->box, "notify::visible", G_CALLBACK(show_state), action, 0);
    g_action_map_add_action(actions, G_ACTION(action));
    g_object_set_data(G_OBJECT(self->box), DATA_KEY, self);
    g_signal_connect(self->box, "destroy", G_CALLBACK(on_destroy), NULL);
    g_signal_connect(self->box, "notify::visible", G_CALLBACK(on_switched), NULL);
    g_signal_connect_swapped(self->controls, "changed", G_CALLBACK(on_moved), self->box);
    g_signal_connect_object(session, "trace-changed", G_CALLBACK(start_over), self->box,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), self->box,
                            G_CONNECT_SWAPPED);
    return self->box;
}

#include "config.h"

#include "ui/second-run.h"

#include "analysis/main-phase.h"
#include "command/guest.h"
#include "trace/loader.h"
#include "ui/diagnoser.h"
#include "ui/dialogs.h"
#include "ui/form.h"
#include "ui/input/input.h"
#include "ui/job.h"
#include "ui/scroller.h"

#include <glib/gi18n.h>

#define DATA_KEY "weft-second-run"

enum {
    LEAST_HEIGHT = 100,
    MARGIN = 10,
};

typedef struct {
    GtkWidget *box;
    GtkLabel *label;
    WeftNotice *notice;
    WeftSession *first;
    WeftSession *second;
    GtkWidget *timeline;
    GCancellable *loading;
    WeftJob *comparing;
    gboolean is_linking;
} SecondRun;

typedef struct {
    WeftJob job;
    WeftSession *session;
    WeftTrace *other_trace;
    WeftDiagnosis *other;
    WeftComparison *result;
} Comparing;

static SecondRun *
get_run(gpointer box)
{
    return g_object_get_data(box, DATA_KEY);
}

static void
compare(WeftJob *job)
{
    Comparing *comparing = (Comparing *)job;
    const WeftDiagnosis *const both[] = {job->diagnosis, comparing->other};

    comparing->result = weft_comparison_new(WEFT_SCALING_NONE);
    for (guint i = 0; i < G_N_ELEMENTS(both); i++)
        weft_comparison_add(comparing->result,
                            weft_model_get_name(both[i]->model, both[i]->model->title), both[i]);
    weft_comparison_finish(comparing->result);
}

static void
hand_over(WeftJob *job)
{
    weft_session_set_comparison(((Comparing *)job)->session, ((Comparing *)job)->result);
}

static void
clear_comparing(WeftJob *job)
{
    Comparing *comparing = (Comparing *)job;

    g_clear_pointer(&comparing->result, weft_comparison_unref);
    weft_diagnosis_unref(comparing->other);
    g_object_unref(comparing->other_trace);
}

static void
compare_when_ready(SecondRun *run)
{
    static const WeftJobKind kind = {sizeof(Comparing), compare, hand_over, clear_comparing};

    if (!weft_session_get_diagnosis(run->first)) {
        weft_job_cancel(&run->comparing);
    } else if (weft_session_get_diagnosis(run->second) && !run->comparing &&
               !weft_session_get_comparison(run->first)) {
        Comparing *comparing = (Comparing *)weft_job_new(&kind, run->first);

        comparing->session = run->first;
        comparing->other_trace = g_object_ref(weft_session_get_trace(run->second));
        comparing->other = weft_diagnosis_ref(weft_session_get_diagnosis(run->second));
        weft_job_start(&comparing->job, &run->comparing);
    }
}

static double
get_origin(WeftSession *session)
{
    const WeftModel *model = weft_session_get_model(session);

    return weft_model_to_seconds(model, weft_main_phase_find(model).start);
}

static gboolean
have_timelines(const SecondRun *run)
{
    return !weft_session_get_model(run->first)->has_only_totals &&
           !weft_session_get_model(run->second)->has_only_totals;
}

static void
on_changed(GtkWidget *box, WeftChange changes, WeftSession *session)
{
    SecondRun *run = get_run(box);

    if (!run || !run->second)
        return;
    if (changes & WEFT_CHANGE_DIAGNOSIS)
        compare_when_ready(run);
    if (!(changes & WEFT_CHANGE_RANGE) || run->is_linking || !have_timelines(run))
        return;

    WeftSession *other = session == run->first ? run->second : run->first;
    const WeftSettings *settings = weft_session_get_settings(session);
    const double shift = get_origin(other) - get_origin(session);
    run->is_linking = TRUE;
    weft_session_glide(other, settings->from_s + shift, settings->to_s + shift);
    run->is_linking = FALSE;
}

static void
stop(SecondRun *run)
{
    g_cancellable_cancel(run->loading);
    g_clear_object(&run->loading);
    weft_job_cancel(&run->comparing);
    g_clear_pointer(&run->timeline, gtk_widget_destroy);
    if (run->second)
        g_signal_handlers_disconnect_by_data(run->second, run->box);
    g_clear_object(&run->second);
}

static void
close_run(GtkWidget *box)
{
    stop(get_run(box));
    gtk_widget_hide(box);
    weft_session_set_reach(get_run(box)->first, 0);
    weft_session_set_comparison(get_run(box)->first, NULL);
}

static void
show_run(SecondRun *run, WeftTrace *trace)
{
    const WeftModel *model = weft_trace_get_model(trace);
    g_autofree char *text =
        g_strdup_printf(_("Compared with “%s”"), weft_model_get_name(model, model->title));

    run->second = weft_session_new();

    WeftCanvas *timeline = weft_canvas_new(&weft_timeline_view, run->second);
    g_object_set(timeline, "height-request", LEAST_HEIGHT, "vexpand", TRUE, NULL);
    weft_timeline_pointer_attach(timeline);
    weft_timeline_keys_attach(timeline);
    weft_diagnoser_attach(timeline);
    run->timeline = weft_scroller_wrap(timeline);
    gtk_container_add(GTK_CONTAINER(run->box), run->timeline);
    gtk_label_set_text(run->label, text);
    weft_notice_show_warnings(run->notice, model->warnings);
    weft_session_set_trace(run->second, trace, NULL);
    g_signal_connect_object(run->second, "changed", G_CALLBACK(on_changed), run->box,
                            G_CONNECT_SWAPPED);
    if (!have_timelines(run))
        return;

    /* Both get room for the longer, or the shorter would be shown at another scale. */
    const WeftSettings *settings = weft_session_get_settings(run->first);
    const double shift = get_origin(run->second) - get_origin(run->first);
    const double own_s = weft_settings_for_whole_run(weft_session_get_model(run->first)).to_s;
    const double end_s = MAX(own_s, weft_settings_for_whole_run(model).to_s - shift);
    run->is_linking = TRUE;
    weft_session_set_reach(run->first, end_s);
    weft_session_set_reach(run->second, end_s + MAX(shift, 0));
    if (settings->from_s == 0 && settings->to_s == own_s)
        weft_session_set_range(run->first, MAX(-shift, 0), end_s);
    run->is_linking = FALSE;
    on_changed(run->box, WEFT_CHANGE_RANGE, run->first);
}

static void
on_loaded(GObject *loader, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkWidget) box = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftTrace) trace = weft_loader_load_finish(WEFT_LOADER(loader), result, &error);

    if (!get_run(box) || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    if (trace) {
        show_run(get_run(box), trace);
    } else {
        weft_notice_show(get_run(box)->notice, GTK_MESSAGE_ERROR, error->message);
        close_run(box);
    }
}

static void
open_path(GSimpleAction *action, GVariant *parameter, gpointer box)
{
    SecondRun *run = get_run(box);
    g_autoptr(WeftLoader) loader =
        weft_loader_new(g_variant_get_bytestring(parameter), NULL, weft_guest_get_index_folder());

    close_run(box);
    run->loading = g_cancellable_new();
    gtk_label_set_text(run->label, _("Opening the second run…"));
    gtk_widget_show(box);
    weft_loader_load_async(loader, run->loading, on_loaded, g_object_ref(box));
}

static void
take_path(GtkWindow *window, const char *path)
{
    g_action_group_activate_action(G_ACTION_GROUP(window), "compare-path",
                                   g_variant_new_bytestring(path));
}

static void
choose(GSimpleAction *action, GVariant *parameter, gpointer box)
{
    weft_dialogs_choose_trace(GTK_WINDOW(gtk_widget_get_toplevel(box)), _("Compare With"),
                              take_path);
}

static void
on_destroy(GObject *box)
{
    g_autofree SecondRun *run = g_object_steal_data(box, DATA_KEY);

    if (run)
        stop(run);
}

GtkWidget *
weft_second_run_new(WeftSession *session, GActionMap *actions, WeftNotice *notice)
{
    static const GActionEntry entries[] = {
        {.name = "compare", .activate = choose},
        {.name = "compare-path", .activate = open_path, .parameter_type = "ay"},
    };
    SecondRun *run = g_new(SecondRun, 1);
    GtkWidget *heading = g_object_new(GTK_TYPE_BOX, "margin-start", MARGIN, NULL);
    GtkWidget *close = weft_form_new_icon_button("window-close-symbolic", _("Stop comparing"));

    *run = (SecondRun){gtk_box_new(GTK_ORIENTATION_VERTICAL, 0),
                       g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                    PANGO_ELLIPSIZE_END, NULL),
                       notice, session};
    gtk_style_context_add_class(gtk_widget_get_style_context(heading), "panel-options");
    gtk_container_add(GTK_CONTAINER(heading), GTK_WIDGET(run->label));
    gtk_container_add(GTK_CONTAINER(heading), close);
    gtk_container_add(GTK_CONTAINER(run->box), heading);
    gtk_widget_show_all(heading);
    g_object_set_data(G_OBJECT(run->box), DATA_KEY, run);
    g_signal_connect(run->box, "destroy", G_CALLBACK(on_destroy), NULL);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(close_run), run->box);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), run->box,
                            G_CONNECT_SWAPPED);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), run->box);
    return run->box;
}

#include "config.h"

#include "ui/exporter.h"

#include "render/export.h"
#include "trace/error.h"
#include "ui/job.h"

#include <glib/gi18n.h>
#include <math.h>

#define QUESTION_KEY "weft-question"

enum {
    PROGRESS_INTERVAL_MS = 100,
};

typedef struct {
    WeftJob job;
    WeftJob *slot; /* Its own, since no export replaces another. */
    WeftSession *session;
    WeftNotice *notice; /* NULL once its window is gone, like the next. */
    GtkWidget *dialog;  /* with a film's progress */
    GtkProgressBar *bar;
    guint timer;
    WeftFigure figure;
    char *path;
    char *text; /* The table for the clipboard, or why a picture is empty. */
    GError *error;
} Export;

typedef struct {
    WeftSession *session;
    WeftNotice *notice;
    WeftFigure figure;
    char path[];
} Question;

void
weft_exporter_hide_resting_playhead(WeftSettings *settings, const WeftView *view)
{
    if (view->lay_out_overlay && settings->playhead_s == settings->from_s)
        settings->playhead_s = NAN;
}

static void
run(WeftJob *job)
{
    Export *export = (Export *)job;
    const WeftDiagnosisParts needs =
        job->diagnosis ? 0 : weft_view_get_needs(export->figure.view, &job->settings);

    if (needs)
        job->diagnosis = weft_diagnosis_new(job->model, needs, NULL);

    WeftRequest request = weft_export_plan(
        &export->figure, &(WeftRequest){job->model, job->settings, .diagnosis = job->diagnosis,
                                        .comparison = job->comparison});
    request.progress = &job->progress;
    if (export->path)
        weft_export_write(&export->figure, &request, export->path, &export->text, &export->error);
    else
        export->text = weft_view_dup_table(export->figure.view, &request);
}

static void
finish(WeftJob *job)
{
    const Export *export = (const Export *)job;

    if (!export->notice)
        return;
    if (g_error_matches(export->error, WEFT_ERROR, WEFT_ERROR_CANCELLED)) {
        weft_session_hint(export->session, _("The export was cancelled"));
    } else if (export->error) {
        weft_notice_show(export->notice, GTK_MESSAGE_ERROR, export->error->message);
    } else if (export->path) {
        g_autofree char *name = g_filename_display_basename(export->path);
        g_autofree char *done = g_strdup_printf(_("Exported to “%s”"), name);

        weft_session_hint(export->session, done);
        if (export->text)
            weft_notice_show(export->notice, GTK_MESSAGE_WARNING, export->text);
    } else {
        gtk_clipboard_set_text(
            gtk_widget_get_clipboard(GTK_WIDGET(export->notice), GDK_SELECTION_CLIPBOARD),
            export->text, -1);
        weft_session_hint(export->session, _("Copied as CSV"));
    }
}

static void
clear(WeftJob *job)
{
    Export *export = (Export *)job;

    if (export->timer)
        g_source_remove(export->timer);
    if (export->dialog)
        gtk_widget_destroy(export->dialog);
    if (export->notice)
        g_signal_handlers_disconnect_by_data(export->notice, &export->notice);
    g_object_unref(export->session);
    g_free(export->path);
    g_free(export->text);
    g_clear_error(&export->error);
}

static gboolean
show_progress(gpointer data)
{
    Export *export = data;

    if (export->dialog)
        gtk_progress_bar_set_fraction(export->bar, weft_progress_get(&export->job.progress));
    return G_SOURCE_CONTINUE;
}

static void
cancel(Export *export)
{
    weft_progress_cancel(&export->job.progress);
    gtk_widget_destroy(export->dialog);
}

static GtkWindow *
get_window(WeftNotice *notice)
{
    return GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(notice)));
}

static void
open_progress(Export *export)
{
    g_autofree char *name = g_filename_display_basename(export->path);

    export->dialog =
        gtk_message_dialog_new(get_window(export->notice), GTK_DIALOG_DESTROY_WITH_PARENT,
                               GTK_MESSAGE_OTHER, GTK_BUTTONS_CANCEL, _("Making “%s”"), name);
    export->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "visible", TRUE, "show-text", TRUE, NULL);
    export->timer = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, export);
    gtk_container_add(
        GTK_CONTAINER(gtk_message_dialog_get_message_area(GTK_MESSAGE_DIALOG(export->dialog))),
        GTK_WIDGET(export->bar));
    g_signal_connect_swapped(export->dialog, "response", G_CALLBACK(cancel), export);
    g_signal_connect(export->dialog, "destroy", G_CALLBACK(gtk_widget_destroyed), &export->dialog);
    gtk_widget_show(export->dialog);
}

static void
on_frames_answered(GtkWidget *dialog, int response)
{
    const Question *question = g_object_get_data(G_OBJECT(dialog), QUESTION_KEY);

    if (response == GTK_RESPONSE_ACCEPT)
        weft_exporter_start(question->session, question->notice, &question->figure, question->path);
    gtk_widget_destroy(dialog);
}

static void
offer_frames(WeftSession *session, WeftNotice *notice, const WeftFigure *figure, const char *path)
{
    g_autofree char *frames = weft_format_dup_renamed(path, WEFT_FORMAT_FRAMES);
    g_autofree char *name = g_filename_display_basename(frames);
    Question *question = g_malloc(sizeof *question + strlen(frames) + 1);
    GtkWidget *dialog = gtk_message_dialog_new(
        get_window(notice), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_QUESTION,
        GTK_BUTTONS_CANCEL, "%s", _("Films need ffmpeg, which is not installed."));

    *question = (Question){session, notice, *figure};
    memcpy(question->path, frames, strlen(frames) + 1);
    gtk_message_dialog_format_secondary_text(
        GTK_MESSAGE_DIALOG(dialog),
        _("Weft can write numbered PNG frames into the folder “%s” instead."), name);
    gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Write Frames"), GTK_RESPONSE_ACCEPT);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
    g_object_set_data_full(G_OBJECT(dialog), QUESTION_KEY, question, g_free);
    g_signal_connect(dialog, "response", G_CALLBACK(on_frames_answered), NULL);
    gtk_widget_show(dialog);
}

void
weft_exporter_start(WeftSession *session, WeftNotice *notice, const WeftFigure *figure,
                    const char *path)
{
    static const WeftJobKind kind = {sizeof(Export), run, finish, clear};
    g_autoptr(GError) error = NULL;
    WeftFormat format;

    if (path && !weft_export_check(path, figure->view, &error)) {
        if (g_error_matches(error, WEFT_ERROR, WEFT_ERROR_NO_ENCODER))
            offer_frames(session, notice, figure, path);
        else
            weft_notice_show(notice, GTK_MESSAGE_ERROR, error->message);
        return;
    }

    Export *export = (Export *)weft_job_new(&kind, session);
    export->session = g_object_ref(session);
    export->notice = notice;
    export->figure = *figure;
    export->path = g_strdup(path);
    g_signal_connect(notice, "destroy", G_CALLBACK(gtk_widget_destroyed), &export->notice);
    weft_exporter_hide_resting_playhead(&export->job.settings, figure->view);
    if (path && weft_format_find(path, NULL, &format, NULL) && weft_format_is_film(format))
        open_progress(export);
    else if (path)
        weft_session_hint(session, _("Exporting…"));
    weft_job_start(&export->job, &export->slot);
}

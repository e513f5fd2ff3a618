#include "config.h"

#include "ui/sidebar/sidebar.h"

#include "layout/details/source.h"
#include "trace/text.h"
#include "ui/job.h"

#include <glib/gi18n.h>

typedef struct {
    WeftJob job;
    GtkWidget *box;
    const WeftSite *site;
    char *folder;
    WeftSourceExcerpt *excerpt;
} Reading;

static void
run(WeftJob *job)
{
    Reading *reading = (Reading *)job;
    g_autofree char *folder = g_file_test(reading->folder, G_FILE_TEST_IS_DIR)
                                  ? g_strdup(reading->folder)
                                  : g_path_get_dirname(reading->folder);

    reading->excerpt = weft_excerpt_read(weft_model_get_name(job->model, reading->site->file),
                                         reading->site->line, folder);
}

static void
finish(WeftJob *job)
{
    const Reading *reading = (const Reading *)job;
    const WeftSourceExcerpt *excerpt = reading->excerpt;

    if (!excerpt)
        return;

    g_autofree char *path = weft_text_dup_printable(excerpt->path);
    g_autofree char *last = g_strdup_printf("%u", excerpt->first_line + excerpt->lines->len);
    GtkWidget *lines = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "tooltip-text", path, NULL);
    for (guint i = 0; i < excerpt->lines->len; i++) {
        g_autofree char *text =
            g_strdup_printf("%*u  %s", (int)strlen(last), excerpt->first_line + i,
                            (const char *)excerpt->lines->pdata[i]);
        GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);

        if (excerpt->first_line + i == reading->site->line)
            gtk_style_context_add_class(gtk_widget_get_style_context(label), "call-site");
        gtk_container_add(GTK_CONTAINER(lines), label);
    }
    gtk_style_context_add_class(gtk_widget_get_style_context(lines), "source");
    gtk_container_add(GTK_CONTAINER(reading->box), lines);
    gtk_widget_set_no_show_all(reading->box, FALSE);
    gtk_widget_show_all(reading->box);
}

static void
clear(WeftJob *job)
{
    g_free(((Reading *)job)->folder);
    g_clear_pointer(&((Reading *)job)->excerpt, weft_excerpt_free);
}

GtkWidget *
weft_source_box_new(WeftSession *session, WeftSiteId site)
{
    static const WeftJobKind kind = {sizeof(Reading), run, finish, clear};
    Reading *reading = (Reading *)weft_job_new(&kind, session);
    WeftJob **slot = g_new0(WeftJob *, 1);
    GtkWidget *box = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER,
                                  "shadow-type", GTK_SHADOW_IN, "no-show-all", TRUE, NULL);

    atk_object_set_name(gtk_widget_get_accessible(box), _("Source"));
    reading->box = box;
    reading->site = &reading->job.model->sites[site];
    reading->folder = g_strdup(weft_session_get_path(session));
    g_object_set_data_full(G_OBJECT(box), "weft-job", slot, g_free);
    g_signal_connect_swapped(box, "destroy", G_CALLBACK(weft_job_cancel), slot);
    weft_job_start(&reading->job, slot);
    return box;
}

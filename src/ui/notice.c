#include "config.h"

#include "ui/notice.h"

#include "trace/text.h"
#include "ui/form.h"

#include <glib/gi18n.h>

enum {
    MAX_SHOWN_WARNINGS = 2,
    /* Else a narrow window would ask for the height of a word a line. */
    LEAST_CHARACTERS = 50,
    RESPONSE_MORE = 1,
};

struct _WeftNotice {
    GtkInfoBar parent;
    GtkLabel *label;
    GtkWidget *more;
    char *whole;
};

G_DEFINE_TYPE(WeftNotice, weft_notice, GTK_TYPE_INFO_BAR)

static void
show_text(WeftNotice *notice, GtkMessageType type, const char *text)
{
    gtk_label_set_text(notice->label, text);
    gtk_info_bar_set_message_type(GTK_INFO_BAR(notice), type);
    gtk_widget_hide(notice->more);
    gtk_widget_show(GTK_WIDGET(notice));
}

void
weft_notice_show(WeftNotice *notice, GtkMessageType type, const char *text)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    show_text(notice, type, printable);
}

void
weft_notice_show_warnings(WeftNotice *notice, const GPtrArray *warnings)
{
    GString *all = g_string_new(NULL);

    for (guint i = 0; i < warnings->len; i++) {
        g_string_append_printf(all, "%s%s", i ? "\n" : "", (const char *)warnings->pdata[i]);
        if (i < MAX_SHOWN_WARNINGS)
            show_text(notice, GTK_MESSAGE_WARNING, all->str);
    }
    g_free(notice->whole);
    notice->whole = g_string_free(all, FALSE);
    if (warnings->len > MAX_SHOWN_WARNINGS) {
        const guint n_more = warnings->len - MAX_SHOWN_WARNINGS;
        g_autofree char *label = g_strdup_printf(ngettext("%u _More", "%u _More", n_more), n_more);

        gtk_button_set_label(GTK_BUTTON(notice->more), label);
        gtk_widget_show(notice->more);
    }
}

static void
respond(GtkInfoBar *bar, int response)
{
    if (response == RESPONSE_MORE)
        show_text(WEFT_NOTICE(bar), GTK_MESSAGE_WARNING, WEFT_NOTICE(bar)->whole);
    else
        gtk_widget_hide(GTK_WIDGET(bar));
}

static void
finalize(GObject *object)
{
    g_free(WEFT_NOTICE(object)->whole);
    G_OBJECT_CLASS(weft_notice_parent_class)->finalize(object);
}

static void
weft_notice_class_init(WeftNoticeClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_INFO_BAR_CLASS(class)->response = respond;
}

static void
weft_notice_init(WeftNotice *notice)
{
    notice->label =
        g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_CHARACTERS, "xalign", 0.0, NULL);
    notice->more = gtk_info_bar_add_button(GTK_INFO_BAR(notice), "", RESPONSE_MORE);
    GtkWidget *close = weft_form_new_icon_button("window-close-symbolic", _("Close"));
    gtk_info_bar_add_action_widget(GTK_INFO_BAR(notice), close, GTK_RESPONSE_CLOSE);
    gtk_widget_show(close);
    gtk_container_add(GTK_CONTAINER(gtk_info_bar_get_content_area(GTK_INFO_BAR(notice))),
                      GTK_WIDGET(notice->label));
}

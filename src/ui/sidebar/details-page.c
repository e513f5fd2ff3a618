#include "config.h"

#include "ui/sidebar/sidebar.h"

#include "ui/form.h"
#include "ui/sidebar/section.h"

#include <glib/gi18n.h>

enum {
    /* A range that is being dragged would otherwise make new widgets for every frame. */
    DELAY_MS = 40,

    SPACING = 6,

    LINK_INDENT = 14,
};

typedef struct {
    GtkBox *box;
    WeftSession *session;
    WeftFinder *finder;
    guint source;
} Page;

static void
follow_link(GtkButton *button, Page *page)
{
    weft_session_show(page->session,
                      *(const WeftSubject *)g_object_get_data(G_OBJECT(button), "weft-subject"));
}

static void
add_link(Page *page, GtkWidget *section, const WeftLink *link)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "relief", GTK_RELIEF_NONE, "focus-on-click",
                                     FALSE, "margin-start", link->is_indented * LINK_INDENT, NULL);
    WeftSubject *subject = g_new(WeftSubject, 1);

    *subject = link->subject;
    g_object_set_data_full(G_OBJECT(button), "weft-subject", subject, g_free);
    gtk_container_add(GTK_CONTAINER(button),
                      g_object_new(GTK_TYPE_LABEL, "label", link->text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                                   WEFT_LEAST_CHARACTERS, "max-width-chars", WEFT_LEAST_CHARACTERS,
                                   NULL));
    gtk_style_context_add_class(gtk_widget_get_style_context(button), "jump");
    g_signal_connect(button, "clicked", G_CALLBACK(follow_link), page);
    gtk_container_add(GTK_CONTAINER(section), button);
}

static void
add_action(GtkWidget *heading, const char *action, const char *icon, const char *tooltip)
{
    GtkWidget *button = weft_form_new_icon_button(icon, tooltip);

    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    gtk_widget_set_valign(button, GTK_ALIGN_START);
    gtk_container_add(GTK_CONTAINER(heading), button);
}

/* Returns its heading, for buttons. */
static GtkWidget *
add_section(Page *page, const WeftDetails *details)
{
    GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, SPACING);
    GtkWidget *heading = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *links = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *title = weft_section_new_label(details->title, "heading");

    gtk_label_set_yalign(GTK_LABEL(title), 0.5F);
    gtk_container_add(GTK_CONTAINER(heading), title);
    gtk_container_add(GTK_CONTAINER(section), heading);
    weft_section_add_facts(section, details);
    for (guint i = 0; i < details->links->len; i++)
        add_link(page, links, &g_array_index(details->links, WeftLink, i));
    gtk_container_add(GTK_CONTAINER(section), links);
    if (details->site != WEFT_NONE)
        gtk_container_add(GTK_CONTAINER(section),
                          weft_source_box_new(page->session, details->site));
    gtk_container_add(GTK_CONTAINER(page->box), section);
    return heading;
}

static void
add_selection(Page *page, const WeftModel *model, const WeftSettings *settings)
{
    g_autoptr(WeftDetails) details = weft_details_new(model);

    details->diagnosis = weft_session_get_diagnosis(page->session);
    weft_details_describe(details, settings->selection,
                          weft_model_to_ticks(model, settings->playhead_s));

    GtkWidget *heading = add_section(page, details);
    g_autofree char *text = weft_details_dup_text(details);
    atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(page->box)), text);
    if (!weft_settings_have_selected_range(settings) &&
        settings->selection.kind != WEFT_SUBJECT_LOCATION)
        add_action(heading, "session.zoom-selection", "zoom-in-symbolic",
                   _("Zoom to the selection (F)"));
}

static void
add_set(Page *page, const WeftModel *model, const WeftSettings *settings)
{
    const WeftSearchResult *result = weft_finder_get_result(page->finder);
    g_autoptr(WeftDetails) details = weft_details_new(model);

    WeftTraffic total = result ? result->total : (WeftTraffic){0};

    total.count += result ? result->more_polls : 0;
    weft_details_describe_set(details, &settings->query, result ? &total : NULL);

    GtkWidget *heading = add_section(page, details);
    add_action(heading, "win.previous", "go-up-symbolic", _("Previous result (Shift+Ctrl+G)"));
    add_action(heading, "win.next", "go-down-symbolic", _("Next result (Ctrl+G)"));
}

static void
add_range(Page *page, const WeftModel *model, const WeftSettings *settings)
{
    g_auto(WeftScope) scope = weft_scope_begin(
        model, weft_settings_get_summed_span(settings, model), &settings->filter, NULL);
    g_autoptr(WeftDetails) details = weft_details_new(model);

    weft_details_describe_range(details, &scope);

    GtkWidget *heading = add_section(page, details);
    add_action(heading, "session.add-bookmark", "bookmark-new-symbolic", _("Add a bookmark (M)"));
    add_action(heading, "session.zoom-selection", "zoom-in-symbolic",
               _("Zoom to the selection (F)"));
}

static gboolean
fill(gpointer data)
{
    Page *page = data;
    const WeftModel *model = weft_session_get_model(page->session);
    const WeftSettings *settings = weft_session_get_settings(page->session);
    const gboolean had_focus = gtk_container_get_focus_child(GTK_CONTAINER(page->box)) != NULL;

    page->source = 0;
    weft_form_empty(GTK_CONTAINER(page->box));
    if (weft_settings_have_selected_range(settings))
        add_range(page, model, settings);
    if (settings->selection.kind != WEFT_SUBJECT_NONE)
        add_selection(page, model, settings);
    if (settings->query.kind != WEFT_QUERY_NOTHING)
        add_set(page, model, settings);

    g_autoptr(GList) sections = gtk_container_get_children(GTK_CONTAINER(page->box));
    if (!sections)
        gtk_container_add(GTK_CONTAINER(page->box),
                          weft_section_new_label(
                              model->has_only_totals
                                  ? _("This run kept only totals, so it has no single calls or "
                                      "messages. Point at a row or a cell to see its figures.")
                                  : _("Click a call, a message or a collective to see its "
                                      "details.\n\nDrag over the timeline to "
                                      "measure a range.\n\nZoom with W and S, and pan with A and "
                                      "D. Press ? for all keys."),
                              GTK_STYLE_CLASS_DIM_LABEL));
    gtk_widget_show_all(GTK_WIDGET(page->box));
    if (had_focus)
        gtk_widget_child_focus(GTK_WIDGET(page->box), GTK_DIR_TAB_FORWARD);
    return G_SOURCE_REMOVE;
}

static void
queue_fill(GtkBox *box)
{
    Page *page = g_object_get_data(G_OBJECT(box), "weft-page");

    if (page && !page->source)
        page->source = g_timeout_add(DELAY_MS, fill, page);
}

static void
on_changed(GtkBox *box, WeftChange changes)
{
    /* The links of the old trace must not be followed. */
    if (changes == WEFT_CHANGE_ALL)
        weft_form_empty(GTK_CONTAINER(box));
    if (changes & (WEFT_CHANGE_SELECTION | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_QUERY |
                   WEFT_CHANGE_FILTER | WEFT_CHANGE_DIAGNOSIS))
        queue_fill(box);
}

static void
on_destroy(GObject *box)
{
    Page *page = g_object_steal_data(box, "weft-page");

    if (page && page->source)
        g_source_remove(page->source);
    g_free(page);
}

void
weft_details_page_bind(GtkBox *box, WeftSession *session, WeftFinder *finder)
{
    Page *page = g_new(Page, 1);

    *page = (Page){box, session, finder};
    g_object_set_data(G_OBJECT(box), "weft-page", page);
    g_signal_connect(box, "destroy", G_CALLBACK(on_destroy), NULL);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), box, G_CONNECT_SWAPPED);
    g_signal_connect_object(finder, "changed", G_CALLBACK(queue_fill), box, G_CONNECT_SWAPPED);
}

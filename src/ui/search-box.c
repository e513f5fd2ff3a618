#include "config.h"

#include "ui/search-box.h"

#include "layout/units.h"

#include <glib/gi18n.h>

struct _WeftSearchBox {
    GtkBox parent;
    GtkEntry *entry;
    GtkLabel *count;
    WeftSession *session;
    WeftFinder *finder;
    GActionMap *actions;
};

G_DEFINE_TYPE(WeftSearchBox, weft_search_box, GTK_TYPE_BOX)

static void
update(WeftSearchBox *box)
{
    const WeftSearchResult *result = weft_finder_get_result(box->finder);
    const gboolean has_query =
        weft_session_get_settings(box->session)->query.kind != WEFT_QUERY_NOTHING;
    g_autofree char *position = result ? weft_units_dup_count(result->n_before + 1) : NULL;
    g_autofree char *total = result ? weft_units_dup_count(result->total.count) : NULL;
    g_autofree char *text = NULL;

    if (result && result->is_at_member)
        /* Translators: a search result, as in "3 of 412". */
        text = g_strdup_printf(_("%s of %s"), position, total);
    else if (result)
        text = g_strdup_printf(ngettext("%s result", "%s results", (gulong)result->total.count),
                               total);
    gtk_label_set_text(box->count, text ? text : has_query ? _("Searching…") : "");
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(box->actions, "next")),
                                has_query);
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(box->actions, "previous")), has_query);
}

static void
step(GSimpleAction *action, GVariant *parameter, gpointer box)
{
    weft_finder_step(WEFT_SEARCH_BOX(box)->finder,
                     g_str_equal(g_action_get_name(G_ACTION(action)), "next"));
}

static void
focus(GSimpleAction *action, GVariant *parameter, gpointer box)
{
    gtk_widget_grab_focus(GTK_WIDGET(WEFT_SEARCH_BOX(box)->entry));
}

/* Escape leaves the results marked, and gives the keys back to the timeline. */
static gboolean
on_key_press(WeftSearchBox *box, GdkEventKey *event)
{
    const gboolean has_shift = (event->state & GDK_SHIFT_MASK) != 0;

    if (event->keyval == GDK_KEY_Escape)
        g_action_group_activate_action(G_ACTION_GROUP(box->actions), "timeline", NULL);
    else if (event->keyval == GDK_KEY_Return || event->keyval == GDK_KEY_KP_Enter ||
             (event->state & GDK_CONTROL_MASK && gdk_keyval_to_lower(event->keyval) == GDK_KEY_g))
        weft_finder_step(box->finder, !has_shift);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

void
weft_search_box_bind(WeftSearchBox *box, WeftSession *session, WeftFinder *finder,
                     GActionMap *actions)
{
    static const GActionEntry entries[] = {
        {.name = "search", .activate = focus},
        {.name = "next", .activate = step},
        {.name = "previous", .activate = step},
    };

    box->session = session;
    box->finder = finder;
    box->actions = actions;
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), box);
    g_signal_connect_object(finder, "changed", G_CALLBACK(update), box, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(box->entry, "key-press-event", G_CALLBACK(on_key_press), box);
    update(box);
}

static void
weft_search_box_class_init(WeftSearchBoxClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, WEFT_RESOURCE_PATH "/search-box.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftSearchBox, entry);
    gtk_widget_class_bind_template_child(widget_class, WeftSearchBox, count);
}

static void
weft_search_box_init(WeftSearchBox *box)
{
    gtk_widget_init_template(GTK_WIDGET(box));
}

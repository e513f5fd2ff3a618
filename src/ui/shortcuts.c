#include "config.h"

#include "ui/shortcuts.h"

#include <glib/gi18n.h>

enum {
    MAX_LINES = 15,
};

/* A title alone begins a group. Keys without an action are handled where they apply. */
static const struct {
    const char *title;
    const char *keys; /* Between spaces. */
    const char *action;
    const char *more_keys; /* Which work too, but are not listed. */
    const char *gesture;
} shortcuts[] = {
    {N_("Move in Time")},
    {N_("Zoom in or out, while held"), "w s"},
    {N_("Pan, while held"), "a d"},
    {N_("Zoom in"), "plus", "session.zoom-in", "equal KP_Add <Primary>plus <Primary>equal"},
    {N_("Zoom out"), "minus", "session.zoom-out", "KP_Subtract <Primary>minus"},
    {N_("Pan"), "Left Right"},
    {N_("Show the whole run"), "0", "session.zoom-all", "<Primary>0"},
    {N_("Zoom to the selection"), "f", "session.zoom-selection"},
    {N_("Back to the earlier zoom"), "<Alt>Left", "session.back", "BackSpace"},
    {N_("Forward again"), "<Alt>Right", "session.forward"},
    {N_("Add a bookmark"), "m", "session.add-bookmark", "<Primary>d"},

    {N_("Player")},
    {N_("Play or pause"), "space", "session.play"},
    {N_("Play backwards"), "<Shift>space", "session.play-backwards"},
    {N_("The next event"), "n", "session.next-event"},
    {N_("The previous event"), "b", "session.previous-event"},
    {N_("The next iteration"), "i", "session.next-iteration"},
    {N_("The previous iteration"), "u", "session.previous-iteration"},
    {N_("Faster"), "greater", "session.faster"},
    {N_("Slower"), "less", "session.slower"},
    {N_("Loop"), "l", "session.loop"},
    {N_("Trace time, or event by event"), "t", "session.pace"},
    {N_("Back to the start of the range"), "Home", "session.rewind"},
    {N_("Move the playhead"), "<Primary>Left <Primary>Right"},

    {N_("Select")},
    {N_("The call at the playhead"), "Return"},
    {N_("The row above or below"), "Up Down"},
    {N_("The previous call"), "comma", "session.previous-call"},
    {N_("The next call"), "period", "session.next-call"},
    {N_("The sender, or the request’s start"), "bracketleft", "session.follow-backward"},
    {N_("The receiver, or the request’s end"), "bracketright", "session.follow-forward"},
    {N_("A range from the playhead"), "<Shift>Left <Shift>Right"},
    {N_("The time of the selected thing"), "r", "session.select-time"},
    {N_("Nothing"), "Escape", "session.clear-selection"},

    {N_("Search")},
    {N_("Search"), "<Primary>f slash", "win.search"},
    {N_("Next result"), "<Primary>g", "win.next", "F3"},
    {N_("Previous result"), "<Primary><Shift>g", "win.previous", "<Shift>F3"},

    {N_("Rows")},
    {N_("Scroll"), "Page_Up Page_Down"},
    {N_("Taller or thinner"), "<Primary>Up <Primary>Down"},
    {N_("Expand the selected row"), "e", "session.expand"},
    {N_("Pin the selected row"), "p", "session.pin"},
    {N_("Fold the selected row’s group"), "g", "session.fold"},
    {N_("Show only the selected communicator"), "c", "session.narrow"},
    {N_("Show or hide the critical path"), "k", "session.critical-path"},
    {N_("Clear all filters"), "<Primary>l", "session.clear-filters"},

    {N_("Panels")},
    {N_("Go to the timeline"), "<Alt>0", "win.timeline"},
    {N_("Go to a panel"), "<Alt>1...9"},
    {N_("Move within a panel"), "Left Right Up Down"},
    {N_("Choose within a panel"), "Return"},
    {N_("Copy a panel’s figures"), "<Primary>c", "win.copy-table"},
    {N_("Show or hide the panels"), "q", "win.show-panels"},
    {N_("Show or hide the sidebar"), "F9", "win.show-sidebar"},

    {N_("Animation and Topology")},
    {N_("Zoom in or out"), "plus minus"},
    {N_("Show all ranks"), "0"},
    {N_("Pan"), "<Shift>Left <Shift>Right"},
    {N_("Turn a grid"), "<Primary>Left <Primary>Right"},
    {N_("Open in a window of its own"), "<Primary>t", "win.tear-off"},
    {N_("Zoom"), .gesture = N_("Wheel, or pinch")},
    {N_("Pan, or turn a grid"), .gesture = N_("Drag; with Shift, always pan")},

    {N_("Pointer and Touchpad")},
    {N_("Select a range"), .gesture = N_("Drag")},
    {N_("Pan"), .gesture = N_("Shift+drag, Shift+wheel, or swipe sideways")},
    {N_("Zoom"), .gesture = N_("Ctrl+wheel, or pinch")},
    {N_("Scroll the rows"), .gesture = N_("Wheel")},
    {N_("Make rows taller or thinner"), .gesture = N_("Ctrl+Shift+wheel")},
    {N_("Zoom to a call"), .gesture = N_("Double-click")},
    {N_("Move the playhead"), .gesture = N_("Drag in the ruler")},

    {N_("General")},
    {N_("Open a trace"), "<Primary>o", "win.open"},
    {N_("Compare with another run"), "<Primary>m", "win.compare"},
    {N_("Predict another network or faster code"), "<Primary>i", "win.what-if"},
    {N_("New window"), "<Primary>n", "app.new-window"},
    {N_("Export"), "<Primary>e", "win.export"},
    {N_("Save the view"), "<Primary>s", "win.save-view"},
    {N_("Open a saved view"), "<Primary><Shift>o", "win.open-view"},
    {N_("Large type"), "F5", "app.large-type"},
    {N_("Main menu"), "F10", "win.menu"},
    {N_("Keyboard shortcuts"), "question", "win.shortcuts", "<Primary>question <Primary>F1"},
    {N_("Cancel loading"), "Escape", "win.cancel"},
    {N_("Close the window"), "<Primary>w", "win.close"},
    {N_("Quit"), "<Primary>q", "app.quit"},
};

void
weft_shortcuts_install(GtkApplication *application)
{
    for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        if (!shortcuts[i].action)
            continue;

        g_autofree char *all = g_strjoin(" ", shortcuts[i].keys, shortcuts[i].more_keys, NULL);
        g_auto(GStrv) keys = g_strsplit(all, " ", -1);
        gtk_application_set_accels_for_action(application, shortcuts[i].action,
                                              (const char *const *)keys);
    }
    for (int panel = 1; panel < 10; panel++) {
        g_autofree char *action = g_strdup_printf("win.panel(%d)", panel - 1);
        g_autofree char *key = g_strdup_printf("<Alt>%d", panel);

        gtk_application_set_accels_for_action(application, action,
                                              (const char *const[]){key, NULL});
    }
}

GtkWidget *
weft_shortcuts_new_window(void)
{
    GtkContainer *window = g_object_new(GTK_TYPE_SHORTCUTS_WINDOW, NULL);
    GtkContainer *section =
        g_object_new(GTK_TYPE_SHORTCUTS_SECTION, "visible", TRUE, "max-height", MAX_LINES, NULL);
    GtkWidget *group = NULL;

    for (guint i = 0; i <= G_N_ELEMENTS(shortcuts); i++) {
        const gboolean is_heading =
            i == G_N_ELEMENTS(shortcuts) || (!shortcuts[i].keys && !shortcuts[i].gesture);

        /* The section counts a group's lines when it gets it. */
        if (is_heading && group)
            gtk_container_add(section, group);
        if (is_heading && i < G_N_ELEMENTS(shortcuts))
            group = g_object_new(GTK_TYPE_SHORTCUTS_GROUP, "visible", TRUE, "title",
                                 _(shortcuts[i].title), NULL);
        else if (!is_heading && shortcuts[i].gesture)
            gtk_container_add(GTK_CONTAINER(group),
                              g_object_new(GTK_TYPE_SHORTCUTS_SHORTCUT, "visible", TRUE, "title",
                                           _(shortcuts[i].title), "shortcut-type",
                                           GTK_SHORTCUT_GESTURE, "subtitle",
                                           _(shortcuts[i].gesture), NULL));
        else if (!is_heading)
            gtk_container_add(GTK_CONTAINER(group),
                              g_object_new(GTK_TYPE_SHORTCUTS_SHORTCUT, "visible", TRUE, "title",
                                           _(shortcuts[i].title), "accelerator", shortcuts[i].keys,
                                           NULL));
    }
    gtk_container_add(window, GTK_WIDGET(section));
    return GTK_WIDGET(window);
}

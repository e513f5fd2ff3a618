#include "config.h"

#include "ui/workspace.h"

#include "layout/totals.h"
#include "ui/diagnoser.h"
#include "ui/form.h"
#include "ui/input/input.h"
#include "ui/panel-window.h"
#include "ui/player-bar.h"
#include "ui/preferences.h"
#include "ui/scroller.h"
#include "ui/second-run.h"
#include "ui/sidebar/sidebar.h"
#include "ui/stage-options.h"
#include "ui/toast.h"
#include "ui/what-if.h"

#include <glib/gi18n.h>

#define TIMELINE_SHARE 0.58
#define TWO_TIMELINES_SHARE 0.78
#define SIDEBAR_WIDTH 300.0

enum {
    OVERVIEW_HEIGHT = 40,
    MIN_TIMELINE_WIDTH = 360,
    MIN_TIMELINE_HEIGHT = 130,
    MIN_PANEL_HEIGHT = 120,
};

static const WeftView *const panel_views[] = {
#define WEFT_VIEW(name)
#define WEFT_PANEL(name) &weft_##name##_view,
#include "layout/views.def"
};

struct _WeftWorkspace {
    GtkBox parent;
    GtkPaned *columns;
    GtkPaned *rows;
    GtkBox *upper;
    WeftPlayerBar *player;

    GtkNotebook *panels;
    GtkStack *panel_options;
    GtkWidget *table_buttons;
    GtkWidget *sidebar;
    GtkStack *sidebar_pages;
    GtkBox *findings;
    GtkWidget *timeline_options;
    GtkBox *details;
    GtkComboBoxText *communicator_choice;
    GtkBox *region_groups;
    GtkButton *add_group;
    GtkBox *bookmarks;

    GtkWidget *timeline_box;
    GtkWidget *second_run;
    gboolean has_only_totals; /* The panels then have all the room. */

    WeftCanvas *overview;
    WeftCanvas *timeline;
    WeftCanvas *panel_canvases[G_N_ELEMENTS(panel_views)];
    WeftCanvas *current;
    gboolean is_divided;
    int own_position; /* Of the divider of the rows, while a prediction has moved it; else 0. */
};

G_DEFINE_TYPE(WeftWorkspace, weft_workspace, GTK_TYPE_BOX)

WeftCanvas *
weft_workspace_get_canvas(WeftWorkspace *workspace, const WeftView *view)
{
    for (guint i = 0; i < G_N_ELEMENTS(panel_views); i++) {
        if (panel_views[i] == view)
            return workspace->panel_canvases[i];
    }
    return view == &weft_overview_view ? workspace->overview : workspace->timeline;
}

WeftCanvas *
weft_workspace_get_panel(WeftWorkspace *workspace)
{
    return workspace->panel_canvases[MAX(gtk_notebook_get_current_page(workspace->panels), 0)];
}

WeftCanvas *
weft_workspace_get_current(WeftWorkspace *workspace)
{
    if (workspace->has_only_totals)
        return weft_workspace_get_panel(workspace);
    return gtk_widget_get_mapped(GTK_WIDGET(workspace->current)) ? workspace->current
                                                                 : workspace->timeline;
}

static void
bring_to_front(WeftWorkspace *workspace, const WeftView *view)
{
    for (guint i = 0; i < G_N_ELEMENTS(panel_views); i++) {
        if (panel_views[i] == view)
            gtk_notebook_set_current_page(workspace->panels, (int)i);
    }
}

void
weft_workspace_show_view(WeftWorkspace *workspace, const WeftView *view)
{
    if (workspace->has_only_totals && !weft_totals_suffice_for(view))
        view = &weft_profile_view;
    workspace->current = view == &weft_overview_view ? workspace->timeline
                                                     : weft_workspace_get_canvas(workspace, view);
    bring_to_front(workspace, view);
    if (workspace->current != workspace->timeline)
        gtk_widget_show(GTK_WIDGET(workspace->panels));
    gtk_widget_grab_focus(GTK_WIDGET(workspace->current));
}

static void
on_panel_changed(WeftWorkspace *workspace)
{
    const WeftView *view = weft_canvas_get_view(weft_workspace_get_panel(workspace));
    GtkWidget *options = gtk_stack_get_child_by_name(workspace->panel_options, view->name);

    workspace->current = weft_workspace_get_panel(workspace);
    gtk_stack_set_visible_child_name(workspace->panel_options, options ? view->name : "none");
    gtk_widget_set_visible(workspace->table_buttons, view->write_table != NULL);
}

static gboolean
on_canvas_focused(WeftWorkspace *workspace, GdkEvent *event, WeftCanvas *canvas)
{
    workspace->current = canvas;
    return GDK_EVENT_PROPAGATE;
}

/* Some panels have a tab only while they have something to show, and then come to the front. */
static void
offer_panel(WeftWorkspace *workspace, const WeftView *view, gboolean is_offered, gboolean is_urgent)
{
    is_offered &= !workspace->has_only_totals || weft_totals_suffice_for(view);
    for (guint i = 0; i < G_N_ELEMENTS(panel_views); i++) {
        GtkWidget *page = gtk_notebook_get_nth_page(workspace->panels, (int)i);

        if (panel_views[i] != view || !page || gtk_widget_get_visible(page) == is_offered)
            continue;
        if (!is_offered && weft_workspace_get_panel(workspace) == workspace->panel_canvases[i])
            bring_to_front(workspace, panel_views[0]);
        gtk_widget_set_visible(page, is_offered);
        if (is_offered && is_urgent)
            bring_to_front(workspace, view);
    }
}

static void
offer_panels(WeftWorkspace *workspace, WeftSession *session)
{
    const WeftModel *model = weft_session_get_model(session);
    const WeftDiagnosis *diagnosis = weft_session_get_diagnosis(session);

    offer_panel(workspace, &weft_io_view,
                model && (model->totals.accesses > 0 || model->categories & 1U << WEFT_CATEGORY_IO),
                FALSE);
    offer_panel(workspace, &weft_counters_view, model && model->totals.samples > 0, FALSE);
    offer_panel(workspace, &weft_flame_view, model && model->totals.stacks > 0, FALSE);
    offer_panel(workspace, &weft_hang_view,
                diagnosis && (!diagnosis->hang.is_finished || diagnosis->unsafe_cycle),
                diagnosis && weft_diagnosis_is_stuck(diagnosis));
    offer_panel(workspace, &weft_comparison_view, weft_session_get_comparison(session) != NULL,
                TRUE);
}

static void
fit_upper(WeftWorkspace *workspace)
{
    gtk_widget_set_visible(GTK_WIDGET(workspace->upper),
                           !workspace->has_only_totals ||
                               gtk_widget_get_visible(workspace->second_run));
}

static void
fit_to_totals(WeftWorkspace *workspace, WeftSession *session)
{
    const gboolean has_events = !weft_session_get_model(session)->has_only_totals;

    if (workspace->has_only_totals != has_events)
        return;
    workspace->has_only_totals = !has_events;
    gtk_widget_set_visible(GTK_WIDGET(workspace->overview), has_events);
    gtk_widget_set_visible(workspace->timeline_box, has_events);
    gtk_widget_set_visible(GTK_WIDGET(workspace->player), has_events);
    gtk_widget_set_visible(workspace->timeline_options, has_events);
    fit_upper(workspace);
    for (guint i = 0; i < G_N_ELEMENTS(panel_views); i++) {
        if (!weft_totals_suffice_for(panel_views[i]))
            offer_panel(workspace, panel_views[i], has_events, FALSE);
    }
}

/* What has just been chosen should be seen. */
static void
on_changed(WeftWorkspace *workspace, WeftChange changes, WeftSession *session)
{
    const WeftSettings *settings = weft_session_get_settings(session);

    if (changes & WEFT_CHANGE_DIAGNOSIS)
        offer_panels(workspace, session);
    if (changes == WEFT_CHANGE_ALL)
        gtk_stack_set_visible_child_name(workspace->sidebar_pages, "findings");
    else if (changes == WEFT_CHANGE_BOOKMARKS)
        gtk_stack_set_visible_child_name(workspace->sidebar_pages, "bookmarks");
    else if (changes & WEFT_CHANGE_SELECTION && settings->selection.kind != WEFT_SUBJECT_NONE)
        gtk_stack_set_visible_child_name(workspace->sidebar_pages, "details");
}

static void
go_to_panel(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
    int position = g_variant_get_int32(parameter);

    for (guint i = 0; i < G_N_ELEMENTS(panel_views); i++) {
        if (gtk_widget_get_visible(
                gtk_notebook_get_nth_page(WEFT_WORKSPACE(workspace)->panels, (int)i)) &&
            position-- == 0)
            weft_workspace_show_view(workspace, panel_views[i]);
    }
}

static void
go_to_view(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
    const WeftView *view = weft_view_find(g_variant_get_string(parameter, NULL));

    if (view)
        weft_workspace_show_view(workspace, view);
}

static void
go_to_timeline(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
    weft_workspace_show_view(workspace, &weft_timeline_view);
}

static gboolean
is_stage(const WeftView *view)
{
    return view->camera_offset && view->follows & WEFT_CHANGE_STAGE;
}

static void
tear_off(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
    WeftCanvas *panel = weft_workspace_get_panel(workspace);

    weft_panel_window_open(is_stage(weft_canvas_get_view(panel))
                               ? panel
                               : weft_workspace_get_canvas(workspace, &weft_animation_view));
}

static void
make_room_for_prediction(WeftWorkspace *workspace, GParamSpec *property, GtkWidget *what_if)
{
    const int height = gtk_widget_get_allocated_height(GTK_WIDGET(workspace));

    if (!workspace->is_divided || gtk_widget_in_destruction(what_if))
        return;
    if (gtk_widget_get_visible(what_if)) {
        workspace->own_position = gtk_paned_get_position(workspace->rows);
        gtk_paned_set_position(workspace->rows,
                               MAX(workspace->own_position, (int)(height * TWO_TIMELINES_SHARE)));
    } else if (workspace->own_position > 0) {
        gtk_paned_set_position(workspace->rows, workspace->own_position);
        workspace->own_position = 0;
    }
}

static void
add_toggle(GActionMap *actions, const char *name, GtkWidget *widget)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, widget, "visible");

    weft_preferences_keep_action(G_ACTION(action));
    g_action_map_add_action(actions, G_ACTION(action));
}

static WeftCanvas *
new_canvas(WeftWorkspace *workspace, const WeftView *view, WeftSession *session, int least_height)
{
    WeftCanvas *canvas = weft_canvas_new(view, session);

    gtk_widget_set_size_request(GTK_WIDGET(canvas), MIN_TIMELINE_WIDTH, least_height);
    g_signal_connect_swapped(canvas, "focus-in-event", G_CALLBACK(on_canvas_focused), workspace);
    return canvas;
}

static void
add_canvases(WeftWorkspace *workspace, WeftSession *session)
{
    g_autoptr(GVariant) panel = weft_preferences_get("panel");

    workspace->overview = new_canvas(workspace, &weft_overview_view, session, OVERVIEW_HEIGHT);
    workspace->timeline = new_canvas(workspace, &weft_timeline_view, session, MIN_TIMELINE_HEIGHT);
    weft_overview_input_attach(workspace->overview);
    weft_timeline_pointer_attach(workspace->timeline);
    weft_timeline_keys_attach(workspace->timeline);
    weft_diagnoser_attach(workspace->timeline);
    gtk_container_add(GTK_CONTAINER(workspace->upper), GTK_WIDGET(workspace->overview));
    workspace->timeline_box = weft_toast_wrap(weft_scroller_wrap(workspace->timeline), session);
    gtk_container_add(GTK_CONTAINER(workspace->upper), workspace->timeline_box);

    for (guint i = 0; i < G_N_ELEMENTS(panel_views); i++) {
        workspace->panel_canvases[i] =
            new_canvas(workspace, panel_views[i], session, MIN_PANEL_HEIGHT);
        if (weft_totals_suffice_for(panel_views[i]))
            weft_diagnoser_attach(workspace->panel_canvases[i]);
        if (panel_views[i]->camera_offset) {
            weft_stage_input_attach(workspace->panel_canvases[i]);
        } else if (panel_views[i]->has_time_axis) {
            weft_timeline_pointer_attach(workspace->panel_canvases[i]);
            weft_panel_keys_attach(workspace->panel_canvases[i]);
        } else {
            weft_panel_input_attach(workspace->panel_canvases[i]);
        }
        if (is_stage(panel_views[i]))
            gtk_stack_add_named(workspace->panel_options,
                                weft_stage_options_new(workspace->panel_canvases[i]),
                                panel_views[i]->name);
        gtk_notebook_append_page(workspace->panels,
                                 weft_scroller_wrap(workspace->panel_canvases[i]),
                                 gtk_label_new(_(panel_views[i]->title)));
    }
    offer_panels(workspace, session);
    if (panel)
        bring_to_front(workspace, weft_view_find(g_variant_get_string(panel, NULL)));
    g_signal_connect_object(workspace->panels, "notify::page", G_CALLBACK(on_panel_changed),
                            workspace, G_CONNECT_SWAPPED);
    on_panel_changed(workspace);
    workspace->current = workspace->timeline;
}

void
weft_workspace_bind(WeftWorkspace *workspace, WeftSession *session, WeftFinder *finder,
                    GActionMap *actions, WeftNotice *notice)
{
    static const GActionEntry entries[] = {
        {.name = "panel", .activate = go_to_panel, .parameter_type = "i"},
        {.name = "timeline", .activate = go_to_timeline},
        {.name = "view", .activate = go_to_view, .parameter_type = "s"},
        {.name = "tear-off", .activate = tear_off},
    };

    g_autoptr(GAction) clocks = weft_diagnoser_new_clock_switch(session);
    GtkWidget *what_if = weft_what_if_new(session, actions);

    add_canvases(workspace, session);
    gtk_container_add(GTK_CONTAINER(workspace->upper), what_if);
    g_signal_connect_object(what_if, "notify::visible", G_CALLBACK(make_room_for_prediction),
                            workspace, G_CONNECT_SWAPPED);
    workspace->second_run = weft_second_run_new(session, actions, notice);
    gtk_container_add(GTK_CONTAINER(workspace->upper), workspace->second_run);
    g_signal_connect_object(workspace->second_run, "notify::visible", G_CALLBACK(fit_upper),
                            workspace, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "trace-changed", G_CALLBACK(fit_to_totals), workspace,
                            G_CONNECT_SWAPPED);
    g_action_map_add_action(actions, clocks);
    weft_findings_page_bind(workspace->findings, session);
    weft_player_bar_bind(workspace->player, session);
    weft_details_page_bind(workspace->details, session, finder);
    weft_communicator_choice_bind(workspace->communicator_choice, session);
    weft_region_groups_bind(workspace->region_groups, workspace->add_group, session);
    weft_bookmarks_bind(workspace->bookmarks, session);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), workspace,
                            G_CONNECT_SWAPPED);

    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), workspace);
    add_toggle(actions, "show-sidebar", workspace->sidebar);
    add_toggle(actions, "show-panels", GTK_WIDGET(workspace->panels));
}

void
weft_workspace_keep_layout(WeftWorkspace *workspace)
{
    if (!workspace->is_divided || workspace->has_only_totals)
        return;
    weft_preferences_set(
        "panel",
        g_variant_new_string(weft_canvas_get_view(weft_workspace_get_panel(workspace))->name));
    if (gtk_widget_get_visible(GTK_WIDGET(workspace->panels)) && workspace->own_position == 0)
        weft_preferences_set(
            "timeline-share",
            g_variant_new_double((double)gtk_paned_get_position(workspace->rows) /
                                 gtk_widget_get_allocated_height(GTK_WIDGET(workspace))));
    if (gtk_widget_get_visible(workspace->sidebar))
        weft_preferences_set(
            "sidebar-width",
            g_variant_new_double(gtk_widget_get_allocated_width(GTK_WIDGET(workspace)) -
                                 gtk_paned_get_position(workspace->columns)));
}

/* The dividers are placed once the size is known. */
static void
size_allocate(GtkWidget *widget, GtkAllocation *allocation)
{
    WeftWorkspace *workspace = WEFT_WORKSPACE(widget);

    if (!workspace->is_divided && gtk_widget_get_child_visible(widget)) {
        workspace->is_divided = TRUE;
        gtk_paned_set_position(
            workspace->columns,
            allocation->width - (int)weft_preferences_get_number("sidebar-width", SIDEBAR_WIDTH));
        gtk_paned_set_position(workspace->rows,
                               (int)(allocation->height * weft_preferences_get_number(
                                                              "timeline-share", TIMELINE_SHARE) +
                                     0.5));
        gtk_widget_get_preferred_size(GTK_WIDGET(workspace->columns), NULL, NULL);
    }
    GTK_WIDGET_CLASS(weft_workspace_parent_class)->size_allocate(widget, allocation);
}

static void
dispose(GObject *object)
{
    if (WEFT_WORKSPACE(object)->panels)
        g_signal_handlers_disconnect_by_data(WEFT_WORKSPACE(object)->panels, object);
    G_OBJECT_CLASS(weft_workspace_parent_class)->dispose(object);
}

static void
weft_workspace_class_init(WeftWorkspaceClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->size_allocate = size_allocate;
    g_type_ensure(WEFT_TYPE_PLAYER_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, WEFT_RESOURCE_PATH "/workspace.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, columns);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, rows);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, upper);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, player);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, panels);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, panel_options);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, table_buttons);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, sidebar);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, sidebar_pages);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, findings);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, timeline_options);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, details);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, communicator_choice);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, region_groups);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, add_group);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkspace, bookmarks);
}

static void
weft_workspace_init(WeftWorkspace *workspace)
{
    gtk_widget_init_template(GTK_WIDGET(workspace));
}

#include "config.h"

#include "ui/sidebar/sidebar.h"

#include "layout/findings/figures.h"
#include "layout/findings/findings.h"
#include "layout/findings/stacks.h"
#include "layout/findings/totals.h"
#include "layout/patterns/pattern-view.h"
#include "layout/patterns/words.h"
#include "ui/form.h"
#include "ui/job.h"
#include "ui/sidebar/section.h"

#include <glib/gi18n.h>
#include <math.h>

#define DATA_KEY "weft-page"
#define FINDING_KEY "weft-finding"
#define PATTERN_KEY "weft-pattern"
/* Around the worst instance, in its lengths; and at least this share of the run. */
#define CONTEXT 1.5
#define LEAST_CONTEXT_SHARE 1e-6

enum {
    SPACING = 4,
    MAX_LISTED_PATTERNS = 12,
};

typedef struct {
    GtkBox *box;
    WeftSession *session;
    GArray *findings;
    GtkWidget *efficiency; /* Its section, which follows the selected range. */
    WeftJob *wording;
    WeftJob *measuring;
} Page;

/* Some findings pass over all ranks. */
typedef struct {
    WeftJob job;
    Page *page;
    GArray *findings;
    GPtrArray *figures; /* of WeftDetails */
} Wording;

typedef struct {
    WeftJob job;
    Page *page;
    WeftEfficiency efficiency;
} Measuring;

static GtkWidget *
add_section(const Page *page)
{
    GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, SPACING);

    gtk_container_add(GTK_CONTAINER(page->box), section);
    return section;
}

static void
add_text(GtkWidget *section, const char *text, const char *style_class)
{
    GtkWidget *label = weft_section_new_label(text, style_class);

    gtk_label_set_selectable(GTK_LABEL(label), FALSE);
    gtk_container_add(GTK_CONTAINER(section), label);
}

static void
add_details(GtkWidget *section, const WeftDetails *details)
{
    if (details->title) {
        add_text(section, details->title, "heading");
        weft_section_add_facts(section, details);
    }
}

static void
show_view(GtkButton *button, const WeftView *view)
{
    g_action_group_activate_action(G_ACTION_GROUP(gtk_widget_get_toplevel(GTK_WIDGET(button))),
                                   "view", g_variant_new_string(view->name));
}

static void
show_finding(GtkButton *button, const Page *page)
{
    const WeftFinding *finding = g_object_get_data(G_OBJECT(button), FINDING_KEY);
    const WeftModel *model = weft_session_get_model(page->session);

    if (model->has_only_totals) {
        show_view(button, finding->is_of_totals ? &weft_profile_view : &weft_hang_view);
        return;
    }

    const WeftSpan span = weft_instance_get_span(model, finding->instance);
    const double start_s = weft_model_to_seconds(model, span.start);
    const double length_s = weft_model_to_seconds(model, span.end - span.start);
    const double margin_s = MAX(length_s * CONTEXT, weft_model_to_seconds(model, model->duration) *
                                                        LEAST_CONTEXT_SHARE);
    g_auto(WeftSettings) settings = weft_session_copy_settings(page->session);

    settings.from_s = start_s - margin_s;
    settings.to_s = start_s + length_s + margin_s;
    settings.skips_start_up = FALSE;
    settings.playhead_s = start_s + length_s / 2;
    settings.selected_from_s = settings.selected_to_s = NAN;
    settings.pattern = finding->pattern;
    settings.selection =
        weft_subject_for_step(model, finding->instance.location, finding->instance.step, 0);
    weft_session_pause(page->session);
    weft_session_apply(page->session, &settings);
    g_signal_emit_by_name(page->session, "reveal", finding->instance.location);
    gtk_stack_set_visible_child_name(
        GTK_STACK(gtk_widget_get_ancestor(GTK_WIDGET(button), GTK_TYPE_STACK)), "findings");
    if (finding->kind <= WEFT_FINDING_UNFINISHED_RUN || finding->kind == WEFT_FINDING_NEEDS_BUFFERS)
        show_view(button, &weft_hang_view);
    else if (finding->kind == WEFT_FINDING_OVERLAPPING_WRITES)
        show_view(button, &weft_io_view);
    else if (finding->pattern > 0)
        show_view(button, &weft_pattern_view);
}

/* The three texts are from most to least important; the middle one may be NULL. */
static GObject *
add_card(const Page *page, const char *title, const char *text, const char *remark,
         const char *tooltip)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "focus-on-click", FALSE, "tooltip-text", tooltip, NULL);
    GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, SPACING);

    add_text(card, title, "heading");
    if (text)
        add_text(card, text, NULL);
    add_text(card, remark, GTK_STYLE_CLASS_DIM_LABEL);
    gtk_container_add(GTK_CONTAINER(button), card);
    gtk_style_context_add_class(gtk_widget_get_style_context(button), text ? "finding" : "pattern");
    atk_object_set_name(gtk_widget_get_accessible(button), text ? text : title);
    gtk_container_add(GTK_CONTAINER(page->box), button);
    return G_OBJECT(button);
}

static void
add_finding(Page *page, WeftFinding *finding)
{
    GObject *card =
        add_card(page, weft_finding_kind_get_title(finding->kind), finding->text, finding->advice,
                 finding->is_of_totals ? _("Show the profile") : _("Show the worst instance"));

    g_object_set_data(card, FINDING_KEY, finding);
    g_signal_connect(card, "clicked", G_CALLBACK(show_finding), page);
}

static void
show_pattern(GtkButton *button, const Page *page)
{
    const guint position = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), PATTERN_KEY));
    const WeftDiagnosis *diagnosis = weft_session_get_diagnosis(page->session);
    const WeftPattern *pattern = weft_patterns_get(&diagnosis->patterns, position);
    g_auto(WeftSettings) settings = weft_session_copy_settings(page->session);

    weft_settings_show_span(&settings, diagnosis->model, pattern->span);
    settings.selected_from_s = settings.selected_to_s = NAN;
    settings.playhead_s =
        weft_model_to_seconds(diagnosis->model, weft_pattern_choose_moment(pattern));
    settings.pattern = position + 1;
    weft_session_pause(page->session);
    weft_session_apply(page->session, &settings);
    show_view(button, &weft_pattern_view);
}

static void
add_patterns(Page *page, const WeftDiagnosis *diagnosis)
{
    for (guint i = 0; i < MIN(diagnosis->patterns.list->len, MAX_LISTED_PATTERNS); i++) {
        const WeftPattern *pattern = weft_patterns_get(&diagnosis->patterns, i);
        g_autofree char *title = weft_pattern_dup_title(pattern);
        g_autofree char *evidence = weft_pattern_dup_evidence(diagnosis->model, pattern);
        GObject *card = add_card(page, title, NULL, evidence, _("Show the pattern"));

        g_object_set_data(card, PATTERN_KEY, GUINT_TO_POINTER(i));
        g_signal_connect(card, "clicked", G_CALLBACK(show_pattern), page);
    }
}

static void
add_doubts(const Page *page, const WeftDiagnosis *diagnosis)
{
    g_autoptr(GPtrArray) doubts = weft_findings_list_doubts(diagnosis);

    if (doubts->len == 0 && !diagnosis->model->is_retimed)
        return;

    GtkWidget *section = add_section(page);
    for (guint i = 0; i < doubts->len; i++)
        add_text(section, doubts->pdata[i], GTK_STYLE_CLASS_WARNING);
    gtk_container_add(GTK_CONTAINER(section),
                      g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _("Mend the clocks"),
                                   "action-name", "win.fix-clocks", NULL));
}

static void
show_efficiency(const Page *page, const WeftEfficiency *efficiency, gboolean is_of_range)
{
    g_autoptr(WeftDetails) details = weft_details_new(weft_session_get_model(page->session));

    if (is_of_range || !weft_diagnosis_is_stuck(weft_session_get_diagnosis(page->session)))
        weft_figures_describe_efficiency(
            details, is_of_range ? _("Efficiency of the selected range") : _("Efficiency"),
            efficiency);
    weft_form_empty(GTK_CONTAINER(page->efficiency));
    add_details(page->efficiency, details);
    gtk_widget_show_all(page->efficiency);
}

static void
measure(WeftJob *job)
{
    ((Measuring *)job)->efficiency = weft_efficiency_compute(
        &job->diagnosis->turns, weft_settings_get_summed_span(&job->settings, job->model),
        &job->progress);
}

static void
show_measured(WeftJob *job)
{
    show_efficiency(((Measuring *)job)->page, &((Measuring *)job)->efficiency, TRUE);
}

static void
update_efficiency(Page *page)
{
    static const WeftJobKind kind = {sizeof(Measuring), measure, show_measured};

    weft_job_cancel(&page->measuring);
    if (!weft_settings_have_selected_range(weft_session_get_settings(page->session))) {
        show_efficiency(page, &weft_session_get_diagnosis(page->session)->efficiency, FALSE);
        return;
    }

    Measuring *measuring = (Measuring *)weft_job_new(&kind, page->session);
    measuring->page = page;
    weft_job_start(&measuring->job, &page->measuring);
}

static void
word(WeftJob *job)
{
    static void (*const describers[])(WeftDetails *, const WeftDiagnosis *) = {
        weft_stacks_describe_last,  weft_stacks_describe_sampled, weft_figures_describe_waits,
        weft_figures_describe_path, weft_figures_describe_loops,  weft_totals_describe_mpi};
    Wording *wording = (Wording *)job;

    wording->findings = weft_findings_list(job->diagnosis);
    wording->figures = g_ptr_array_new_with_free_func((GDestroyNotify)weft_details_free);
    for (guint i = 0; i < G_N_ELEMENTS(describers); i++) {
        g_ptr_array_add(wording->figures, weft_details_new(job->model));
        describers[i](wording->figures->pdata[i], job->diagnosis);
    }
}

static void
fill(WeftJob *job)
{
    Wording *wording = (Wording *)job;
    Page *page = wording->page;

    weft_form_empty(GTK_CONTAINER(page->box));
    page->findings = g_steal_pointer(&wording->findings);
    add_doubts(page, job->diagnosis);
    for (guint i = 0; i < page->findings->len; i++)
        add_finding(page, &g_array_index(page->findings, WeftFinding, i));
    if (page->findings->len == 0)
        add_text(add_section(page), _("Nothing significant."), "heading");
    add_patterns(page, job->diagnosis);
    page->efficiency = add_section(page);
    for (guint i = 0; i < wording->figures->len; i++) {
        const WeftDetails *details = wording->figures->pdata[i];

        if (details->title)
            add_details(add_section(page), details);
    }
    gtk_widget_show_all(GTK_WIDGET(page->box));
    update_efficiency(page);
}

static void
clear_wording(WeftJob *job)
{
    g_clear_pointer(&((Wording *)job)->findings, g_array_unref);
    g_clear_pointer(&((Wording *)job)->figures, g_ptr_array_unref);
}

static void
empty(Page *page)
{
    weft_job_cancel(&page->wording);
    weft_job_cancel(&page->measuring);
    g_clear_pointer(&page->findings, g_array_unref);
}

static void
renew(Page *page)
{
    static const WeftJobKind kind = {sizeof(Wording), word, fill, clear_wording};

    weft_form_empty(GTK_CONTAINER(page->box));
    empty(page);
    add_text(add_section(page), _("The run is being analysed…"), GTK_STYLE_CLASS_DIM_LABEL);
    gtk_widget_show_all(GTK_WIDGET(page->box));
    if (!weft_session_get_diagnosis(page->session))
        return;

    Wording *wording = (Wording *)weft_job_new(&kind, page->session);
    wording->page = page;
    weft_job_start(&wording->job, &page->wording);
}

static void
on_changed(GtkBox *box, WeftChange changes)
{
    Page *page = g_object_get_data(G_OBJECT(box), DATA_KEY);

    if (page && changes & WEFT_CHANGE_DIAGNOSIS)
        renew(page);
    else if (page && page->findings && changes & WEFT_CHANGE_SELECTED_RANGE)
        update_efficiency(page);
}

static void
on_destroy(GObject *box)
{
    g_autofree Page *page = g_object_steal_data(box, DATA_KEY);

    if (page)
        empty(page);
}

void
weft_findings_page_bind(GtkBox *box, WeftSession *session)
{
    Page *page = g_new(Page, 1);

    *page = (Page){box, session};
    g_object_set_data(G_OBJECT(box), DATA_KEY, page);
    g_signal_connect(box, "destroy", G_CALLBACK(on_destroy), NULL);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), box, G_CONNECT_SWAPPED);
}

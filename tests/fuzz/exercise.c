#include "config.h"

#include "fuzz/exercise.h"

#include "analysis/chrome-trace.h"
#include "analysis/diagnosis/clocks.h"
#include "analysis/prediction/predicted-model.h"
#include "analysis/prediction/prediction.h"
#include "layout/details/details.h"
#include "layout/findings/findings.h"
#include "layout/interaction.h"
#include "render/export.h"
#include "render/painter.h"
#include "support/scenes.h"
#include "trace/copy/copying.h"
#include "trace/files.h"
#include "trace/packed/packing.h"

#include <math.h>

enum {
    WIDTH = 500,
    HEIGHT = 300,
    N_POINTS = 5,
};

typedef void (*Use)(const WeftRequest *request, const char *path);

void
weft_fuzz_check_text(const char *text)
{
    g_assert_true(text && *text && g_utf8_validate(text, -1, NULL));
    g_assert_null(strpbrk(text, "\033\a\r"));
}

static void
check_texts(const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        weft_fuzz_check_text(texts->pdata[i]);
}

static void
point_into(const WeftRequest *request, const WeftScene *scene, WeftPoint point)
{
    g_autoptr(WeftDetails) details = weft_details_new(request->model);
    const WeftSubject subject =
        weft_interaction_resolve(request->model, scene, weft_scene_pick(scene, point), point);

    weft_details_describe_shape(details, request, scene, subject, point.x);

    g_autofree char *text = weft_details_dup_text(details);
    g_assert_true(!text || g_utf8_validate(text, -1, NULL));
}

void
weft_fuzz_show(const WeftView *view, const WeftRequest *request)
{
    g_autoptr(WeftScene) scene = weft_test_lay_out(view, request);
    g_autoptr(cairo_surface_t) image = weft_painter_new_image(scene->width, scene->height, 1);

    for (guint i = 1; i <= N_POINTS; i++) {
        const double share = i / (N_POINTS + 1.0);

        point_into(request, scene,
                   (WeftPoint){scene->width * share, scene->height * share * share});
    }
    weft_painter_paint_image(&(WeftPainter){weft_typesetter_get(WEFT_EXPORT_FONT)}, scene, image);
    if (view->write_table)
        g_free(weft_view_dup_table(view, request));
    if (view->write_dot)
        g_free(weft_view_dup_dot(view, request));
}

static void
report(const WeftDiagnosis *diagnosis)
{
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);
    g_autoptr(GPtrArray) doubts = weft_findings_list_doubts(diagnosis);

    check_texts(diagnosis->model->warnings);
    check_texts(doubts);
    for (guint i = 0; i < findings->len; i++)
        weft_fuzz_check_text(g_array_index(findings, WeftFinding, i).text);
}

static void
report_on(WeftModel *model)
{
    g_autoptr(WeftDiagnosis) diagnosis =
        model ? weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, NULL) : NULL;

    if (diagnosis)
        report(diagnosis);
}

static void
predict(const WeftRequest *request, const char *path)
{
    WeftProgress progress = {0};
    const WeftScenario scenario = {.latency_s = 1e-5, .bandwidth = 1e8};
    g_autoptr(WeftTimetable) timetable =
        weft_timetable_new(&request->diagnosis->turns, 0, &progress);
    g_autoptr(WeftModel) predicted = weft_predicted_model_new(timetable, &scenario, &progress);

    weft_prediction_make(timetable, &scenario, &progress);
    report_on(predicted);
}

static void
fix_clocks(const WeftRequest *request, const char *path)
{
    g_autoptr(WeftModel) fixed = weft_clocks_fix(request->model, NULL);

    report_on(fixed);
}

static WeftExcerpt
choose_middle(const WeftModel *model)
{
    const double seconds = weft_model_to_seconds(model, model->duration);

    return (WeftExcerpt){NULL, seconds / 4, seconds * 0.99};
}

static void
cut(const WeftRequest *request, const char *path)
{
    const WeftExcerpt middle = choose_middle(request->model);
    g_autoptr(WeftModel) part = weft_excerpt_cut(&middle, request->model, NULL);

    report_on(part);
}

static void
export_run(const WeftRequest *request, const char *path)
{
    const WeftModel *model = request->model;
    const WeftExcerpt middle = choose_middle(model);
    g_auto(WeftScope) scope =
        weft_scope_begin(model, (WeftSpan){0, model->duration}, &request->settings.filter, NULL);
    g_autoptr(WeftArchive) archive = weft_archive_open(path, NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

    g_assert_true(weft_chrome_trace_write(&scope, "out.json", NULL));
    if (archive)
        weft_copying_run(archive, model, &middle, "out", &(WeftProgress){0}, notes, NULL);
    weft_files_remove_tree("out");
    check_texts(notes);
}

static void
pack(const WeftRequest *request, const char *path)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(path, NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

    for (gboolean is_exact = FALSE; archive && is_exact <= TRUE; is_exact++)
        weft_packing_run(&(WeftPacking){is_exact, .notes = notes}, archive, "out.weftpack", NULL);
    check_texts(notes);
}

void
weft_fuzz_exercise(const WeftModel *model, const char *path, guint choice)
{
    static const Use uses[] = {predict, fix_clocks, cut, export_run, pack};
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    guint n_views = 0;

    report(diagnosis);
    request.diagnosis = diagnosis;
    request.width = WIDTH;
    request.height = HEIGHT;
    request.settings.playhead_s = weft_model_to_seconds(model, model->duration) * 0.9;
    while (weft_views[n_views])
        n_views++;

    const guint count = n_views + (model->has_only_totals ? 0 : (guint)G_N_ELEMENTS(uses));
    for (guint i = 0; i < count; i++) {
        if (choice != WEFT_FUZZ_EVERYTHING && choice % count != i)
            continue;
        if (i < n_views)
            weft_fuzz_show(weft_views[i], &request);
        else
            uses[i - n_views](&request, path);
    }
}

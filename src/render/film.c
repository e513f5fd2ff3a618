#include "config.h"

#include "render/film.h"

#include "layout/memo.h"
#include "layout/tempo.h"
#include "render/encoder.h"
#include "render/export.h"
#include "render/png.h"
#include "trace/error.h"
#include "trace/files.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>

#define USUAL_SECONDS 10.0
#define USUAL_FRAMES_PER_SECOND 30.0
/* A GIF counts time in hundredths of a second, and players slow down one that is faster than 50. */
#define GIF_FRAMES_PER_SECOND 20.0
#define MAX_GIF_FRAMES_PER_SECOND 50.0
#define USUAL_WIDTH 1280.0
#define GIF_WIDTH 960.0
#define ASPECT (16.0 / 9)
#define FRAME_PATTERN "^[0-9]+\\.png$"

enum {
    PALETTE_FRAMES = 24,
    FOLDER_MODE = 0777,
    LEAST_DIGITS = 4,
};

typedef struct {
    const WeftFigure *figure;
    WeftRequest request;
    WeftTempo tempo;
    WeftProgress *progress;
    double frames_per_second;
    guint n_frames;
    cairo_surface_t *image;
    const char *scratch; /* A folder beside the film. */
    char **empty_reason;
} Film;

static gboolean
holds_only_frames(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_regex_match_simple(FRAME_PATTERN, name, G_REGEX_RAW, 0))
            return FALSE;
    }
    return entries != NULL;
}

gboolean
weft_film_check(const char *path, WeftFormat format, GError **error)
{
    if (format != WEFT_FORMAT_FRAMES && !weft_encoder_is_at_hand()) {
        g_autofree char *frames = weft_format_dup_renamed(path, WEFT_FORMAT_FRAMES);

        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NO_ENCODER,
                    _("Cannot write “%s”: films need ffmpeg, which is not installed. Numbered PNG "
                      "frames need nothing: write to “%s” instead."),
                    path, frames);
        return FALSE;
    }
    if (format != WEFT_FORMAT_FRAMES || !g_file_test(path, G_FILE_TEST_EXISTS))
        return weft_files_check_target(path, error);
    return holds_only_frames(path) ||
           weft_files_fail_to_write(path, _("it exists, and is not a folder of frames"), error);
}

static void
paint_frame(Film *film, guint frame)
{
    const WeftPainter painter = {weft_typesetter_get(WEFT_EXPORT_FONT), film->figure->style};
    const WeftModel *model = film->request.model;
    const double ticks =
        weft_tempo_to_ticks(&film->tempo, film->tempo.seconds * frame / (film->n_frames - 1));

    film->request.settings.playhead_s =
        MIN(ticks, (double)model->duration) / (double)model->ticks_per_second;

    g_autoptr(WeftScene) scene = weft_view_lay_out(film->figure->view, &film->request);
    weft_view_lay_out_overlay(film->figure->view, &film->request, scene, scene);
    weft_painter_paint_image(&painter, scene, film->image);
    if (!*film->empty_reason)
        *film->empty_reason = g_strdup(scene->empty_reason);
}

static gboolean
encode(Film *film, WeftFormat format, const char *output, const char *palette, GError **error)
{
    const WeftEncoding encoding = {format, film->frames_per_second, output, palette};
    const guint stride = format == WEFT_FORMAT_PNG ? film->n_frames / PALETTE_FRAMES + 1 : 1;
    g_autoptr(WeftEncoder) encoder = weft_encoder_start(&encoding, film->image, error);

    for (guint frame = 0;
         encoder && frame < film->n_frames && !weft_progress_is_cancelled(film->progress);
         frame += stride) {
        paint_frame(film, frame);
        if (!weft_encoder_add(encoder, film->image))
            break;
        weft_progress_add(film->progress, format == WEFT_FORMAT_PNG ? 0 : 1.0 / film->n_frames);
    }
    return encoder && weft_encoder_finish(encoder, film->progress, error);
}

static gboolean
fail_with_errno(GError **error)
{
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, g_strerror(errno));
    return FALSE;
}

static gboolean
write_frame(const char *path, GBytes *bytes, GError **error)
{
    FILE *file = fopen(path, "wbe");

    if (!file)
        return fail_with_errno(error);

    const gboolean is_written =
        fwrite(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 1, file) == 1;
    return (fclose(file) == 0 && is_written) || fail_with_errno(error);
}

static gboolean
write_frames(Film *film, const char *folder, GError **error)
{
    const int n_digits = MAX((int)log10(film->n_frames) + 1, LEAST_DIGITS);

    if (g_mkdir(folder, FOLDER_MODE) != 0)
        return fail_with_errno(error);
    for (guint frame = 0; frame < film->n_frames; frame++) {
        g_autofree char *path = g_strdup_printf("%s/%0*u.png", folder, n_digits, frame + 1);

        paint_frame(film, frame);

        g_autoptr(GBytes) bytes = weft_png_encode(film->image, 0);
        if (!bytes || weft_progress_is_cancelled(film->progress) ||
            !write_frame(path, bytes, error))
            return FALSE;
        weft_progress_add(film->progress, 1.0 / film->n_frames);
    }
    return TRUE;
}

/* A failure without an error is for lack of memory, or because it was cancelled. */
static gboolean
make(Film *film, WeftFormat format, const char *path, GError **error)
{
    g_autofree char *output = g_build_filename(film->scratch, "film", NULL);
    g_autofree char *palette = g_build_filename(film->scratch, "palette", NULL);
    g_autofree char *old = g_build_filename(film->scratch, "old", NULL);

    if (cairo_surface_status(film->image) != CAIRO_STATUS_SUCCESS ||
        (format == WEFT_FORMAT_GIF && !encode(film, WEFT_FORMAT_PNG, palette, NULL, error)) ||
        !(format == WEFT_FORMAT_FRAMES ? write_frames(film, output, error)
                                       : encode(film, format, output, palette, error)))
        return FALSE;

    const gboolean has_moved =
        format == WEFT_FORMAT_FRAMES && holds_only_frames(path) && g_rename(path, old) == 0;
    if (g_rename(output, path) == 0)
        return TRUE;
    fail_with_errno(error);
    if (has_moved)
        g_rename(old, path);
    return FALSE;
}

static void
plan(Film *film, WeftFormat format)
{
    const WeftFigure *figure = film->figure;
    const gboolean is_gif = format == WEFT_FORMAT_GIF;
    const double seconds = figure->seconds > 0 ? figure->seconds : USUAL_SECONDS;
    const double end_s = weft_settings_for_whole_run(film->request.model).to_s;
    WeftSettings *settings = &film->request.settings;

    if (figure->width == 0) {
        film->request.width = (is_gif ? GIF_WIDTH : USUAL_WIDTH) / weft_figure_get_zoom(figure);
        film->request.height = film->request.width / ASPECT;
    }
    film->frames_per_second = figure->frames_per_second > 0 ? figure->frames_per_second
                              : is_gif                      ? GIF_FRAMES_PER_SECOND
                                                            : USUAL_FRAMES_PER_SECOND;
    if (is_gif)
        film->frames_per_second = MIN(film->frames_per_second, MAX_GIF_FRAMES_PER_SECOND);
    film->n_frames = (guint)MAX(round(seconds * film->frames_per_second), 2);
    settings->to_s = MIN(settings->to_s, end_s);
    film->tempo = weft_tempo_begin(&film->request);
    settings->speed = film->tempo.seconds / seconds;
    film->image =
        weft_painter_new_image(film->request.width, film->request.height, film->request.scale);
}

gboolean
weft_film_write(const WeftFigure *figure, const WeftRequest *request, WeftFormat format,
                const char *path, char **empty_reason, GError **error)
{
    g_autofree char *target = weft_files_dup_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *scratch = g_build_filename(folder, ".weft-XXXXXX", NULL);
    g_autoptr(WeftMemo) memo = weft_memo_new();
    g_autoptr(GError) cause = NULL;
    WeftProgress unwatched = {0};
    Film film = {figure, *request, .progress = request->progress ? request->progress : &unwatched,
                 .scratch = scratch, .empty_reason = empty_reason};

    if (!weft_film_check(path, format, error))
        return FALSE;
    if (request->settings.from_s >= weft_settings_for_whole_run(request->model).to_s)
        return weft_files_fail_to_write(path, _("the range lies outside the run"), error);
    if (!g_mkdtemp(scratch))
        return weft_files_fail_to_write(path, g_strerror(errno), error);
    film.request.progress = NULL;
    film.request.memo = memo;
    plan(&film, format);

    const gboolean is_made = make(&film, format, target, &cause);
    weft_files_remove_tree(scratch);
    weft_tempo_clear(&film.tempo);
    cairo_surface_destroy(film.image);
    if (!is_made && weft_progress_is_cancelled(film.progress))
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_CANCELLED, g_strerror(ECANCELED));
    else if (!is_made)
        weft_files_fail_to_write(path, cause ? cause->message : g_strerror(ENOMEM), error);
    return is_made;
}

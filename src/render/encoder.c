#include "config.h"

#include "render/encoder.h"

#include "analysis/values.h"
#include "trace/error.h"
#include "trace/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <sys/socket.h>
#include <unistd.h>

#define PROGRAM "ffmpeg"
/* Players want even sides, and the colours of high definition. */
#define TO_VIDEO                                                                                   \
    "-vf scale=trunc(iw/2)*2:trunc(ih/2)*2:out_color_matrix=bt709 -pix_fmt yuv420p -colorspace "   \
    "bt709 -color_primaries bt709 -color_trc iec61966-2-1 "

enum {
    WATCH_INTERVAL_US = 10000,
    MAX_COMPLAINT_BYTES = 1000,
};

struct WeftEncoder {
    GSubprocess *process;
    int input; /* A socket, since a write to that can fail without a signal. */
    gboolean has_refused;
    int complaints; /* A pipe, since the disk may be full. Neither end ever waits. */
};

gboolean
weft_encoder_is_at_hand(void)
{
    g_autofree char *program = g_find_program_in_path(PROGRAM);

    return program != NULL;
}

static void
add_words(GPtrArray *arguments, const char *words)
{
    g_auto(GStrv) parts = g_strsplit(words, " ", -1);

    for (char **part = parts; *part; part++)
        g_ptr_array_add(arguments, g_strdup(*part));
}

/* With "file:", no name can be taken for an option or an address. */
static GPtrArray *
list_arguments(const WeftEncoding *encoding, cairo_surface_t *image)
{
    static const char *const outputs[] = {
        [WEFT_FORMAT_PNG] = "-vf palettegen=reserve_transparent=1 -update 1 -c:v png -f image2",
        [WEFT_FORMAT_GIF] = "-filter_complex paletteuse=dither=none:diff_mode=rectangle -f gif",
        [WEFT_FORMAT_MP4] = TO_VIDEO "-crf 18 -movflags +faststart -f mp4",
        [WEFT_FORMAT_WEBM] = TO_VIDEO "-crf 28 -b:v 0 -deadline realtime -cpu-used 6 -f webm",
    };
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);

    /* Without -xerror it succeeds although the end of the film could not be written. */
    add_words(arguments, PROGRAM " -nostdin -loglevel error -xerror -y -f rawvideo -pixel_format");
    add_words(arguments, G_BYTE_ORDER == G_LITTLE_ENDIAN ? "bgr0 -video_size" : "0rgb -video_size");
    g_ptr_array_add(arguments, g_strdup_printf("%dx%d", cairo_image_surface_get_width(image),
                                               cairo_image_surface_get_height(image)));
    add_words(arguments, "-framerate");
    g_ptr_array_add(arguments, weft_values_dup_number(encoding->frames_per_second));
    add_words(arguments, "-i pipe:0");
    if (encoding->format == WEFT_FORMAT_GIF) {
        add_words(arguments, "-f image2 -pattern_type none -i");
        g_ptr_array_add(arguments, g_strconcat("file:", encoding->palette, NULL));
    }
    add_words(arguments, outputs[encoding->format]);
    g_ptr_array_add(arguments, g_strconcat("file:", encoding->output, NULL));
    g_ptr_array_add(arguments, NULL);
    return arguments;
}

WeftEncoder *
weft_encoder_start(const WeftEncoding *encoding, cairo_surface_t *image, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_autoptr(GPtrArray) arguments = list_arguments(encoding, image);
    int ends[2];
    int complaints[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, g_strerror(errno));
        return NULL;
    }
    g_subprocess_launcher_take_stdin_fd(launcher, ends[0]);
    if (pipe2(complaints, O_CLOEXEC | O_NONBLOCK) != 0) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, g_strerror(errno));
        close(ends[1]);
        return NULL;
    }
    g_subprocess_launcher_take_stderr_fd(launcher, complaints[1]);

    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments->pdata, error);
    if (!process) {
        close(ends[1]);
        close(complaints[0]);
        return NULL;
    }

    WeftEncoder *encoder = g_new(WeftEncoder, 1);
    *encoder = (WeftEncoder){process, ends[1], FALSE, complaints[0]};
    return encoder;
}

/* The rows of such an image have no padding. */
gboolean
weft_encoder_add(WeftEncoder *encoder, cairo_surface_t *image)
{
    const guint8 *next = cairo_image_surface_get_data(image);
    const guint8 *end = next + (gsize)cairo_image_surface_get_stride(image) *
                                   (gsize)cairo_image_surface_get_height(image);

    while (next < end && !encoder->has_refused) {
        const gssize written = send(encoder->input, next, (gsize)(end - next), MSG_NOSIGNAL);

        encoder->has_refused = written < 0 && errno != EINTR;
        next += MAX(written, 0);
    }
    return !encoder->has_refused;
}

gboolean
weft_encoder_finish(WeftEncoder *encoder, WeftProgress *progress, GError **error)
{
    char log[MAX_COMPLAINT_BYTES + 1] = "";

    shutdown(encoder->input, SHUT_WR);
    while (g_subprocess_get_identifier(encoder->process) && !weft_progress_is_cancelled(progress))
        g_usleep(WATCH_INTERVAL_US);
    if (weft_progress_is_cancelled(progress) || !g_subprocess_wait(encoder->process, NULL, error))
        return FALSE;
    if (g_subprocess_get_successful(encoder->process) && !encoder->has_refused)
        return TRUE;

    if (read(encoder->complaints, log, MAX_COMPLAINT_BYTES) > 0)
        log[strcspn(log, "\n")] = '\0';

    /* The file that it names is only a temporary one. */
    const char *last_part = strstr(log, "file:") ? g_strrstr(log, ": ") : NULL;
    g_autofree char *cause = weft_text_dup_printable(last_part ? last_part + 2 : log);
    if (*cause)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("ffmpeg says “%s”"), cause);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("ffmpeg stopped without giving a reason"));
    return FALSE;
}

void
weft_encoder_free(WeftEncoder *encoder)
{
    g_subprocess_force_exit(encoder->process);
    g_subprocess_wait(encoder->process, NULL, NULL);
    g_object_unref(encoder->process);
    close(encoder->input);
    close(encoder->complaints);
    g_free(encoder);
}

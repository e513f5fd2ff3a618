/* Turns frames into a film through ffmpeg, which is started without a shell. */
#pragma once

#include "render/format.h"
#include "render/painter.h"

typedef struct WeftEncoder WeftEncoder;

typedef struct {
    WeftFormat format; /* WEFT_FORMAT_PNG makes the palette for a GIF from some of its frames. */
    double frames_per_second;
    const char *output;
    const char *palette; /* for a GIF */
} WeftEncoding;

gboolean weft_encoder_is_at_hand(void);

/* For frames of the size of @image. Errors give only the cause. */
WeftEncoder *weft_encoder_start(const WeftEncoding *encoding, cairo_surface_t *image,
                                GError **error);

/* FALSE once ffmpeg takes no more; finishing then tells why. */
gboolean weft_encoder_add(WeftEncoder *encoder, cairo_surface_t *image);

/* Waits for the film, unless @progress is cancelled meanwhile. */
gboolean weft_encoder_finish(WeftEncoder *encoder, WeftProgress *progress, GError **error);

/* Ends ffmpeg if it still runs. */
void weft_encoder_free(WeftEncoder *encoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEncoder, weft_encoder_free)

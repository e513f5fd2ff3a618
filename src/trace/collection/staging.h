/* The folder in which a launch's trace is made. It counts once it has its seal, and is then moved
 * to where the user looks for it. */
#pragma once

#include "base/registry.h"

#include <glib.h>

#define WEFT_STAGING_NAME "merged"

typedef struct {
    guint64 key; /* of the launch */
    guint32 world_size;
    guint64 start; /* of its earliest process, since 1970 */
    gboolean is_packed;
    WeftRegistry omissions; /* of texts */
} WeftSeal;

gboolean weft_staging_seal(const char *staging, const WeftSeal *seal, GError **error);

/* FALSE if it has none. Clear the omissions in any case. */
gboolean weft_staging_read_seal(const char *staging, WeftSeal *seal);

/* Replaces the trace in @destination, and adds to @omissions. */
gboolean weft_staging_install(const char *staging, const char *destination, WeftRegistry *omissions,
                              GError **error);

/* Whether its recording stopped early, as on a full disk. */
gboolean weft_staging_has_stopped(const char *staging);

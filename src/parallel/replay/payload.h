/* Memory for dummy data. A large buffer is the same pages over and over, so that no size in a trace
 * can use up the machine's memory. None is ever unmapped: a request that was freed may use it
 * until MPI has finished. */
#pragma once

#include <glib.h>

/* The largest buffer, which is then only addresses. */
#define WEFT_MAX_PAYLOAD (G_GUINT64_CONSTANT(1) << 40)

typedef struct {
    char *bytes;
    gsize size;
} WeftPayload;

/* The first @used bytes are filled now, so that no call pays for fresh pages. */
gboolean weft_payload_map(WeftPayload *payload, guint64 size, guint64 used, GError **error);

/* Pages that are all its own, and take no memory until they are written. */
gboolean weft_payload_reserve(WeftPayload *payload, guint64 size, GError **error);

/* With noise, which no network or file system can compress. */
void weft_payload_fill(char *bytes, gsize size);

guint64 weft_payload_get_memory_size(void);

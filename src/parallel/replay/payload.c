#include "config.h"

#include "parallel/replay/payload.h"

#include "trace/error.h"
#include "trace/id-map.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* Far more than any cache. */
    MAX_DISTINCT = 1 << 28,
    /* Room for any single element, also where a trace tells of none. */
    LEAST_SIZE = 64,
};

static gboolean
fail(guint64 size, GError **error)
{
    g_autofree char *text = g_format_size(size);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                _("The replay needs a buffer of %s, which is more than this machine can give."),
                text);
    return FALSE;
}

void
weft_payload_fill(char *bytes, gsize size)
{
    for (gsize at = 0; at + sizeof(guint64) <= size; at += sizeof(guint64)) {
        const guint64 noise = weft_id_hash(weft_id_hash(at + 1));

        memcpy(bytes + at, &noise, sizeof noise);
    }
}

gboolean
weft_payload_reserve(WeftPayload *payload, guint64 size, GError **error)
{
    const gsize length = (gsize)MAX(size, LEAST_SIZE);
    void *bytes = size > WEFT_MAX_PAYLOAD || size > G_MAXSSIZE
                      ? MAP_FAILED
                      : mmap(NULL, length, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (bytes == MAP_FAILED)
        return fail(size, error);
    *payload = (WeftPayload){bytes, length};
    return TRUE;
}

static gboolean
repeat_pages(const WeftPayload *payload)
{
    /* Older C libraries have no function for this. */
    const int descriptor = (int)syscall(SYS_memfd_create, "weft-payload", 0);
    gboolean is_mapped = descriptor >= 0 && ftruncate(descriptor, MAX_DISTINCT) == 0;

    for (gsize at = 0; is_mapped && at < payload->size; at += MAX_DISTINCT)
        is_mapped =
            mmap(payload->bytes + at, MIN(payload->size - at, MAX_DISTINCT), PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_FIXED, descriptor, 0) != MAP_FAILED;
    if (descriptor >= 0)
        close(descriptor);
    return is_mapped;
}

gboolean
weft_payload_map(WeftPayload *payload, guint64 size, guint64 used, GError **error)
{
    if (!weft_payload_reserve(payload, size, error))
        return FALSE;
    if (size > MAX_DISTINCT && !repeat_pages(payload))
        return fail(size, error);
    weft_payload_fill(payload->bytes, (gsize)MIN(MIN(used, size), MAX_DISTINCT));
    return TRUE;
}

guint64
weft_payload_get_memory_size(void)
{
    return (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
}

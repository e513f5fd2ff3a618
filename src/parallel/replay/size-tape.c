#include "config.h"

#include "parallel/replay/size-tape.h"

#include "base/hash.h"
#include "trace/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    N_RECENT = 256,
    MAX_BYTES_IN_MEMORY = 1 << 22,
};

typedef struct {
    guint8 slot;
    guint8 is_new; /* The list follows, and takes that slot among the recent ones. */
} Entry;

typedef struct {
    guint64 *sizes;
    guint32 count;
} List;

struct WeftSizeTape {
    List recent[N_RECENT];
    GByteArray *head; /* The first entries. */
    gsize position;
    FILE *tail; /* The rest, or NULL. */
    int error_number;
};

WeftSizeTape *
weft_size_tape_new(void)
{
    WeftSizeTape *tape = g_new0(WeftSizeTape, 1);

    tape->head = g_byte_array_new();
    return tape;
}

void
weft_size_tape_free(WeftSizeTape *tape)
{
    for (guint i = 0; i < N_RECENT; i++)
        g_free(tape->recent[i].sizes);
    g_byte_array_unref(tape->head);
    if (tape->tail)
        fclose(tape->tail);
    g_free(tape);
}

static FILE *
open_tail(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "weft-XXXXXX", NULL);
    const int descriptor = g_mkstemp(path);

    if (descriptor < 0)
        return NULL;
    unlink(path);
    return fdopen(descriptor, "w+");
}

static void
put(WeftSizeTape *tape, gconstpointer bytes, gsize size)
{
    if (tape->head->len < MAX_BYTES_IN_MEMORY) {
        g_byte_array_append(tape->head, bytes, (guint)size);
        return;
    }
    if (!tape->tail && !tape->error_number)
        tape->tail = open_tail();
    if (!tape->error_number && (!tape->tail || fwrite(bytes, size, 1, tape->tail) != 1))
        tape->error_number = errno;
}

static gboolean
get(WeftSizeTape *tape, gpointer bytes, gsize size)
{
    if (tape->position >= tape->head->len)
        return tape->tail && fread(bytes, size, 1, tape->tail) == 1;
    memcpy(bytes, tape->head->data + tape->position, size);
    tape->position += size;
    return TRUE;
}

static void
resize(List *list, guint32 count)
{
    if (list->count != count)
        *list = (List){g_renew(guint64, list->sizes, count), count};
}

void
weft_size_tape_write(WeftSizeTape *tape, const guint64 *sizes, guint32 count)
{
    const gsize size = count * sizeof *sizes;
    const guint8 slot = (guint8)((weft_hash_bytes(WEFT_HASH_START, sizes, size) >> 32) % N_RECENT);
    List *list = &tape->recent[slot];
    const Entry entry = {slot, list->count != count || memcmp(list->sizes, sizes, size) != 0};

    put(tape, &entry, sizeof entry);
    if (entry.is_new) {
        resize(list, count);
        memcpy(list->sizes, sizes, size);
        put(tape, sizes, size);
    }
}

gboolean
weft_size_tape_rewind(WeftSizeTape *tape, GError **error)
{
    if (tape->tail && !tape->error_number && fseek(tape->tail, 0, SEEK_SET) != 0)
        tape->error_number = errno;
    return !tape->error_number ||
           weft_files_fail_to_write(g_get_tmp_dir(), g_strerror(tape->error_number), error);
}

const guint64 *
weft_size_tape_read(WeftSizeTape *tape, guint32 count)
{
    Entry entry;

    if (!get(tape, &entry, sizeof entry))
        return NULL;

    List *list = &tape->recent[entry.slot];
    resize(list, count);
    return !entry.is_new || get(tape, list->sizes, count * sizeof *list->sizes) ? list->sizes
                                                                                : NULL;
}

#include "config.h"

#include "trace/index/tape.h"

WeftTape
weft_tape_of_file(GMappedFile *file)
{
    const guint8 *bytes = (const guint8 *)g_mapped_file_get_contents(file);

    return (WeftTape){.next = bytes + WEFT_SEALED_HEADER_BYTES,
                      bytes + g_mapped_file_get_length(file)};
}

WeftTape
weft_tape_of_pile(const WeftPile *pile)
{
    return (WeftTape){.next = pile->bulk.bytes, pile->size ? pile->bulk.bytes + pile->size : NULL};
}

static void
put(WeftTape *tape, gconstpointer bytes, gsize size)
{
    if (tape->writer) {
        weft_sealed_writer_add(tape->writer, bytes, size);
    } else {
        weft_pile_append(tape->pile, bytes, size);
        weft_pile_append(tape->pile, &(guint64){0}, weft_sealed_pad(size) - size);
    }
}

static gboolean
holds(WeftTape *tape, guint64 count, gsize size)
{
    tape->has_failed |= count > 0 && count > (gsize)(tape->end - tape->next) / size;
    return !tape->has_failed;
}

static gconstpointer
take(WeftTape *tape, guint64 count, gsize size)
{
    const guint8 *bytes = tape->next;

    if (!holds(tape, count, size))
        return NULL;
    tape->next += weft_sealed_pad(count * size);
    return bytes;
}

void
weft_tape_pass_bytes(WeftTape *tape, gpointer bytes, gsize size)
{
    if (size == 0)
        return;
    if (!weft_tape_is_read(tape)) {
        put(tape, bytes, size);
        return;
    }

    gconstpointer stored = take(tape, 1, size);
    if (stored)
        memcpy(bytes, stored, size);
    else
        memset(bytes, 0, size);
}

guint64
weft_tape_pass_count(WeftTape *tape, guint64 count, gsize least_size)
{
    weft_tape_pass(tape, &count);
    return !weft_tape_is_read(tape) || holds(tape, count, least_size) ? count : 0;
}

void
weft_tape_pass_rows_at(WeftTape *tape, gpointer owner, guint64 count, gsize size)
{
    gconstpointer rows;

    if (weft_tape_is_read(tape)) {
        rows = take(tape, count, size);
        memcpy(owner, &rows, sizeof rows);
    } else {
        memcpy(&rows, owner, sizeof rows);
        put(tape, rows, count * size);
    }
}

static gboolean
pass_presence(WeftTape *tape, gconstpointer thing)
{
    gboolean is_there = thing != NULL;

    weft_tape_pass(tape, &is_there);
    return is_there;
}

gpointer
weft_tape_pass_block(WeftTape *tape, gpointer rows, guint64 count, gsize size)
{
    const gboolean is_there = pass_presence(tape, rows);

    if (weft_tape_is_read(tape))
        rows = is_there && holds(tape, count, size) ? g_malloc0_n(count + 1, size) : NULL;
    if (rows)
        weft_tape_pass_bytes(tape, rows, count * size);
    return rows;
}

GArray *
weft_tape_pass_optional_array(WeftTape *tape, GArray *array, guint element_size)
{
    const gboolean is_read = weft_tape_is_read(tape);

    if (!pass_presence(tape, array) && !tape->has_failed)
        return NULL;

    const guint64 length = weft_tape_pass_count(tape, is_read ? 0 : array->len, element_size);
    if (is_read)
        array = g_array_set_size(g_array_new(FALSE, FALSE, element_size), (guint)length);
    weft_tape_pass_bytes(tape, array->data, (gsize)array->len * element_size);
    return array;
}

GArray *
weft_tape_pass_array(WeftTape *tape, GArray *array, guint element_size)
{
    g_assert(array || weft_tape_is_read(tape));
    array = weft_tape_pass_optional_array(tape, array, element_size);
    tape->has_failed |= !array;
    return array ? array : g_array_new(FALSE, FALSE, element_size);
}

char *
weft_tape_pass_text(WeftTape *tape, char *text)
{
    const guint64 length =
        weft_tape_pass_count(tape, text && !weft_tape_is_read(tape) ? strlen(text) : 0, 1);

    return weft_tape_pass_block(tape, text, length, 1);
}

void
weft_tape_pass_texts(WeftTape *tape, GPtrArray *texts)
{
    const guint64 count = weft_tape_pass_count(tape, texts->len, sizeof count);

    for (guint i = 0; i < count; i++) {
        char *text = weft_tape_pass_text(tape, weft_tape_is_read(tape) ? NULL : texts->pdata[i]);

        if (text && weft_tape_is_read(tape))
            g_ptr_array_add(texts, text);
    }
}

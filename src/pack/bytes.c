#include "config.h"

#include "pack/bytes.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void
weft_bytes_grow(WeftBytes *bytes, size_t room)
{
    const size_t capacity = bytes->length + bytes->length / 2 + 2 * room;

    bytes->data = weft_reallocate(bytes->data, capacity, 1);
    bytes->capacity = capacity;
}

void
weft_bytes_clear(WeftBytes *bytes)
{
    free(bytes->data);
    *bytes = (WeftBytes){0};
}

void
weft_bytes_put(WeftBytes *bytes, const void *data, size_t length)
{
    if (length > 0)
        memcpy(weft_bytes_reserve(bytes, length), data, length);
    bytes->length += length;
}

void
weft_bytes_put_part(WeftBytes *bytes, const void *data, size_t length)
{
    weft_bytes_put_number(bytes, length);
    weft_bytes_put(bytes, data, length);
}

void
weft_bytes_put_text(WeftBytes *bytes, const char *text)
{
    weft_bytes_put(bytes, text, strlen(text) + 1);
}

bool
weft_byte_reader_fail(WeftByteReader *reader)
{
    reader->at = reader->end;
    reader->is_damaged = true;
    return false;
}

uint64_t
weft_read_long_number(WeftByteReader *reader)
{
    uint64_t number = 0;

    for (unsigned n_read = 0; reader->at < reader->end && n_read < WEFT_MAX_NUMBER_BYTES;
         n_read++) {
        const uint8_t byte = *reader->at++;

        number |= (uint64_t)(byte % WEFT_NUMBER_GOES_ON) << n_read * WEFT_NUMBER_BITS;
        if (byte < WEFT_NUMBER_GOES_ON)
            return number;
    }
    return weft_byte_reader_fail(reader);
}

uint64_t
weft_read_bounded(WeftByteReader *reader, uint64_t most)
{
    const uint64_t number = weft_read_number(reader);

    return number <= most ? number : weft_byte_reader_fail(reader);
}

size_t
weft_read_count(WeftByteReader *reader)
{
    const uint64_t count = weft_read_number(reader);

    return count <= weft_byte_reader_get_left(reader) ? count : weft_byte_reader_fail(reader);
}

WeftByteReader
weft_read_bytes(WeftByteReader *reader, uint64_t length)
{
    if (length > weft_byte_reader_get_left(reader))
        weft_byte_reader_fail(reader);
    if (reader->is_damaged)
        return *reader;

    const WeftByteReader part = weft_byte_reader_of(reader->at, length);
    reader->at = part.end;
    return part;
}

WeftByteReader
weft_read_part(WeftByteReader *reader)
{
    return weft_read_bytes(reader, weft_read_number(reader));
}

const char *
weft_read_text(WeftByteReader *reader)
{
    const uint8_t *text = reader->at;
    const uint8_t *end =
        text < reader->end ? memchr(text, '\0', weft_byte_reader_get_left(reader)) : NULL;

    if (!end) {
        weft_byte_reader_fail(reader);
        return "";
    }
    reader->at = end + 1;
    return (const char *)text;
}

/* The numbers and texts that a packed run is made of. A number is seven bits a byte, the lowest
 * first; the top bit says that more follow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WEFT_MAX_NUMBER_BYTES = 10,
    WEFT_NUMBER_BITS = 7,
    WEFT_NUMBER_GOES_ON = 1 << WEFT_NUMBER_BITS,
};

/* All zeros is empty. */
typedef struct {
    uint8_t *data;
    size_t length;
    size_t capacity;
} WeftBytes;

/* Past its end it gives zeros, so a caller needs to look for damage only before it trusts much. */
typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool is_damaged;
} WeftByteReader;

/* Small differences of either sign become small numbers. */
static inline uint64_t
weft_zigzag(uint64_t difference)
{
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t
weft_unzigzag(uint64_t number)
{
    return number >> 1 ^ (0 - (number & 1));
}

/* So that OTF2's undefined ids, which are all ones, lie next to 0. */
static inline uint64_t
weft_widen(uint64_t narrow)
{
    return (uint64_t)(int64_t)(int32_t)(uint32_t)narrow;
}

void weft_bytes_grow(WeftBytes *bytes, size_t room);
void weft_bytes_clear(WeftBytes *bytes);

static inline uint8_t *
weft_bytes_reserve(WeftBytes *bytes, size_t room)
{
    if (bytes->capacity - bytes->length < room)
        weft_bytes_grow(bytes, room);
    return bytes->data + bytes->length;
}

static inline uint8_t *
weft_write_number(uint8_t *at, uint64_t number)
{
    for (; number >= WEFT_NUMBER_GOES_ON; number >>= WEFT_NUMBER_BITS)
        *at++ = (uint8_t)(number | WEFT_NUMBER_GOES_ON);
    *at++ = (uint8_t)number;
    return at;
}

static inline void
weft_bytes_put_number(WeftBytes *bytes, uint64_t number)
{
    const uint8_t *end =
        weft_write_number(weft_bytes_reserve(bytes, WEFT_MAX_NUMBER_BYTES), number);

    bytes->length = (size_t)(end - bytes->data);
}

void weft_bytes_put(WeftBytes *bytes, const void *data, size_t length);

/* Its length, then the bytes. */
void weft_bytes_put_part(WeftBytes *bytes, const void *data, size_t length);

/* With the zero that ends it. */
void weft_bytes_put_text(WeftBytes *bytes, const char *text);

static inline WeftByteReader
weft_byte_reader_of(const uint8_t *data, size_t length)
{
    return (WeftByteReader){data, data ? data + length : NULL};
}

static inline size_t
weft_byte_reader_get_left(const WeftByteReader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* Returns false. */
bool weft_byte_reader_fail(WeftByteReader *reader);

uint64_t weft_read_long_number(WeftByteReader *reader);

static inline uint64_t
weft_read_number(WeftByteReader *reader)
{
    return reader->at < reader->end && *reader->at < WEFT_NUMBER_GOES_ON
               ? *reader->at++
               : weft_read_long_number(reader);
}

/* One that is larger than @most is damage. */
uint64_t weft_read_bounded(WeftByteReader *reader, uint64_t most);

/* Of things that follow, each of at least a byte. So it is safe to allocate for. */
size_t weft_read_count(WeftByteReader *reader);

WeftByteReader weft_read_bytes(WeftByteReader *reader, uint64_t length);
WeftByteReader weft_read_part(WeftByteReader *reader);
const char *weft_read_text(WeftByteReader *reader);

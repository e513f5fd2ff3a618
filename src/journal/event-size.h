/* The bytes that libotf2 writes for an event. */
#pragma once

#include "pack/event.h"

#include <otf2/otf2.h>

/* Before each event whose time is not that of the last. */
#define WEFT_TIMESTAMP_BYTES (1 + sizeof(OTF2_TimeStamp))

/* A byte for the length, then the significant ones. Zero and all ones need only the first. */
static inline uint32_t
weft_size_of_64(uint64_t number)
{
    return number + 1 <= 1 ? 1 : 2 + (uint32_t)(63 - __builtin_clzll(number)) / 8;
}

static inline uint32_t
weft_size_of_32(uint64_t number)
{
    return weft_size_of_64((uint32_t)number == UINT32_MAX ? 0 : (uint32_t)number);
}

/* Without its timestamp. Only the types that the recorder writes are known. */
static inline __attribute__((always_inline)) uint32_t
weft_event_get_size(const WeftEvent *event, WeftEventValues values)
{
    enum {
        BARE = 1,  /* the type */
        SIZED = 2, /* and the length */
        SMALL_NUMBER = 2,
    };
    uint32_t size = values.first < values.end ? SIZED + SMALL_NUMBER : 0;

    for (const WeftEventValue *value = values.first; value < values.end; value++)
        size += weft_size_of_32(value->attribute) + 1 +
                (value->type == OTF2_TYPE_UINT8    ? 1
                 : value->type == OTF2_TYPE_UINT64 ? weft_size_of_64(value->bits)
                 : value->type == OTF2_TYPE_INT32  ? weft_size_of_64(value->bits)
                                                   : weft_size_of_32(value->bits));

#define WEFT_SIZE_OF_FIELD(position, TYPE)                                                         \
    size += sizeof(WEFT_FIELD_##TYPE) == sizeof(uint8_t) ? 1                                       \
            : sizeof(WEFT_FIELD_##TYPE) == sizeof(uint32_t)                                        \
                ? weft_size_of_32(event->field[position])                                          \
                : weft_size_of_64(event->field[position]);
    switch (event->kind) {
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    case WEFT_EVENT_##KIND:                                                                        \
        WEFT_EACH_FIELD(n_fields, fields, WEFT_SIZE_OF_FIELD)                                      \
        return size + (framing);
#include "pack/records.def"
#undef WEFT_RECORD
#undef WEFT_SIZE_OF_FIELD
    default:
        return size + SIZED + SMALL_NUMBER;
    }
}

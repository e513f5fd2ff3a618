/* The exact intervals of one block. Each belongs to a slot, a place in a shape, and is likely to be
 * as long as the last one there. So it is split into a byte that says how its size class differs
 * from that one's, which compresses well, and its lower bits, which are noise. A slot costs nothing
 * until its first interval that is not zero; many never have one. */
#pragma once

#include "pack/bytes.h"

enum {
    WEFT_CLASS_BITS = 2, /* Of an interval after its highest one, these count into its class. */
};

/* All zeros to begin with. */
typedef struct {
    uint64_t n_zeros; /* at its start */
    uint8_t size_class;
    bool is_live;
} WeftTimeSlot;

typedef struct {
    WeftBytes classes;
    WeftBytes noise;
    uint64_t pending; /* bits of that */
    unsigned n_pending;
} WeftTimeWriter;

typedef struct {
    WeftByteReader classes;
    WeftByteReader noise;
    uint64_t pending;
    unsigned n_pending;
} WeftTimeReader;

void weft_time_writer_add_live(WeftTimeWriter *writer, WeftTimeSlot *slot, uint64_t interval);

static inline void
weft_time_writer_add(WeftTimeWriter *writer, WeftTimeSlot *slot, uint64_t interval)
{
    if (interval == 0 && !slot->is_live)
        slot->n_zeros++;
    else
        weft_time_writer_add_live(writer, slot, interval);
}

/* Returns where the noise begins in @bytes. */
size_t weft_time_writer_write(const WeftTimeWriter *writer, const WeftTimeSlot *slots,
                              size_t n_slots, WeftBytes *bytes);
void weft_time_writer_clear(WeftTimeWriter *writer);

bool weft_time_reader_open(WeftTimeReader *reader, WeftByteReader bytes, WeftTimeSlot *slots,
                           size_t n_slots);
uint64_t weft_time_reader_next_live(WeftTimeReader *reader, WeftTimeSlot *slot);

static inline uint64_t
weft_time_reader_next(WeftTimeReader *reader, WeftTimeSlot *slot)
{
    if (slot->n_zeros == 0)
        return weft_time_reader_next_live(reader, slot);
    slot->n_zeros--;
    return 0;
}

/* Whether it gave all that it had, and no more. */
bool weft_time_reader_is_spent(const WeftTimeReader *reader);

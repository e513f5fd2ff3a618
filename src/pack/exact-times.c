#include "config.h"

#include "pack/exact-times.h"

#include <limits.h>

enum {
    CLASSES_PER_OCTAVE = 1 << WEFT_CLASS_BITS,
    HALF_WORD_BITS = 32,
    N_CLASSES = (2 * HALF_WORD_BITS - WEFT_CLASS_BITS + 1) * CLASSES_PER_OCTAVE,
};

/* At most half a word. */
static inline void
put_bits(WeftTimeWriter *writer, uint64_t bits, unsigned count)
{
    uint8_t *at = weft_bytes_reserve(&writer->noise, sizeof bits);
    uint64_t pending = writer->pending | (bits & ((UINT64_C(1) << count) - 1)) << writer->n_pending;
    unsigned n_pending = writer->n_pending + count;

    if (n_pending >= HALF_WORD_BITS) {
        for (unsigned i = 0; i < sizeof(uint32_t); i++)
            at[i] = (uint8_t)(pending >> i * CHAR_BIT);
        writer->noise.length += sizeof(uint32_t);
        pending >>= HALF_WORD_BITS;
        n_pending -= HALF_WORD_BITS;
    }
    writer->pending = pending;
    writer->n_pending = n_pending;
}

void
weft_time_writer_add_live(WeftTimeWriter *writer, WeftTimeSlot *slot, uint64_t interval)
{
    const unsigned n_noisy =
        63U - WEFT_CLASS_BITS - (unsigned)__builtin_clzll(interval | CLASSES_PER_OCTAVE);
    const uint8_t size_class =
        (uint8_t)((uint64_t)n_noisy * CLASSES_PER_OCTAVE + (interval >> n_noisy));

    *weft_bytes_reserve(&writer->classes, 1) = (uint8_t)(size_class - slot->size_class);
    writer->classes.length++;
    slot->size_class = size_class;
    slot->is_live = true;
    put_bits(writer, interval, n_noisy < HALF_WORD_BITS ? n_noisy : HALF_WORD_BITS);
    if (n_noisy > HALF_WORD_BITS)
        put_bits(writer, interval >> HALF_WORD_BITS, n_noisy - HALF_WORD_BITS);
}

size_t
weft_time_writer_write(const WeftTimeWriter *writer, const WeftTimeSlot *slots, size_t n_slots,
                       WeftBytes *bytes)
{
    for (size_t i = 0; i < n_slots; i++)
        weft_bytes_put_number(bytes, slots[i].is_live ? slots[i].n_zeros + 1 : 0);
    weft_bytes_put_part(bytes, writer->classes.data, writer->classes.length);

    const size_t noise_start = bytes->length;
    weft_bytes_put(bytes, writer->noise.data, writer->noise.length);
    for (unsigned bit = 0; bit < writer->n_pending; bit += CHAR_BIT)
        weft_bytes_put(bytes, &(uint8_t){(uint8_t)(writer->pending >> bit)}, 1);
    return noise_start;
}

void
weft_time_writer_clear(WeftTimeWriter *writer)
{
    weft_bytes_clear(&writer->classes);
    weft_bytes_clear(&writer->noise);
    *writer = (WeftTimeWriter){0};
}

bool
weft_time_reader_open(WeftTimeReader *reader, WeftByteReader bytes, WeftTimeSlot *slots,
                      size_t n_slots)
{
    for (size_t i = 0; i < n_slots; i++)
        slots[i] = (WeftTimeSlot){weft_read_number(&bytes) - 1};
    *reader = (WeftTimeReader){weft_read_part(&bytes)};
    reader->noise = bytes;
    return !bytes.is_damaged;
}

static inline uint64_t
get_bits(WeftTimeReader *reader, unsigned count)
{
    for (; reader->n_pending < count; reader->n_pending += CHAR_BIT) {
        if (reader->noise.at == reader->noise.end)
            return weft_byte_reader_fail(&reader->noise);
        reader->pending |= (uint64_t)*reader->noise.at++ << reader->n_pending;
    }

    const uint64_t bits = reader->pending & ((UINT64_C(1) << count) - 1);
    reader->pending >>= count;
    reader->n_pending -= count;
    return bits;
}

uint64_t
weft_time_reader_next_live(WeftTimeReader *reader, WeftTimeSlot *slot)
{
    if (reader->classes.at == reader->classes.end)
        return weft_byte_reader_fail(&reader->classes);
    slot->size_class = (uint8_t)(slot->size_class + *reader->classes.at++);
    if (slot->size_class >= N_CLASSES)
        return weft_byte_reader_fail(&reader->classes);
    if (slot->size_class < CLASSES_PER_OCTAVE)
        return slot->size_class;

    const unsigned n_noisy = slot->size_class / CLASSES_PER_OCTAVE - 1U;
    uint64_t interval = (uint64_t)(CLASSES_PER_OCTAVE + slot->size_class % CLASSES_PER_OCTAVE)
                        << n_noisy;

    interval |= get_bits(reader, n_noisy < HALF_WORD_BITS ? n_noisy : HALF_WORD_BITS);
    if (n_noisy > HALF_WORD_BITS)
        interval |= get_bits(reader, n_noisy - HALF_WORD_BITS) << HALF_WORD_BITS;
    return interval;
}

bool
weft_time_reader_is_spent(const WeftTimeReader *reader)
{
    return !reader->classes.is_damaged && !reader->noise.is_damaged &&
           reader->classes.at == reader->classes.end && reader->noise.at == reader->noise.end;
}

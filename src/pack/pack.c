#include "config.h"

#include "pack/pack.h"

#include "base/memory.h"
#include "pack/container.h"
#include "pack/summary-writer.h"

#include <stdlib.h>

/* First values that differ among the blocks of a pattern are the only thing that is unfolded here.
 */
#define MAX_FIRST_VALUES (UINT64_C(1) << 27)

static uint64_t
add_up(uint64_t sum, uint64_t more)
{
    return sum + more < sum ? UINT64_MAX : sum + more;
}

static void
read_shapes(WeftPack *pack, WeftByteReader *body)
{
    for (size_t n_left = weft_read_count(body); n_left > 0 && !body->is_damaged; n_left--) {
        const WeftByteReader bytes = weft_read_part(body);
        const WeftPackShape shape = {bytes, weft_shape_measure(bytes)};

        if (shape.size.n_events == 0)
            weft_byte_reader_fail(body);
        *WEFT_APPEND(pack->shapes, pack->n_shapes) = shape;
    }
}

static void
read_patterns(WeftPack *pack, WeftByteReader *body)
{
    for (size_t n_left = weft_read_count(body); n_left > 0 && !body->is_damaged; n_left--) {
        WeftPackPattern pattern = {.bytes = weft_read_part(body)};

        pattern.n_events = weft_read_number(&pattern.bytes);
        pattern.n_values = weft_read_number(&pattern.bytes);
        pattern.n_columns = weft_read_count(&pattern.bytes);
        if (pattern.bytes.is_damaged || pattern.n_events == 0)
            weft_byte_reader_fail(body);
        *WEFT_APPEND(pack->patterns, pack->n_patterns) = pattern;
    }
}

static bool
read_locations(WeftPack *pack, WeftByteReader *body)
{
    const uint64_t n_locations = weft_read_number(body);

    if (n_locations > WEFT_PACK_MAX_LOCATIONS)
        return false;

    WeftProgressionWalk ids = weft_progression_walk_read(body);
    WeftProgressionWalk flaws = weft_progression_walk_read(body);
    WeftProgressionWalk counts = weft_progression_walk_read(body);

    while (pack->n_locations < n_locations && !body->is_damaged) {
        const WeftPackLocation location = {.id = weft_progression_walk_next(&ids),
                                           .flaws = (uint32_t)weft_progression_walk_next(&flaws),
                                           .first_block = pack->n_blocks,
                                           .n_blocks = weft_progression_walk_next(&counts)};

        /* Each block has a byte of its own further on. */
        if (add_up(pack->n_blocks, location.n_blocks) > weft_byte_reader_get_left(body) ||
            (pack->n_locations > 0 && location.id <= pack->locations[pack->n_locations - 1].id)) {
            weft_byte_reader_fail(body);
        } else {
            pack->n_blocks += location.n_blocks;
            *WEFT_APPEND(pack->locations, pack->n_locations) = location;
        }
    }
    weft_walk_clear(&ids.steps);
    weft_walk_clear(&flaws.steps);
    weft_walk_clear(&counts.steps);
    return true;
}

static void
read_blocks(WeftPack *pack, WeftByteReader *body)
{
    WeftProgressionWalk patterns = weft_progression_walk_read(body);

    pack->origin = weft_read_number(body);

    WeftProgressionWalk gaps = weft_progression_walk_read(body);
    pack->blocks = weft_allocate(pack->n_blocks, sizeof *pack->blocks);
    for (size_t i = 0; i < pack->n_locations; i++) {
        WeftPackLocation *location = &pack->locations[i];

        for (size_t block = 0; block < location->n_blocks; block++) {
            const uint64_t position = weft_progression_walk_next(&patterns);

            if (position >= pack->n_patterns) {
                weft_byte_reader_fail(body);
                break;
            }

            WeftPackPattern *pattern = &pack->patterns[position];
            pack->blocks[location->first_block + block] =
                (WeftPackBlock){pattern, pattern->n_blocks++, weft_progression_walk_next(&gaps)};
            location->n_events = add_up(location->n_events, pattern->n_events);
            pack->n_values = add_up(pack->n_values, pattern->n_values);
        }
        pack->n_events = add_up(pack->n_events, location->n_events);
    }
    weft_walk_clear(&patterns.steps);
    weft_walk_clear(&gaps.steps);
}

static bool
read_first_values(WeftPack *pack, WeftByteReader *body)
{
    uint64_t n_unfolded = 0;

    for (size_t i = 0; i < pack->n_patterns && !body->is_damaged; i++) {
        WeftPackPattern *pattern = &pack->patterns[i];

        pattern->firsts = weft_allocate(pattern->n_columns, sizeof *pattern->firsts);
        for (size_t column = 0; column < pattern->n_columns; column++) {
            WeftProgressionWalk progression = weft_progression_walk_read(body);
            struct WeftFirstValues *firsts = &pattern->firsts[column];

            firsts->common = progression.next;
            if (!progression.steps.grammar && progression.steps.symbol == 0)
                continue;
            n_unfolded += pattern->n_blocks;
            if (n_unfolded <= MAX_FIRST_VALUES)
                firsts->by_block = weft_allocate(pattern->n_blocks, sizeof(uint64_t));
            for (size_t block = 0; firsts->by_block && block < pattern->n_blocks; block++)
                firsts->by_block[block] = weft_progression_walk_next(&progression);
            weft_walk_clear(&progression.steps);
        }
    }
    return n_unfolded <= MAX_FIRST_VALUES;
}

WeftBlockFactors
weft_block_factors_read(WeftByteReader *times)
{
    const uint64_t work = weft_read_number(times);
    const uint64_t wait = weft_read_number(times);

    return (WeftBlockFactors){weft_factor_from_number(work), weft_factor_from_number(wait / 2),
                              wait % 2 ? weft_read_bounded(times, WEFT_MAX_OWN_MEANS) : 0};
}

static void
read_summary(WeftPack *pack, WeftByteReader *body)
{
    for (size_t i = 0; i < pack->n_shapes && !body->is_damaged; i++) {
        WeftPackShape *shape = &pack->shapes[i];

        shape->first_slot = pack->n_slots;
        for (uint32_t slot = 0; slot < shape->size.n_events; slot++)
            *WEFT_APPEND(pack->slots, pack->n_slots) = (WeftPackSlot){weft_statistic_read(body)};
        shape->n_gaps = weft_read_count(body);
        for (size_t gap = 0; gap < shape->n_gaps && !body->is_damaged; gap++) {
            const uint64_t previous = i - weft_unzigzag(weft_read_number(body));

            *WEFT_APPEND(pack->slots, pack->n_slots) =
                (WeftPackSlot){weft_statistic_read(body), previous};
        }
    }
    for (size_t i = 0; i < pack->n_blocks; i++) {
        pack->blocks[i].times = *body;
        for (size_t n_left = 2 * weft_block_factors_read(body).n_own_means; n_left > 0; n_left--)
            weft_read_number(body);
    }
}

static WeftPackStatus
read_body(WeftPack *pack, WeftByteReader body, WeftByteReader rest)
{
    pack->is_exact = weft_read_bounded(&body, 1);
    pack->creator = weft_read_text(&body);
    pack->definitions = weft_read_part(&body);
    read_shapes(pack, &body);
    read_patterns(pack, &body);
    if (!read_locations(pack, &body))
        return WEFT_PACK_TOO_LARGE;
    if (!body.is_damaged)
        read_blocks(pack, &body);
    if (!read_first_values(pack, &body))
        return WEFT_PACK_TOO_LARGE;
    if (body.is_damaged)
        return WEFT_PACK_DAMAGED;

    if (!pack->is_exact)
        read_summary(pack, &body);
    for (size_t i = 0; pack->is_exact && i < pack->n_blocks; i++)
        pack->blocks[i].times = weft_read_bytes(&rest, weft_read_number(&body));
    if (rest.is_damaged)
        return WEFT_PACK_CUT;
    while (rest.at < rest.end && *rest.at == 0)
        rest.at++;
    return body.is_damaged || body.at != body.end || rest.at != rest.end ? WEFT_PACK_DAMAGED
                                                                         : WEFT_PACK_OPENED;
}

static WeftPackStatus
read_file(WeftPack *pack, WeftByteReader file)
{
    const WeftPackStatus status = weft_container_read_body(&file, &pack->body);

    return status == WEFT_PACK_OPENED
               ? read_body(pack, weft_byte_reader_of(pack->body.data, pack->body.length), file)
               : status;
}

WeftPackStatus
weft_pack_open(WeftPack *pack, const uint8_t *bytes, size_t length)
{
    jmp_buf way_out;

    *pack = (WeftPack){.are_times_compressed = true};
    if (setjmp(way_out) != 0) {
        weft_memory_set_way_out(NULL);
        return WEFT_PACK_NO_MEMORY;
    }
    weft_memory_set_way_out(&way_out);

    const WeftPackStatus status = read_file(pack, weft_byte_reader_of(bytes, length));
    weft_memory_set_way_out(NULL);
    return status;
}

WeftPackStatus
weft_pack_open_piece(WeftPack *pack, WeftByteReader piece)
{
    const WeftByteReader body = weft_read_part(&piece);

    *pack = (WeftPack){0};
    return read_body(pack, body, piece);
}

void
weft_pack_clear(WeftPack *pack)
{
    for (size_t i = 0; i < pack->n_patterns; i++) {
        for (size_t column = 0; pack->patterns[i].firsts && column < pack->patterns[i].n_columns;
             column++)
            free(pack->patterns[i].firsts[column].by_block);
        free(pack->patterns[i].firsts);
    }
    free(pack->patterns);
    free(pack->locations);
    free(pack->blocks);
    free(pack->shapes);
    free(pack->slots);
    weft_bytes_clear(&pack->body);
    *pack = (WeftPack){0};
}

static int
compare_with_location(const void *id, const void *location)
{
    const uint64_t wanted = *(const uint64_t *)id;
    const uint64_t found = ((const WeftPackLocation *)location)->id;

    return (wanted > found) - (wanted < found);
}

size_t
weft_pack_find_location(const WeftPack *pack, uint64_t id)
{
    const WeftPackLocation *found =
        pack->locations
            ? bsearch(&id, pack->locations, pack->n_locations, sizeof *found, compare_with_location)
            : NULL;

    return found ? (size_t)(found - pack->locations) : SIZE_MAX;
}

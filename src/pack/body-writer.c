#include "config.h"

#include "pack/body-writer.h"

#include "base/memory.h"
#include "pack/sequence.h"
#include "pack/summary-writer.h"

#include <stdlib.h>

typedef struct {
    WeftProgression *firsts; /* For each column, over the blocks that have this pattern. */
    size_t n_columns;
} Pattern;

typedef struct {
    const WeftFoldedRun *run;
    WeftRegistry shapes;
    WeftRegistry registry;
    Pattern *patterns;
    size_t n_patterns;
    WeftProgression pattern_of_block;
    WeftSharedBlock *blocks;
    size_t n_blocks;
} Writer;

static void
add_block(Writer *writer, const WeftBlock *block)
{
    WeftByteReader shapes = weft_byte_reader_of(block->shapes.data, block->shapes.length);
    uint32_t *shared = weft_allocate(block->n_shapes, sizeof *shared);
    WeftBytes bytes = {0};

    weft_bytes_put_number(&bytes, block->n_events);
    weft_bytes_put_number(&bytes, block->n_values);
    weft_bytes_put_number(&bytes, block->n_columns);
    weft_bytes_put_number(&bytes, block->n_shapes);
    for (uint32_t i = 0; i < block->n_shapes; i++) {
        const WeftByteReader shape = weft_read_part(&shapes);

        shared[i] = weft_registry_add(&writer->shapes, shape.at, weft_byte_reader_get_left(&shape));
        weft_bytes_put_number(&bytes, weft_zigzag((uint64_t)shared[i] - (i ? shared[i - 1] : 0)));
    }
    weft_bytes_put(&bytes, block->rows.data, block->rows.length);

    const uint32_t pattern = weft_registry_add(&writer->registry, bytes.data, bytes.length);
    if (pattern == writer->n_patterns)
        *WEFT_APPEND(writer->patterns, writer->n_patterns) =
            (Pattern){weft_allocate(block->n_columns, sizeof(WeftProgression)), block->n_columns};
    for (size_t i = 0; i < block->n_columns; i++)
        weft_progression_add(&writer->patterns[pattern].firsts[i], block->firsts[i]);
    weft_progression_add(&writer->pattern_of_block, pattern);
    *WEFT_APPEND(writer->blocks, writer->n_blocks) = (WeftSharedBlock){block, shared};
    weft_bytes_clear(&bytes);
}

static void
write_registry(const WeftRegistry *registry, WeftBytes *body)
{
    weft_bytes_put_number(body, registry->length);
    for (uint32_t i = 0; i < registry->length; i++)
        weft_bytes_put_part(body, registry->entries[i]->bytes, registry->entries[i]->size);
}

static void
write_locations(const WeftFoldedRun *run, WeftBytes *body)
{
    WeftProgression ids = {0};
    WeftProgression flaws = {0};
    WeftProgression counts = {0};

    for (size_t i = 0; i < run->n_locations; i++) {
        weft_progression_add(&ids, run->locations[i].id);
        weft_progression_add(&flaws, run->locations[i].flaws);
        weft_progression_add(&counts, run->locations[i].list.n_blocks);
    }
    weft_bytes_put_number(body, run->n_locations);
    weft_progression_finish(&ids, body);
    weft_progression_finish(&flaws, body);
    weft_progression_finish(&counts, body);
}

static bool
starts_with_all(const WeftFoldedRun *run, const WeftFoldedLocation *location)
{
    return !run->is_exact && location->list.n_blocks > 0 &&
           weft_summary_is_launched(location->list.blocks, run->judge);
}

/* Each block starts after the one before it, or after the origin. In a summary all programs start
 * at once: how the launcher staggered them would cost more than all else that a rank adds. */
static void
write_starts(const WeftFoldedRun *run, WeftBytes *body)
{
    const WeftFoldedLocation *const end = run->locations + run->n_locations;
    uint64_t origin = UINT64_MAX;
    WeftTally launches = {0};
    WeftProgression gaps = {0};

    for (const WeftFoldedLocation *location = run->locations; location < end; location++) {
        if (location->list.n_blocks > 0 && location->list.blocks->start < origin)
            origin = location->list.blocks->start;
    }
    for (const WeftFoldedLocation *location = run->locations; location < end; location++) {
        if (starts_with_all(run, location))
            weft_tally_add(&launches, (double)(location->list.blocks->start - origin), NULL);
    }
    for (const WeftFoldedLocation *location = run->locations; location < end; location++) {
        const WeftBlock *blocks = location->list.blocks;

        for (size_t i = 0; i < location->list.n_blocks; i++) {
            if (i == 0 && starts_with_all(run, location))
                weft_progression_add(&gaps, (uint64_t)(launches.sum / (double)launches.count));
            else
                weft_progression_add(&gaps, blocks[i].start - (i ? blocks[i - 1].end : origin));
        }
    }
    weft_bytes_put_number(body, origin);
    weft_progression_finish(&gaps, body);
}

void
weft_body_write(const WeftFoldedRun *run, WeftBytes *body)
{
    Writer writer = {run};

    for (size_t i = 0; i < run->n_locations; i++) {
        for (size_t block = 0; block < run->locations[i].list.n_blocks; block++)
            add_block(&writer, &run->locations[i].list.blocks[block]);
    }
    weft_bytes_put_number(body, run->is_exact);
    weft_bytes_put_text(body, run->creator);
    weft_bytes_put_part(body, run->definitions.data, run->definitions.length);
    write_registry(&writer.shapes, body);
    write_registry(&writer.registry, body);
    write_locations(run, body);
    weft_progression_finish(&writer.pattern_of_block, body);
    write_starts(run, body);
    for (size_t i = 0; i < writer.n_patterns; i++) {
        for (size_t column = 0; column < writer.patterns[i].n_columns; column++)
            weft_progression_finish(&writer.patterns[i].firsts[column], body);
        free(writer.patterns[i].firsts);
    }
    if (!run->is_exact)
        weft_summary_write(writer.blocks, writer.n_blocks, &writer.shapes, run->judge, body);
    for (size_t i = 0; i < writer.n_blocks; i++) {
        if (run->is_exact)
            weft_bytes_put_number(body, writer.blocks[i].block->times.length);
        free(writer.blocks[i].shapes);
    }
    free(writer.blocks);
    free(writer.patterns);
    weft_registry_clear(&writer.shapes);
    weft_registry_clear(&writer.registry);
}

void
weft_piece_write(WeftBlock *block, bool is_exact, WeftBytes *piece)
{
    WeftFoldedLocation location = {.list = {block, 1}};
    const WeftFoldedRun run = {is_exact, "", .locations = &location, .n_locations = 1};
    WeftBytes body = {0};

    weft_body_write(&run, &body);
    weft_bytes_put_part(piece, body.data, body.length);
    weft_bytes_put(piece, block->times.data, block->times.length);
    weft_bytes_clear(&body);
}

#include "config.h"

#include "trace/packed/refolding.h"

#include "journal/folder.h"
#include "journal/output.h"
#include "trace/collection/transport.h"
#include "trace/files.h"
#include "trace/packed/opening.h"
#include "trace/packed/packing.h"
#include "trace/trace-folder.h"

#include <glib/gstdio.h>

enum {
    /* Exact times that are longer do not travel, but wait in a file for the root. */
    MAX_CARRIED_TIMES = 1 << 12,
    /* A tally's sum, squares, least and most. */
    TALLY_BYTES = sizeof(WeftTally) - offsetof(WeftTally, sum),
};

static char *
dup_times_path(const WeftArchive *archive, guint64 location, gsize block)
{
    return g_strdup_printf("%s/%" G_GUINT64_FORMAT "-%" G_GSIZE_FORMAT ".times", archive->stem,
                           location, block);
}

static void
write_pattern(const WeftBlock *block, WeftBytes *bytes)
{
    weft_bytes_put_number(bytes, block->n_events);
    weft_bytes_put_number(bytes, block->n_values);
    weft_bytes_put_number(bytes, block->n_shapes);
    weft_bytes_put_part(bytes, block->shapes.data, block->shapes.length);
    weft_bytes_put_part(bytes, block->rows.data, block->rows.length);
    weft_bytes_put_number(bytes, block->n_tallies);
    for (const WeftSlotTally *own = block->tallies; own < block->tallies + block->n_tallies;
         own++) {
        weft_bytes_put_number(bytes, own->key.shape);
        weft_bytes_put_number(bytes, own->key.slot);
        weft_bytes_put_number(bytes, own->key.previous);
        weft_bytes_put_number(bytes, own->tally.count);
    }
}

static WeftBytes
borrow(WeftByteReader part)
{
    return (WeftBytes){(guint8 *)(guintptr)part.at, weft_byte_reader_get_left(&part)};
}

/* The block's shapes and rows stay the bundle's. */
static void
read_pattern(WeftByteReader *reader, WeftBlock *block)
{
    block->n_events = weft_read_number(reader);
    block->n_values = weft_read_number(reader);
    block->n_shapes = (guint32)weft_read_number(reader);
    block->shapes = borrow(weft_read_part(reader));
    block->rows = borrow(weft_read_part(reader));
    block->n_tallies = weft_read_count(reader);
    block->tallies = weft_allocate(block->n_tallies, sizeof *block->tallies);
    for (WeftSlotTally *own = block->tallies; own < block->tallies + block->n_tallies; own++) {
        own->key.shape = (guint32)weft_read_number(reader);
        own->key.slot = (guint32)weft_read_number(reader);
        own->key.previous = (guint32)weft_read_number(reader);
        own->tally.count = weft_read_number(reader);
    }
}

/* Tallies stay apart, since a sum of floating-point numbers would depend on the tree. */
static void
write_rest(const WeftBlock *block, WeftBytes *bytes)
{
    weft_bytes_put_number(bytes, block->start);
    weft_bytes_put_number(bytes, block->end - block->start);
    weft_bytes_put_number(bytes, block->n_columns);
    for (gsize i = 0; i < block->n_columns; i++)
        weft_bytes_put_number(bytes, weft_zigzag(block->firsts[i]));
    for (const WeftSlotTally *own = block->tallies; own < block->tallies + block->n_tallies; own++)
        weft_bytes_put_part(bytes, &own->tally.sum,
                            own->tally.sum == 0 && own->tally.most == 0 ? 0 : TALLY_BYTES);
    weft_bytes_put_number(bytes, block->times.length);
    if (block->times.length <= MAX_CARRIED_TIMES)
        weft_bytes_put(bytes, block->times.data, block->times.length);
}

/* Returns the length of the times. */
static guint64
read_rest(WeftByteReader *reader, WeftBlock *block)
{
    block->start = weft_read_number(reader);
    block->end = block->start + weft_read_number(reader);
    block->n_columns = weft_read_count(reader);
    block->firsts = weft_allocate(block->n_columns, sizeof *block->firsts);
    for (gsize i = 0; i < block->n_columns; i++)
        block->firsts[i] = weft_unzigzag(weft_read_number(reader));
    for (WeftSlotTally *own = block->tallies; own < block->tallies + block->n_tallies; own++) {
        const WeftByteReader part = weft_read_part(reader);

        if (weft_byte_reader_get_left(&part) == TALLY_BYTES)
            memcpy((char *)&own->tally + offsetof(WeftTally, sum), part.at, TALLY_BYTES);
    }

    const guint64 length = weft_read_number(reader);
    weft_bytes_put(&block->times, reader->at, weft_byte_reader_get_left(reader));
    return length;
}

static gboolean
report_location(const WeftArchive *archive, const WeftFoldedLocation *location, guint32 rank,
                WeftBundle *report, GError **error)
{
    g_auto(WeftBytes) bytes = {0};

    weft_bytes_put_number(&bytes, location->id);
    weft_bytes_put_number(&bytes, location->flaws);
    weft_bundle_add(report, &(WeftBundleEntry){WEFT_ENTRY_LOCATION, .bytes = bytes.data,
                                               .size = bytes.length, .rank = rank});
    for (gsize i = 0; i < location->list.n_blocks; i++) {
        const WeftBlock *block = &location->list.blocks[i];
        g_autofree char *path = dup_times_path(archive, location->id, i);

        bytes.length = 0;
        write_pattern(block, &bytes);

        const WeftEntryId pattern =
            weft_bundle_add(report, &(WeftBundleEntry){WEFT_ENTRY_PATTERN, .bytes = bytes.data,
                                                       .size = bytes.length, .rank = rank});
        bytes.length = 0;
        weft_bytes_put_number(&bytes, location->id);
        weft_bytes_put_number(&bytes, i);
        write_rest(block, &bytes);
        weft_bundle_add(
            report,
            &(WeftBundleEntry){WEFT_ENTRY_BLOCK, 1, {pattern}, bytes.data, bytes.length, rank});
        if (block->times.length > MAX_CARRIED_TIMES &&
            !weft_files_write(path, (const char *)block->times.data, block->times.length, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_refolding_add(const WeftMergedProcess *process, const WeftByteReader *answers,
                   const char *staging, WeftBundle *report, GError **error)
{
    const WeftDescription *description = &process->description;
    g_autofree char *stem = g_build_filename(staging, WEFT_ARCHIVE_NAME, NULL);
    /* It has no anchor yet. */
    const WeftArchive archive = {.anchor_path = stem,
                                 .stem = stem,
                                 .event_chunk_size = OTF2_CHUNK_SIZE_MIN,
                                 .definition_chunk_size = description->chunk_size,
                                 .is_plain = TRUE,
                                 .is_decodable = TRUE};
    gboolean is_reported = TRUE;

    for (guint32 thread = 0; thread < process->summary->n_threads && is_reported; thread++) {
        WeftFoldedLocation location = {weft_output_get_location(process->rank, thread)};
        g_autofree char *events = weft_archive_dup_events_path(&archive, location.id);
        g_autofree char *mappings = weft_archive_dup_local_definitions_path(&archive, location.id);

        weft_packing_fold_pieces(
            &archive, weft_answers_get_id(answers, description->needs) == WEFT_PACKING_EXACT,
            weft_answers_get_id(answers, description->stall_region), &location);
        is_reported = report_location(&archive, &location, process->rank, report, error);
        weft_block_list_clear(&location.list);
        g_unlink(events);
        g_unlink(mappings);
    }
    return is_reported;
}

static gboolean
add_block(const WeftArchive *archive, const WeftBundle *reports, const WeftBundleEntry *entry,
          WeftFoldedLocation *location)
{
    const WeftBundleEntry pattern = weft_bundle_get(reports, entry->references[0]);
    WeftByteReader common = weft_byte_reader_of(pattern.bytes, pattern.size);
    WeftByteReader rest = weft_byte_reader_of(entry->bytes, entry->size);
    const gboolean is_next = weft_read_number(&rest) == location->id &&
                             weft_read_number(&rest) == location->list.n_blocks;
    g_autofree char *path = dup_times_path(archive, location->id, location->list.n_blocks);
    WeftBlock *block = WEFT_APPEND(location->list.blocks, location->list.n_blocks);
    char *times = NULL;

    *block = (WeftBlock){0};
    read_pattern(&common, block);

    const guint64 length = read_rest(&rest, block);
    if (length > MAX_CARRIED_TIMES && g_file_get_contents(path, &times, &block->times.length, NULL))
        block->times.data = (guint8 *)times;
    return is_next && block->times.length == length;
}

static void
clear_location(gpointer data)
{
    WeftBlockList *list = &((WeftFoldedLocation *)data)->list;

    for (gsize i = 0; i < list->n_blocks; i++)
        list->blocks[i].shapes = list->blocks[i].rows = (WeftBytes){0};
    weft_block_list_clear(list);
}

static gboolean
read_locations(const WeftArchive *archive, const WeftBundle *reports, GArray *locations)
{
    g_autofree WeftEntryId *order = weft_bundle_sort(reports);

    for (guint32 i = 0; i < weft_bundle_get_length(reports); i++) {
        const WeftBundleEntry entry = weft_bundle_get(reports, order[i]);
        WeftByteReader numbers = weft_byte_reader_of(entry.bytes, entry.size);

        if (entry.kind == WEFT_ENTRY_LOCATION) {
            WeftFoldedLocation location = {weft_read_number(&numbers)};

            location.flaws = (guint32)weft_read_number(&numbers);
            g_array_append_val(locations, location);
        } else if (entry.kind == WEFT_ENTRY_BLOCK &&
                   !add_block(archive, reports, &entry,
                              &g_array_index(locations, WeftFoldedLocation, locations->len - 1))) {
            return FALSE;
        }
    }
    return TRUE;
}

gboolean
weft_refolding_write(const WeftBundle *reports, WeftJournalPacking kind, const char *staging,
                     GError **error)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(staging, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(WeftFoldedLocation));
    g_autofree char *path = weft_trace_folder_dup_pack_path(staging);
    WeftPacking packing = {kind == WEFT_PACKING_EXACT, .folded = locations, .notes = notes};

    g_array_set_clear_func(locations, clear_location);
    if (!archive)
        return FALSE;
    return read_locations(archive, reports, locations)
               ? weft_packing_run(&packing, archive, path, error)
               : weft_packed_fail(archive, error);
}

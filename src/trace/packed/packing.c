#include "config.h"

#include "trace/packed/packing.h"

#include "pack/container.h"
#include "pack/packer.h"
#include "pack/sieve.h"
#include "trace/definition-reader.h"
#include "trace/error.h"
#include "trace/event-source.h"
#include "trace/files.h"
#include "trace/packed/opening.h"
#include "trace/packed/pieces.h"
#include "trace/plausibility.h"
#include "trace/tally-table.h"
#include "trace/workers.h"

#include <glib/gi18n.h>
#include <stdlib.h>

enum {
    BLOCK_MEMORY = 1 << 24,
};

typedef struct {
    WeftRegionJudge judge;
    WeftPacking *packing;
    const WeftArchive *archive;
    const WeftCatalog *catalog;
    WeftFoldedRun run;
    atomic_uint_fast64_t n_unknown;
    atomic_uint_fast64_t n_mended;
    atomic_bool is_damaged;
} Job;

/* Of one location. */
typedef struct {
    WeftEventOutput output;
    WeftUnfoldedOutput unfolded_output;
    WeftPacker *packer;
    WeftSieve *sieve; /* NULL with exact timing. */
    WeftBlockList *list;
    gsize n_compressed;
    guint64 n_unknown;
} Feed;

typedef struct {
    WeftDefinitionSink sink;
    WeftDefinitionPacker *packer;
} DefinitionFeed;

static WeftSpending
judge_region(const WeftRegionJudge *judge, uint32_t archive_id)
{
    const WeftCatalog *catalog = ((const Job *)judge)->catalog;
    const WeftRegion *region =
        &catalog->model->regions[weft_catalog_find_region(catalog, archive_id)];
    const char *name = catalog->names->str + region->name;

    if (g_ascii_strcasecmp(name, "MPI_Init") == 0 ||
        g_ascii_strcasecmp(name, "MPI_Init_thread") == 0)
        return WEFT_SPENT_LAUNCHING;
    return weft_category_is_mpi(region->category) ||
                   region->category == WEFT_CATEGORY_DEVICE_WAITING
               ? WEFT_SPENT_WAITING
               : WEFT_SPENT_WORKING;
}

static guint32
find_stall_region(const WeftGlobalDefinitions *definitions)
{
    for (guint32 i = 0; i < weft_global_definitions_count(definitions, WEFT_DEFINED_REGIONS); i++) {
        const WeftRegionDefinition *region =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_REGIONS, WeftRegionDefinition, i);

        if (g_str_equal(weft_global_definitions_get_string(definitions, region->name),
                        WEFT_STALL_REGION_NAME))
            return region->id;
    }
    return WEFT_UNUSED_ID;
}

static void
compress_blocks(Feed *feed)
{
    for (; !feed->sieve && feed->n_compressed < feed->list->n_blocks; feed->n_compressed++)
        weft_container_compress_times(&feed->list->blocks[feed->n_compressed]);
}

static inline void
add(Feed *feed, const WeftEvent *event, WeftEventValues values, const WeftStatistic *known)
{
    feed->n_unknown += event->kind == WEFT_EVENT_UNKNOWN;
    if (!feed->sieve || weft_sieve_pass(feed->sieve, event, &values))
        weft_packer_add(feed->packer, event, values, known);
    if (G_UNLIKELY(feed->n_compressed < feed->list->n_blocks))
        compress_blocks(feed);
}

static void
put_event(WeftEventOutput *output, const WeftEvent *event, WeftEventValues values)
{
    add((Feed *)output, event, values, NULL);
}

static void
put_unfolded(WeftUnfoldedOutput *output, const WeftUnfolded *unfolded)
{
    add((Feed *)(gpointer)((char *)output - offsetof(Feed, unfolded_output)), &unfolded->event,
        unfolded->values, unfolded->statistic);
}

/* @sieve has its ids, and is NULL with exact timing. */
static Feed
begin_feed(WeftFoldedLocation *location, WeftSieve *sieve, guint32 timed_attribute)
{
    const WeftPackerOptions options = {!sieve, BLOCK_MEMORY, timed_attribute};

    return (Feed){{put_event},
                  {put_unfolded},
                  weft_packer_new(&options, &location->list),
                  sieve,
                  &location->list};
}

static void
end_feed(Feed *feed)
{
    weft_packer_end_block(feed->packer);
    weft_packer_free(feed->packer);
    compress_blocks(feed);
}

void
weft_packing_fold_pieces(const WeftArchive *archive, gboolean is_exact, guint32 stall_region,
                         WeftFoldedLocation *location)
{
    g_autofree WeftSieve *sieve = is_exact ? NULL : g_new(WeftSieve, 1);
    Feed feed = begin_feed(location, sieve, WEFT_ATTRIBUTE_POLLED_TIME);

    if (sieve)
        *sieve = (WeftSieve){stall_region, WEFT_ATTRIBUTE_SITE, WEFT_ATTRIBUTE_TYPE_SIZE};

    WeftReadResult result = weft_pieces_read(archive, location->id, &feed.unfolded_output);
    if (result.events == WEFT_READ_FOREIGN) {
        g_autoptr(WeftEventSource) source = weft_event_source_new(archive, NULL);

        result = weft_event_source_pour(source, location->id, &feed.output, &(WeftProgress){0}, 1);
    }
    location->flaws = weft_read_result_to_flaws(result);
    end_feed(&feed);
}

/* A summary is read by its unfolder, which also tells the statistics behind its times. */
static WeftReadResult
read_location(Job *job, WeftEventSource *source, OTF2_LocationRef id, Feed *feed)
{
    const WeftPack *pack = job->archive->pack;
    const double share = 1 / (double)job->run.n_locations;

    if (!pack || pack->is_exact) {
        const WeftReadResult result =
            weft_event_source_pour(source, id, &feed->output, job->packing->progress, share);

        if (pack && result.events == WEFT_READ_DAMAGED)
            job->is_damaged = TRUE;
        return result;
    }
    weft_progress_add(job->packing->progress, share);

    const gsize position = weft_pack_find_location(pack, id);
    if (position != SIZE_MAX && weft_unfolder_pour(pack, position, &feed->unfolded_output))
        return weft_read_result_from_flaws(pack->locations[position].flaws);
    job->is_damaged = TRUE;
    return (WeftReadResult){.events = WEFT_READ_DAMAGED};
}

static void
pack_locations(WeftTasks *tasks, gpointer shared)
{
    Job *job = shared;
    const OTF2_AttributeRef *attributes = job->catalog->attributes;
    const guint32 stall_region = find_stall_region(job->catalog->definitions);
    g_autoptr(WeftEventSource) source = weft_event_source_new(job->archive, NULL);
    g_autofree WeftSieve *sieve = job->run.is_exact ? NULL : g_new(WeftSieve, 1);

    /* One would spoil the means of all. */
    if (!job->run.is_exact)
        weft_event_source_mend_times(source, &job->catalog->clock);
    for (gsize task; weft_tasks_take(tasks, &task) && !job->is_damaged;) {
        WeftFoldedLocation *location = &job->run.locations[task];
        Feed feed = begin_feed(location, sieve, attributes[WEFT_ATTRIBUTE_POLLED_TIME]);

        if (sieve)
            *sieve = (WeftSieve){stall_region, attributes[WEFT_ATTRIBUTE_SITE],
                                 attributes[WEFT_ATTRIBUTE_TYPE_SIZE]};
        location->flaws =
            weft_read_result_to_flaws(read_location(job, source, location->id, &feed));
        end_feed(&feed);
        job->n_unknown += feed.n_unknown;
    }
    job->n_mended += weft_event_source_count_mended(source);
}

static void
take_definition(WeftDefinitionSink *sink, const WeftDefinition *given)
{
    WeftDefinition definition = *given;

    /* The blocks tell it, and it differs too much from rank to rank to fold. */
    if (definition.kind == WEFT_DEFINITION_LOCATION)
        definition.field[WEFT_LOCATION_EVENTS_FIELD] = 0;
    weft_definition_packer_add(((DefinitionFeed *)sink)->packer, &definition);
}

static gboolean
pack_definitions(Job *job, GError **error)
{
    DefinitionFeed feed = {{take_definition}, weft_definition_packer_new()};
    guint64 n_unknown = 0;
    const gboolean is_read =
        weft_definition_reader_run(job->archive, &feed.sink, &n_unknown, error);
    const gboolean fits = weft_definition_packer_finish(feed.packer, &job->run.definitions) &&
                          job->run.n_locations <= WEFT_PACK_MAX_LOCATIONS;

    job->n_unknown += n_unknown;
    if (is_read && !fits)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("“%s” has more definitions or locations than a packed run can hold."),
                    job->archive->anchor_path);
    return is_read && fits;
}

static void
note_companions(const WeftArchive *archive, GPtrArray *notes)
{
    g_autoptr(OTF2_Reader) reader = weft_archive_open_reader(archive);
    g_autofree char *markers = g_strconcat(archive->stem, ".marker", NULL);
    guint32 n_snapshots = 0;
    guint32 n_thumbnails = 0;

    if (reader) {
        OTF2_Reader_GetNumberOfSnapshots(reader, &n_snapshots);
        OTF2_Reader_GetNumberOfThumbnails(reader, &n_thumbnails);
    }
    if (n_snapshots > 0)
        g_ptr_array_add(notes, g_strdup(_("The trace’s snapshots are not kept.")));
    if (n_thumbnails > 0)
        g_ptr_array_add(notes, g_strdup(_("The trace’s thumbnails are not kept.")));
    if (g_file_test(markers, G_FILE_TEST_EXISTS))
        g_ptr_array_add(notes, g_strdup_printf(_("The markers in “%s” are not kept."), markers));
}

static void
note_losses(const Job *job)
{
    GPtrArray *notes = job->packing->notes;
    guint64 n_flawed = 0;

    if (!job->archive->pack)
        note_companions(job->archive, notes);
    weft_plausible_note_mended(job->n_mended, notes);
    if (job->n_unknown > 0)
        g_ptr_array_add(notes,
                        g_strdup_printf(_("Records of a newer OTF2, which are not kept: %lu."),
                                        (gulong)job->n_unknown));
    for (gsize i = 0; i < job->run.n_locations; i++)
        n_flawed += job->run.locations[i].flaws != 0;
    if (n_flawed > 0)
        g_ptr_array_add(notes,
                        g_strdup_printf(_("Locations whose files are missing or damaged, and which "
                                          "are packed as far as they could be read: %lu."),
                                        (gulong)n_flawed));
}

static gboolean
write_file(const Job *job, const char *path, GError **error)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(WeftFilePart));
    WeftPacking *packing = job->packing;
    WeftBytes head = {0};
    gsize n_zeros;

    weft_container_write_head(&job->run, &head, &n_zeros);
    g_array_append_vals(parts, &(WeftFilePart){head.data, head.length}, 1);
    packing->n_bytes = head.length + n_zeros;
    for (gsize i = 0; i < job->run.n_locations; i++) {
        const WeftBlockList *list = &job->run.locations[i].list;

        for (const WeftBlock *block = list->blocks; block < list->blocks + list->n_blocks;
             block++) {
            g_array_append_vals(parts, &(WeftFilePart){block->times.data, block->times.length}, 1);
            packing->n_bytes += block->times.length;
            packing->n_events += block->n_events;
        }
    }

    g_autofree guint8 *zeros = g_malloc0(n_zeros);
    g_array_append_vals(parts, &(WeftFilePart){zeros, n_zeros}, 1);

    const gboolean is_written =
        weft_files_write_parts(path, &g_array_index(parts, WeftFilePart, 0), parts->len, error);
    weft_bytes_clear(&head);
    return is_written;
}

static int
compare_locations(const void *left, const void *right)
{
    return WEFT_COMPARE(((const WeftFoldedLocation *)left)->id,
                        ((const WeftFoldedLocation *)right)->id);
}

static void
borrow_folded(WeftFoldedRun *run, const GArray *folded)
{
    for (gsize i = 0; i < run->n_locations; i++)
        run->locations[i].flaws =
            weft_read_result_to_flaws((WeftReadResult){.events = WEFT_READ_NO_FILE});
    for (guint i = 0; i < folded->len; i++) {
        const WeftFoldedLocation *given = &g_array_index(folded, WeftFoldedLocation, i);
        WeftFoldedLocation *location =
            bsearch(given, run->locations, run->n_locations, sizeof *given, compare_locations);

        if (location)
            *location = *given;
    }
}

static gboolean
pack_all(Job *job, const char *path, GError **error)
{
    const WeftGlobalDefinitions *definitions = job->catalog->definitions;

    for (guint32 i = 0; i < job->run.n_locations; i++)
        job->run.locations[i].id =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_LOCATIONS, WeftLocationDefinition, i)->id;
    qsort(job->run.locations, job->run.n_locations, sizeof(WeftFoldedLocation), compare_locations);
    if (!pack_definitions(job, error))
        return FALSE;
    if (job->packing->folded)
        borrow_folded(&job->run, job->packing->folded);
    else
        weft_workers_run(job->run.n_locations, pack_locations, job);
    if (job->is_damaged)
        return weft_packed_fail(job->archive, error);
    note_losses(job);
    return write_file(job, path, error);
}

gboolean
weft_packing_run(WeftPacking *packing, const WeftArchive *archive, const char *path, GError **error)
{
    g_autoptr(WeftGlobalDefinitions) definitions = weft_global_definitions_read(archive, error);
    WeftProgress unwatched = {0};

    if (!definitions || !weft_files_check_target(path, error))
        return FALSE;
    if (packing->is_exact && archive->pack && !archive->pack->is_exact) {
        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
            _("“%s” keeps only a summary of its times, so there are no exact ones to pack."),
            archive->anchor_path);
        return FALSE;
    }

    g_autoptr(WeftModel) model = weft_model_new();
    g_autoptr(WeftCatalog) catalog = weft_catalog_new(archive, definitions, model);
    if (!packing->folded && !weft_tally_table_refuse(model, archive->anchor_path, error))
        return FALSE;

    const gsize n_locations = weft_global_definitions_count(definitions, WEFT_DEFINED_LOCATIONS);
    g_autofree WeftFoldedLocation *locations = g_new0(WeftFoldedLocation, n_locations + 1);
    WeftPacking watched = *packing;
    Job job = {
        {judge_region},
        &watched,
        archive,
        catalog,
        .run = {packing->is_exact, archive->creator, {0}, locations, n_locations, &job.judge}};

    watched.progress = packing->progress ? packing->progress : &unwatched;

    const gboolean is_packed = pack_all(&job, path, error);
    packing->n_events = watched.n_events;
    packing->n_bytes = watched.n_bytes;
    for (gsize i = 0; i < n_locations && !packing->folded; i++)
        weft_block_list_clear(&locations[i].list);
    weft_bytes_clear(&job.run.definitions);
    return is_packed;
}

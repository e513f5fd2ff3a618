#include "config.h"

#include "journal/definitions.h"

#include "journal/event-writer.h"
#include "journal/merged-process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void
weft_definitions_init(WeftDefinitions *definitions, uint32_t world_size, WeftSiteResolver *resolver)
{
    *definitions =
        (WeftDefinitions){.resolver = resolver, .world_size = world_size, .first_time = UINT64_MAX};
    definitions->host_of_rank = weft_allocate(world_size, sizeof(uint32_t));
    memset(definitions->host_of_rank, 0xFF, world_size * sizeof(uint32_t));
}

void
weft_definitions_clear(WeftDefinitions *definitions)
{
    weft_registry_clear(&definitions->strings);
    weft_registry_clear(&definitions->regions);
    weft_registry_clear(&definitions->groups);
    weft_registry_clear(&definitions->comms);
    weft_registry_clear(&definitions->grids);
    weft_registry_clear(&definitions->hosts);
    weft_registry_clear(&definitions->windows);
    weft_registry_clear(&definitions->open_files);
    weft_registry_clear(&definitions->files);
    weft_registry_clear(&definitions->sites);
    weft_registry_clear(&definitions->untraced);
    weft_registry_clear(&definitions->codes);
    weft_registry_clear(&definitions->teams);
    weft_registry_clear(&definitions->counter_sets);
    weft_registry_clear(&definitions->omissions);
    free(definitions->code_regions);
    free(definitions->site_facts);
    free(definitions->properties);
    free(definitions->comm_facts);
    free(definitions->host_of_rank);
    free(definitions->locations);
}

void
weft_mappings_clear(WeftMappings *mappings)
{
    for (unsigned type = 0; type < OTF2_MAPPING_MAX; type++)
        OTF2_IdMap_Free(mappings->maps[type]);
}

void
weft_merged_process_map(WeftMergedProcess *process, OTF2_MappingType type, uint32_t local,
                        uint32_t global)
{
    OTF2_IdMap **ids = &process->mappings.maps[type];
    uint64_t known = UINT64_MAX;

    if (!*ids)
        *ids = OTF2_IdMap_Create(OTF2_ID_MAP_SPARSE, 1);
    /* The first counts; libotf2 would take a second as an error. */
    if (OTF2_IdMap_GetGlobalIdSave(*ids, local, &known) != OTF2_SUCCESS)
        OTF2_IdMap_AddIdPair(*ids, local, global);
}

static OTF2_StringRef
add_text(WeftMergedProcess *process, const WeftRecord *record)
{
    return weft_registry_add_text(&process->definitions->strings,
                                  weft_record_get_text(record, offsetof(WeftTextRecord, text)));
}

static OTF2_RegionRef
add_region(WeftMergedProcess *process, const char *name, WeftRole role)
{
    WeftRegionKey key = {weft_registry_add_text(&process->definitions->strings, name),
                         role < WEFT_N_ROLES ? role : WEFT_ROLE_FUNCTION};

    return weft_registry_add(&process->definitions->regions, &key, sizeof key);
}

static void
add_named_text(WeftMergedProcess *process, const WeftTextRecord *record)
{
    const char *text = weft_record_get_text(&record->head, offsetof(WeftTextRecord, text));

    if (record->head.type == WEFT_RECORD_DEFINE_REGION)
        weft_merged_process_map(process, OTF2_MAPPING_REGION, record->id,
                                add_region(process, text, record->head.small));
    else if (record->head.small)
        weft_merged_process_map(process, OTF2_MAPPING_REGION, WEFT_LOCAL_PHASE_REGION(record->id),
                                add_region(process, text, WEFT_ROLE_PHASE));
    else
        weft_merged_process_map(process, OTF2_MAPPING_STRING, record->id,
                                add_text(process, &record->head));
}

static void
add_site(WeftMergedProcess *process, const WeftSiteRecord *record)
{
    WeftDefinitions *definitions = process->definitions;
    const char *module = weft_record_get_text(&record->head, sizeof *record);
    const uint64_t key[] = {weft_registry_add_text(&definitions->strings, module), record->address};
    uint32_t n_sites = definitions->sites.length;
    uint32_t site = weft_registry_add(&definitions->sites, key, sizeof key);

    if (site == n_sites) {
        WeftSiteName name = definitions->resolver->resolve(definitions->resolver, module,
                                                           record->stamp, record->address, false);
        WeftSiteFacts facts = {add_region(process, name.function, WEFT_ROLE_CALLER),
                               OTF2_UNDEFINED_STRING, name.line};

        if (name.file)
            facts.file = weft_registry_add_text(&definitions->strings, name.file);
        *WEFT_APPEND(definitions->site_facts, n_sites) = facts;
    }
    weft_merged_process_map(process, OTF2_MAPPING_CALLING_CONTEXT,
                            process->n_defined[WEFT_RECORD_DEFINE_SITE] + 1, site);
}

/* How many handles with that key the process has made before. */
static uint32_t
count_repetition(WeftMergedProcess *process, const void *key, size_t size)
{
    uint32_t n_kinds = process->kinds.length;
    uint32_t kind = weft_registry_add(&process->kinds, key, size);

    if (kind == n_kinds)
        *WEFT_APPEND(process->n_of_kind, n_kinds) = 0;
    return process->n_of_kind[kind]++;
}

static bool
lie_in_world(const WeftMemberRun *runs, uint32_t n_runs, uint32_t world_size)
{
    uint64_t n_members = 0;

    for (const WeftMemberRun *run = runs; run < runs + n_runs; run++) {
        int64_t last = run->first + (int64_t)run->stride * (run->count - 1);

        n_members += run->count;
        if (run->count == 0 || run->first < 0 || (uint32_t)run->first >= world_size || last < 0 ||
            last >= world_size)
            return false;
    }
    return n_members <= world_size;
}

static OTF2_GroupRef
add_group(WeftMergedProcess *process, const WeftMemberRun *runs, uint32_t n_runs)
{
    if (!lie_in_world(runs, n_runs, process->definitions->world_size)) {
        process->journal->is_damaged = true;
        n_runs = 0;
    }
    return weft_registry_add(&process->definitions->groups, runs, n_runs * sizeof *runs);
}

static void
add_listed_groups(WeftMergedProcess *process, const WeftCommRecord *record, WeftCommKey *key)
{
    const uint32_t *n_runs = record->n_runs;

    if (!weft_record_holds(&record->head, sizeof *record, (uint64_t)n_runs[0] + n_runs[1],
                           sizeof(WeftMemberRun))) {
        process->journal->is_damaged = true;
        key->groups[0] = add_group(process, NULL, 0);
        return;
    }

    /* Both sides of an inter-communicator must list its groups alike. */
    bool is_second =
        n_runs[0] && n_runs[1] && record->runs[0].first > record->runs[n_runs[0]].first;
    key->groups[is_second] = add_group(process, record->runs, n_runs[0]);
    if (n_runs[1] > 0)
        key->groups[!is_second] = add_group(process, record->runs + n_runs[0], n_runs[1]);
}

static void
add_comm(WeftMergedProcess *process, const WeftCommRecord *record)
{
    WeftDefinitions *definitions = process->definitions;
    const WeftMemberRun world = {0, definitions->world_size > 1, definitions->world_size};
    WeftCommKey key = {
        .parent = record->parent < process->n_comms ? process->comms[record->parent]
                                                    : OTF2_UNDEFINED_COMM,
        .groups = {OTF2_UNDEFINED_GROUP, OTF2_UNDEFINED_GROUP},
        .tag = record->tag,
    };
    const char *name = "";

    if (record->head.small == WEFT_COMM_WORLD) {
        key.groups[0] = add_group(process, &world, 1);
        name = "MPI_COMM_WORLD";
    } else if (record->head.small == WEFT_COMM_SELF) {
        key.groups[0] = add_group(process, NULL, 0);
        name = "MPI_COMM_SELF";
    } else if (record->head.small == WEFT_COMM_DUPLICATE && key.parent != OTF2_UNDEFINED_COMM) {
        memcpy(key.groups,
               ((const WeftCommKey *)definitions->comms.entries[key.parent]->bytes)->groups,
               sizeof key.groups);
    } else {
        add_listed_groups(process, record, &key);
    }

    key.repetition = count_repetition(process, &key, sizeof key);

    uint32_t n_comms = definitions->comms.length;
    OTF2_CommRef comm = weft_registry_add(&definitions->comms, &key, sizeof key);
    if (comm == n_comms)
        *WEFT_APPEND(definitions->comm_facts, n_comms) =
            (WeftCommFacts){weft_registry_add_text(&definitions->strings, name), UINT32_MAX};
    weft_merged_process_map(process, OTF2_MAPPING_COMM, process->n_comms, comm);
    *WEFT_APPEND(process->comms, process->n_comms) = comm;
}

static WeftCommFacts *
find_facts(const WeftMergedProcess *process, WeftLocalComm comm)
{
    return comm < process->n_comms ? &process->definitions->comm_facts[process->comms[comm]] : NULL;
}

/* Names are local in MPI. The last that the lowest rank gave counts. */
static void
name_comm(WeftMergedProcess *process, const WeftTextRecord *record)
{
    WeftCommFacts *facts = find_facts(process, record->id);
    int32_t rank = process->journal->header.rank;

    if (facts && (!facts->is_named || facts->namer >= rank)) {
        facts->name = add_text(process, &record->head);
        facts->is_named = true;
        facts->namer = rank;
    }
}

static void
add_grid(WeftMergedProcess *process, const WeftGridRecord *record)
{
    WeftCommFacts *facts = find_facts(process, record->comm);

    if (facts && record->n_dimensions <= UINT8_MAX &&
        weft_record_holds(&record->head, sizeof *record, record->n_dimensions,
                          sizeof *record->dimensions))
        facts->grid = weft_registry_add(&process->definitions->grids, record->dimensions,
                                        record->n_dimensions * sizeof *record->dimensions);
}

static void
add_handle(WeftMergedProcess *process, const WeftTextRecord *record)
{
    WeftDefinitions *definitions = process->definitions;
    const bool is_file = record->head.type == WEFT_RECORD_DEFINE_FILE;
    WeftHandleKey key = {OTF2_UNDEFINED_COMM, OTF2_UNDEFINED_IO_FILE, (int32_t)process->rank, 0};

    if (record->id < process->n_comms) {
        key.comm = process->comms[record->id];
        if (definitions->groups
                .entries[((const WeftCommKey *)definitions->comms.entries[key.comm]->bytes)
                             ->groups[0]]
                ->size > 0)
            key.owner = -1;
    }
    if (is_file)
        key.file = weft_registry_add(&definitions->files,
                                     &(OTF2_StringRef){add_text(process, &record->head)},
                                     sizeof(OTF2_StringRef));
    key.repetition = count_repetition(process, &key, sizeof key);
    weft_merged_process_map(
        process, is_file ? OTF2_MAPPING_IO_HANDLE : OTF2_MAPPING_RMA_WIN,
        process->n_defined[record->head.type],
        weft_registry_add(is_file ? &definitions->open_files : &definitions->windows, &key,
                          sizeof key));
}

static void
add_epoch_group(WeftMergedProcess *process, const WeftCommRecord *record)
{
    WeftCommKey key = {0};

    add_listed_groups(process, record, &key);
    weft_merged_process_map(process, OTF2_MAPPING_GROUP,
                            process->n_defined[WEFT_RECORD_DEFINE_GROUP],
                            WEFT_FIRST_GROUP + key.groups[0]);
}

void
weft_merged_process_add_property(WeftMergedProcess *process, const char *name, const char *value)
{
    WeftDefinitions *definitions = process->definitions;
    WeftRankProperty property = {process->rank, weft_registry_add_text(&definitions->strings, name),
                                 weft_registry_add_text(&definitions->strings, value)};

    *WEFT_APPEND(definitions->properties, definitions->n_properties) = property;
}

/* Once for a launch is enough. */
static void
add_untraced(WeftMergedProcess *process, const WeftRecord *record)
{
    const OTF2_StringRef function = add_text(process, record);
    const uint32_t n_known = process->definitions->untraced.length;

    if (weft_registry_add(&process->definitions->untraced, &function, sizeof function) == n_known)
        weft_merged_process_add_property(process, WEFT_PROPERTY_UNTRACED,
                                         process->definitions->strings.entries[function]->bytes);
}

static void
add_neighbours(WeftMergedProcess *process, const WeftNeighboursRecord *record)
{
    const size_t number_size = sizeof " -2147483648";

    if (record->comm >= process->n_comms ||
        !weft_record_holds(&record->head, sizeof *record, record->count, sizeof *record->ranks))
        return;

    char *text = weft_allocate((size_t)record->count + 1, number_size);
    int length = snprintf(text, number_size, "%u", process->comms[record->comm]);
    for (uint32_t i = 0; i < record->count; i++)
        length += snprintf(text + length, number_size, " %d", record->ranks[i]);
    weft_merged_process_add_property(process, WEFT_PROPERTY_NEIGHBOURS, text);
    free(text);
}

static void
add_definition(WeftMergedProcess *process, const WeftRecord *record)
{
    const void *whole = record;

    switch (record->type) {
    case WEFT_RECORD_DEFINE_PROGRAM:
        weft_merged_process_map(process, OTF2_MAPPING_STRING, WEFT_LOCAL_PROGRAM_NAME,
                                add_text(process, record));
        break;
    case WEFT_RECORD_DEFINE_REGION:
    case WEFT_RECORD_DEFINE_TEXT:
        add_named_text(process, whole);
        break;
    case WEFT_RECORD_DEFINE_COMM:
        add_comm(process, whole);
        break;
    case WEFT_RECORD_NAME_COMM:
        name_comm(process, whole);
        break;
    case WEFT_RECORD_DEFINE_GRID:
        add_grid(process, whole);
        break;
    case WEFT_RECORD_DEFINE_NEIGHBOURS:
        add_neighbours(process, whole);
        break;
    case WEFT_RECORD_DEFINE_SITE:
        add_site(process, whole);
        break;
    case WEFT_RECORD_DEFINE_WINDOW:
    case WEFT_RECORD_DEFINE_FILE:
        add_handle(process, whole);
        break;
    case WEFT_RECORD_DEFINE_GROUP:
        add_epoch_group(process, whole);
        break;
    case WEFT_RECORD_UNTRACED:
        add_untraced(process, record);
        break;
    default:
        weft_merged_process_add_of_threads(process, record);
        break;
    }
    process->n_defined[record->type]++;
}

WeftMappings
weft_definitions_add_process(WeftDefinitions *definitions, uint32_t rank, WeftJournal *journal,
                             WeftPartTeams teams)
{
    static const char *const stop_causes[] = {
        [WEFT_STOP_NO_SPACE] = "disk",
        [WEFT_STOP_SIZE_LIMIT] = "size",
        [WEFT_STOP_NO_MEMORY] = "memory",
        [WEFT_STOP_FILE_ERROR] = "file",
    };
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);
    WeftMergedProcess process = {.definitions = definitions, .journal = journal, .rank = rank};
    const OTF2_StringRef empty = weft_registry_add_text(&definitions->strings, "");
    const uint32_t stop_cause = journal->header.stop_cause;

    for (const WeftRecord *record; (record = weft_stream_next(&stream));)
        add_definition(&process, record);
    weft_merged_process_add_teams(&process, teams);
    definitions->has_mpi |= !journal->header.is_without_mpi;
    weft_merged_process_map(&process, OTF2_MAPPING_STRING, WEFT_LOCAL_PROGRAM_NAME, empty);
    weft_merged_process_map(&process, OTF2_MAPPING_STRING, WEFT_LOCAL_EMPTY_TEXT, empty);
    weft_merged_process_map(&process, OTF2_MAPPING_REGION, WEFT_LOCAL_STALL_REGION,
                            add_region(&process, WEFT_STALL_REGION_NAME, WEFT_ROLE_RECORDER));
    weft_merged_process_map(&process, OTF2_MAPPING_REGION, WEFT_LOCAL_PHASE_REGION(0),
                            add_region(&process, "(unnamed phase)", WEFT_ROLE_PHASE));

    if (stop_cause != WEFT_STOP_NONE)
        weft_merged_process_add_property(
            &process, WEFT_PROPERTY_STOPPED,
            stop_causes[stop_cause < WEFT_STOP_FILE_ERROR ? stop_cause : WEFT_STOP_FILE_ERROR]);
    if (journal->is_damaged)
        weft_merged_process_add_property(&process, WEFT_PROPERTY_DAMAGED, "");
    free(process.comms);
    free(process.codes);
    free(process.n_of_kind);
    weft_registry_clear(&process.kinds);
    return process.mappings;
}

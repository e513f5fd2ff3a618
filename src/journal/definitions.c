#include "config.h"

#include "journal/definitions.h"

#include "journal/event-writer.h"

#include <stdlib.h>
#include <string.h>

/* What is known of one process while its definitions are read. */
typedef struct {
    WeftDefinitions *definitions;
    WeftJournal *journal;
    WeftMappings mappings;
    OTF2_CommRef *comms; /* by local id */
    uint32_t n_comms;
    WeftRegistry kinds; /* The keys of its communicators, without their repetitions. */
    uint32_t *n_of_kind;
} Process;

void
weft_definitions_init(WeftDefinitions *definitions, uint32_t world_size)
{
    *definitions = (WeftDefinitions){.world_size = world_size, .first_time = UINT64_MAX};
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

static void
map(Process *process, OTF2_MappingType type, uint32_t local, uint32_t global)
{
    OTF2_IdMap **ids = &process->mappings.maps[type];
    uint64_t known = UINT64_MAX;

    if (!*ids)
        *ids = OTF2_IdMap_Create(OTF2_ID_MAP_SPARSE, 1);
    /* Only a damaged journal defines an id twice, and libotf2 would take that as an error. */
    if (OTF2_IdMap_GetGlobalIdSave(*ids, local, &known) != OTF2_SUCCESS)
        OTF2_IdMap_AddIdPair(*ids, local, global);
}

static OTF2_StringRef
add_text(Process *process, const WeftRecord *record)
{
    return weft_registry_add_text(&process->definitions->strings, weft_record_get_text(record));
}

static void
add_region(Process *process, const WeftTextRecord *record)
{
    WeftRegionKey key = {add_text(process, &record->head), record->head.small < WEFT_N_ROLES
                                                               ? record->head.small
                                                               : WEFT_ROLE_FUNCTION};

    map(process, OTF2_MAPPING_REGION, record->id,
        weft_registry_add(&process->definitions->regions, &key, sizeof key));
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
add_group(Process *process, const WeftMemberRun *runs, uint32_t n_runs)
{
    if (!lie_in_world(runs, n_runs, process->definitions->world_size)) {
        process->journal->is_damaged = true;
        n_runs = 0;
    }
    return weft_registry_add(&process->definitions->groups, runs, n_runs * sizeof *runs);
}

static void
add_listed_groups(Process *process, const WeftCommRecord *record, WeftCommKey *key)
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
add_comm(Process *process, const WeftCommRecord *record)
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

    uint32_t n_kinds = process->kinds.length;
    uint32_t kind = weft_registry_add(&process->kinds, &key, sizeof key);
    if (kind == n_kinds)
        *WEFT_APPEND(process->n_of_kind, n_kinds) = 0;
    key.repetition = process->n_of_kind[kind]++;

    uint32_t n_comms = definitions->comms.length;
    OTF2_CommRef comm = weft_registry_add(&definitions->comms, &key, sizeof key);
    if (comm == n_comms)
        *WEFT_APPEND(definitions->comm_facts, n_comms) =
            (WeftCommFacts){weft_registry_add_text(&definitions->strings, name), UINT32_MAX};
    map(process, OTF2_MAPPING_COMM, process->n_comms, comm);
    *WEFT_APPEND(process->comms, process->n_comms) = comm;
}

static WeftCommFacts *
find_facts(const Process *process, WeftLocalComm comm)
{
    return comm < process->n_comms ? &process->definitions->comm_facts[process->comms[comm]] : NULL;
}

/* Names are local in MPI. The last that the lowest rank gave counts. */
static void
name_comm(Process *process, const WeftTextRecord *record)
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
add_grid(Process *process, const WeftGridRecord *record)
{
    WeftCommFacts *facts = find_facts(process, record->comm);

    if (facts && record->n_dimensions <= UINT8_MAX &&
        weft_record_holds(&record->head, sizeof *record, record->n_dimensions,
                          sizeof *record->dimensions))
        facts->grid = weft_registry_add(&process->definitions->grids, record->dimensions,
                                        record->n_dimensions * sizeof *record->dimensions);
}

WeftMappings
weft_definitions_add_process(WeftDefinitions *definitions, WeftJournal *journal)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);
    Process process = {.definitions = definitions, .journal = journal};

    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        const void *whole = record;

        switch (record->type) {
        case WEFT_RECORD_DEFINE_PROGRAM:
            map(&process, OTF2_MAPPING_STRING, WEFT_LOCAL_PROGRAM_NAME, add_text(&process, record));
            break;
        case WEFT_RECORD_DEFINE_REGION:
            add_region(&process, whole);
            break;
        case WEFT_RECORD_DEFINE_COMM:
            add_comm(&process, whole);
            break;
        case WEFT_RECORD_NAME_COMM:
            name_comm(&process, whole);
            break;
        case WEFT_RECORD_DEFINE_GRID:
            add_grid(&process, whole);
            break;
        default:
            break;
        }
    }
    free(process.comms);
    free(process.n_of_kind);
    weft_registry_clear(&process.kinds);
    return process.mappings;
}

#include "config.h"

#include "journal/description.h"

#include "journal/event-writer.h"
#include "journal/output.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Two ids in a mapping table; and all else in a file of local definitions. */
    BYTES_PER_USE = 10,
    OTHER_BYTES = 1024,
};

typedef struct {
    WeftEntryId entry;
    WeftEntryId name; /* The last that the program gave it. */
} Comm;

typedef struct {
    WeftBundle *bundle;
    WeftJournal *journal;
    uint32_t rank;
    uint32_t world_size;
    WeftDescription description;
    uint64_t n_uses;
    uint32_t n_defined[UINT8_MAX + 1]; /* by type, before the record in hand */
    Comm *comms;                       /* by local id */
    uint32_t n_comms;
    WeftEntryId *codes; /* by local id, from the first */
    uint32_t n_codes;
    WeftEntryId *frames; /* the same */
    uint32_t n_frames;
    WeftBundle kinds; /* Its handles, without their repetitions. */
    uint32_t *n_of_kind;
} Process;

static WeftEntryId
add(Process *process, WeftBundleEntry entry)
{
    entry.rank = process->rank;
    return weft_bundle_add(process->bundle, &entry);
}

static void
use(Process *process, OTF2_MappingType type, uint32_t local, WeftEntryId entry)
{
    weft_bytes_put_number(&process->description.uses, type);
    weft_bytes_put_number(&process->description.uses, local);
    weft_bytes_put_number(&process->description.uses, entry);
    process->n_uses++;
}

static WeftEntryId
add_text(Process *process, const char *text)
{
    return add(process, (WeftBundleEntry){WEFT_ENTRY_TEXT, .bytes = text, .size = strlen(text)});
}

static const char *
get_text(const WeftTextRecord *record)
{
    return weft_record_get_text(&record->head, offsetof(WeftTextRecord, text));
}

static WeftEntryId
add_region(Process *process, const char *name, WeftRole role)
{
    const WeftRole known = role < WEFT_N_ROLES ? role : WEFT_ROLE_FUNCTION;

    return add(process, (WeftBundleEntry){
                            WEFT_ENTRY_REGION, 1, {add_text(process, name)}, &known, sizeof known});
}

static void
add_named_text(Process *process, const WeftTextRecord *record)
{
    if (record->head.type == WEFT_RECORD_DEFINE_REGION)
        use(process, OTF2_MAPPING_REGION, record->id,
            add_region(process, get_text(record), record->head.small));
    else if (record->head.small)
        use(process, OTF2_MAPPING_REGION, WEFT_LOCAL_PHASE_REGION(record->id),
            add_region(process, get_text(record), WEFT_ROLE_PHASE));
    else
        use(process, OTF2_MAPPING_STRING, record->id, add_text(process, get_text(record)));
}

/* Only the root names these, so that a program's debugging information is read once. */
static void
add_address(Process *process, const WeftSiteRecord *record)
{
    const bool is_code = record->head.type == WEFT_RECORD_DEFINE_CODE;
    const WeftAddressKey key = {record->address, is_code ? record->head.small : 0};
    const WeftEntryId module =
        add_text(process, weft_record_get_text(&record->head, sizeof *record));
    const WeftEntryId entry =
        add(process, (WeftBundleEntry){is_code ? WEFT_ENTRY_CODE : WEFT_ENTRY_SITE,
                                       1,
                                       {module},
                                       &key,
                                       sizeof key,
                                       .note = record->stamp});

    if (is_code) {
        *WEFT_APPEND(process->codes, process->n_codes) = entry;
        use(process, OTF2_MAPPING_REGION, WEFT_LOCAL_CODE_REGION(process->n_codes), entry);
    } else {
        use(process, OTF2_MAPPING_CALLING_CONTEXT, process->n_defined[WEFT_RECORD_DEFINE_SITE] + 1,
            entry);
    }
}

static WeftEntryId
add_repeated(Process *process, WeftBundleEntry entry, int32_t detail)
{
    WeftRepeatedKey key = {detail};
    uint32_t n_kinds = weft_bundle_get_length(&process->kinds);

    entry.bytes = &key;
    entry.size = sizeof key;

    const WeftEntryId kind = weft_bundle_add(&process->kinds, &entry);
    if (kind == n_kinds)
        *WEFT_APPEND(process->n_of_kind, n_kinds) = 0;
    key.repetition = process->n_of_kind[kind]++;
    return add(process, entry);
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

static WeftEntryId
add_group(Process *process, const WeftMemberRun *runs, uint32_t n_runs)
{
    if (n_runs > 0 && !lie_in_world(runs, n_runs, process->world_size)) {
        process->journal->is_damaged = true;
        n_runs = 0;
    }
    return add(process,
               (WeftBundleEntry){WEFT_ENTRY_GROUP, .bytes = runs, .size = n_runs * sizeof *runs});
}

static void
add_listed_groups(Process *process, const WeftCommRecord *record, WeftEntryId groups[2])
{
    const uint32_t *n_runs = record->n_runs;

    if (!weft_record_holds(&record->head, sizeof *record, (uint64_t)n_runs[0] + n_runs[1],
                           sizeof(WeftMemberRun))) {
        process->journal->is_damaged = true;
        groups[0] = add_group(process, NULL, 0);
        return;
    }

    /* Both sides of an inter-communicator must list its groups alike. */
    bool is_second =
        n_runs[0] && n_runs[1] && record->runs[0].first > record->runs[n_runs[0]].first;
    groups[is_second] = add_group(process, record->runs, n_runs[0]);
    if (n_runs[1] > 0)
        groups[!is_second] = add_group(process, record->runs + n_runs[0], n_runs[1]);
}

static WeftEntryId
find_comm(const Process *process, WeftLocalComm comm)
{
    return comm < process->n_comms ? process->comms[comm].entry : WEFT_NO_ENTRY;
}

static void
add_comm(Process *process, const WeftCommRecord *record)
{
    const WeftMemberRun world = {0, process->world_size > 1, process->world_size};
    const WeftEntryId parent = find_comm(process, record->parent);
    WeftBundleEntry entry = {
        WEFT_ENTRY_COMM, 3, {parent, WEFT_NO_ENTRY, WEFT_NO_ENTRY}, .note = record->head.small};
    WeftEntryId *groups = entry.references + 1;

    if (record->head.small == WEFT_COMM_WORLD) {
        groups[0] = add_group(process, &world, 1);
    } else if (record->head.small == WEFT_COMM_SELF) {
        groups[0] = add_group(process, NULL, 0);
    } else if (record->head.small == WEFT_COMM_DUPLICATE && parent != WEFT_NO_ENTRY) {
        const WeftBundleEntry original = weft_bundle_get(process->bundle, parent);

        memcpy(groups, original.references + 1, 2 * sizeof *groups);
    } else {
        add_listed_groups(process, record, groups);
    }

    const WeftEntryId comm = add_repeated(process, entry, record->tag);
    use(process, OTF2_MAPPING_COMM, process->n_comms, comm);
    *WEFT_APPEND(process->comms, process->n_comms) = (Comm){comm, WEFT_NO_ENTRY};
}

static void
add_grid(Process *process, const WeftGridRecord *record)
{
    if (record->comm < process->n_comms && record->n_dimensions <= UINT8_MAX &&
        weft_record_holds(&record->head, sizeof *record, record->n_dimensions,
                          sizeof *record->dimensions))
        add(process, (WeftBundleEntry){WEFT_ENTRY_GRID,
                                       1,
                                       {find_comm(process, record->comm)},
                                       record->dimensions,
                                       record->n_dimensions * sizeof *record->dimensions});
}

/* One whose bytes are this rank and a list of numbers of the same width. */
static WeftEntryId
add_own_list(Process *process, WeftBundleEntry entry, const void *items, uint32_t count)
{
    WeftBytes bytes = {0};

    weft_bytes_put(&bytes, &process->rank, sizeof process->rank);
    weft_bytes_put(&bytes, items, count * sizeof process->rank);
    entry.bytes = bytes.data;
    entry.size = bytes.length;

    const WeftEntryId id = add(process, entry);
    weft_bytes_clear(&bytes);
    return id;
}

static void
add_neighbours(Process *process, const WeftNeighboursRecord *record)
{
    if (record->comm < process->n_comms &&
        weft_record_holds(&record->head, sizeof *record, record->count, sizeof *record->ranks))
        add_own_list(
            process,
            (WeftBundleEntry){WEFT_ENTRY_NEIGHBOURS, 1, {find_comm(process, record->comm)}},
            record->ranks, record->count);
}

static void
add_handle(Process *process, const WeftTextRecord *record)
{
    const bool is_file = record->head.type == WEFT_RECORD_DEFINE_FILE;
    const WeftEntryId comm = find_comm(process, record->id);
    const bool is_shared =
        comm != WEFT_NO_ENTRY &&
        weft_bundle_get(process->bundle, weft_bundle_get(process->bundle, comm).references[1])
                .size > 0;
    const WeftBundleEntry entry =
        is_file ? (WeftBundleEntry){WEFT_ENTRY_OPEN_FILE,
                                    2,
                                    {comm, add_text(process, get_text(record))}}
                : (WeftBundleEntry){WEFT_ENTRY_WINDOW, 1, {comm}};

    use(process, is_file ? OTF2_MAPPING_IO_HANDLE : OTF2_MAPPING_RMA_WIN,
        process->n_defined[record->head.type],
        add_repeated(process, entry, is_shared ? -1 : (int32_t)process->rank));
}

static void
add_epoch_group(Process *process, const WeftCommRecord *record)
{
    WeftEntryId groups[2] = {0};

    add_listed_groups(process, record, groups);
    use(process, OTF2_MAPPING_GROUP, process->n_defined[WEFT_RECORD_DEFINE_GROUP], groups[0]);
}

/* @about is 0 for none. */
static void
add_omission(Process *process, const char *text, WeftLocalCode about)
{
    const WeftEntryId code =
        about - 1 < process->n_codes ? process->codes[about - 1] : WEFT_NO_ENTRY;

    add(process, (WeftBundleEntry){WEFT_ENTRY_OMISSION, 1, {code}, text, strlen(text)});
}

static void
add_frame(Process *process, const WeftFrameRecord *record)
{
    const WeftEntryId caller = record->caller - 1 < process->n_frames
                                   ? process->frames[record->caller - 1]
                                   : WEFT_NO_ENTRY;
    const WeftEntryId code = record->code - 1 < process->n_codes
                                 ? process->codes[record->code - 1]
                                 : add_region(process, "", WEFT_ROLE_SAMPLED);
    const WeftEntryId frame = add(process, (WeftBundleEntry){WEFT_ENTRY_FRAME, 2, {caller, code}});

    *WEFT_APPEND(process->frames, process->n_frames) = frame;
    use(process, OTF2_MAPPING_CALLING_CONTEXT, WEFT_LOCAL_FRAME_CONTEXT(process->n_frames), frame);
}

static void
add_fact(Process *process, const WeftTextRecord *record)
{
    const WeftFactKind kind = record->head.small;

    if (kind >= WEFT_N_FACT_KINDS)
        return;

    const WeftEntryId text = add_text(process, get_text(record));
    const WeftFactScope scope = weft_fact_get_scope(kind);
    if (scope != WEFT_FACT_OF_THREAD)
        add(process, (WeftBundleEntry){WEFT_ENTRY_FACT,
                                       2,
                                       {text, scope == WEFT_FACT_OF_HOST ? process->description.host
                                                                         : WEFT_NO_ENTRY},
                                       &kind,
                                       sizeof kind});
    else if (record->id < process->journal->n_threads)
        process->description.facts[record->id].texts[kind] = text;
}

static void
add_definition(Process *process, const WeftRecord *record)
{
    const void *whole = record;
    const WeftTextRecord *text = whole;

    switch (record->type) {
    case WEFT_RECORD_DEFINE_PROGRAM:
        use(process, OTF2_MAPPING_STRING, WEFT_LOCAL_PROGRAM_NAME,
            add_text(process, get_text(text)));
        break;
    case WEFT_RECORD_DEFINE_REGION:
    case WEFT_RECORD_DEFINE_TEXT:
        add_named_text(process, text);
        break;
    case WEFT_RECORD_DEFINE_COMM:
        add_comm(process, whole);
        break;
    case WEFT_RECORD_NAME_COMM:
        if (text->id < process->n_comms)
            process->comms[text->id].name = add_text(process, get_text(text));
        break;
    case WEFT_RECORD_DEFINE_GRID:
        add_grid(process, whole);
        break;
    case WEFT_RECORD_DEFINE_NEIGHBOURS:
        add_neighbours(process, whole);
        break;
    case WEFT_RECORD_DEFINE_SITE:
    case WEFT_RECORD_DEFINE_CODE:
        add_address(process, whole);
        break;
    case WEFT_RECORD_DEFINE_WINDOW:
    case WEFT_RECORD_DEFINE_FILE:
        add_handle(process, text);
        break;
    case WEFT_RECORD_DEFINE_GROUP:
        add_epoch_group(process, whole);
        break;
    case WEFT_RECORD_UNTRACED:
        add(process,
            (WeftBundleEntry){WEFT_ENTRY_UNTRACED, 1, {add_text(process, get_text(text))}});
        break;
    case WEFT_RECORD_OMISSION:
        add_omission(process, get_text(text), text->id);
        break;
    case WEFT_RECORD_DEFINE_COUNTERS:
        if (text->id < 1U << WEFT_N_OWN_COUNTERS)
            use(process, OTF2_MAPPING_METRIC, text->id,
                add(process, (WeftBundleEntry){WEFT_ENTRY_COUNTER_SET, .bytes = &text->id,
                                               .size = sizeof text->id}));
        break;
    case WEFT_RECORD_DEFINE_FRAME:
        add_frame(process, whole);
        break;
    case WEFT_RECORD_DEFINE_SAMPLER:
        add(process, (WeftBundleEntry){WEFT_ENTRY_SAMPLER,
                                       .bytes = &WEFT_RECORD_AS(WeftTimeRecord, record)->time,
                                       .size = sizeof(WeftNanoseconds)});
        break;
    case WEFT_RECORD_FACT:
        add_fact(process, text);
        break;
    case WEFT_RECORD_CLOCK:
        add(process, (WeftBundleEntry){WEFT_ENTRY_MEASUREMENT,
                                       1,
                                       {process->description.clock},
                                       record,
                                       sizeof(WeftClockRecord)});
        break;
    default:
        break;
    }
    process->n_defined[record->type]++;
}

static void
add_property(Process *process, const char *name, const char *value)
{
    WeftBundleEntry entry = {WEFT_ENTRY_PROPERTY, 2, {add_text(process, name)}};

    entry.references[1] = add_text(process, value);
    add_own_list(process, entry, NULL, 0);
}

static void
add_mishaps(Process *process)
{
    static const char *const stop_causes[] = {
        [WEFT_STOP_NO_SPACE] = "disk",
        [WEFT_STOP_SIZE_LIMIT] = "size",
        [WEFT_STOP_NO_MEMORY] = "memory",
        [WEFT_STOP_FILE_ERROR] = "file",
    };
    const uint32_t cause = process->journal->header.stop_cause;

    if (cause != WEFT_STOP_NONE)
        add_property(process, WEFT_PROPERTY_STOPPED,
                     stop_causes[cause < WEFT_STOP_FILE_ERROR ? cause : WEFT_STOP_FILE_ERROR]);
    if (process->journal->is_damaged)
        add_property(process, WEFT_PROPERTY_DAMAGED, "");
    if (process->journal->header.traits & WEFT_JOURNAL_HAS_DROPPED)
        add_omission(process, WEFT_OMISSION_OLDEST, 0);
    if (process->journal->header.traits & WEFT_JOURNAL_HAS_FORGOTTEN)
        add_omission(process, WEFT_OMISSION_CHANNELS, 0);
}

/* What every process's events may use without a definition. */
static void
add_fixed(Process *process)
{
    const WeftEntryId empty = add_text(process, "");

    use(process, OTF2_MAPPING_STRING, WEFT_LOCAL_PROGRAM_NAME, empty);
    use(process, OTF2_MAPPING_STRING, WEFT_LOCAL_EMPTY_TEXT, empty);
    process->description.stall_region =
        add_region(process, WEFT_STALL_REGION_NAME, WEFT_ROLE_RECORDER);
    use(process, OTF2_MAPPING_REGION, WEFT_LOCAL_STALL_REGION, process->description.stall_region);
    use(process, OTF2_MAPPING_REGION, WEFT_LOCAL_PHASE_REGION(0),
        add_region(process, "(unnamed phase)", WEFT_ROLE_PHASE));
}

static void
add_needs(Process *process)
{
    const WeftJournal *journal = process->journal;
    const WeftArchiveNeeds needs = {
        weft_output_fit_chunk(process->n_uses * BYTES_PER_USE + OTHER_BYTES), journal->n_threads,
        (uint32_t)journal->header.packing, !journal->header.is_without_mpi};

    process->description.chunk_size = needs.chunk_size;
    process->description.needs =
        add(process, (WeftBundleEntry){WEFT_ENTRY_NEEDS, .bytes = &needs, .size = sizeof needs});
}

WeftDescription
weft_description_make(WeftJournal *journal, WeftPartTeams teams, WeftBundle *bundle)
{
    const WeftJournalHeader *header = &journal->header;
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);
    Process process = {bundle, journal, weft_journal_header_get_rank(header),
                       weft_journal_header_get_world_size(header)};

    process.description.facts = weft_allocate(journal->n_threads, sizeof(WeftThreadFacts));
    memset(process.description.facts, UINT8_MAX, journal->n_threads * sizeof(WeftThreadFacts));
    process.description.host =
        add(&process, (WeftBundleEntry){WEFT_ENTRY_HOST, 1, {add_text(&process, header->host)}});
    process.description.clock =
        add(&process, (WeftBundleEntry){WEFT_ENTRY_CLOCK, .bytes = &header->clock,
                                        .size = sizeof header->clock,
                                        .note = (uint64_t)header->realtime_offset});
    add_text(&process, "");
    for (const WeftRecord *record; (record = weft_stream_next(&stream));)
        add_definition(&process, record);
    for (const Comm *comm = process.comms; comm < process.comms + process.n_comms; comm++) {
        if (comm->name != WEFT_NO_ENTRY)
            add(&process, (WeftBundleEntry){WEFT_ENTRY_COMM_NAME, 2, {comm->entry, comm->name}});
    }
    for (const uint32_t *team = teams.words; team < teams.words + teams.n_words;
         team += 2 + team[1])
        use(&process, OTF2_MAPPING_COMM, WEFT_LOCAL_TEAM_COMM(team[0]),
            add_own_list(&process, (WeftBundleEntry){WEFT_ENTRY_TEAM}, team + 2, team[1]));
    add_fixed(&process);
    add_mishaps(&process);
    add_needs(&process);

    free(process.comms);
    free(process.codes);
    free(process.frames);
    free(process.n_of_kind);
    weft_bundle_clear(&process.kinds);
    return process.description;
}

void
weft_description_clear(WeftDescription *description)
{
    weft_bytes_clear(&description->uses);
    free(description->facts);
}

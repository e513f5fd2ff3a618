/* Writes merged definitions as OTF2's global ones, each after all that it refers to. */
#include "config.h"

#include "journal/definitions.h"

#include "base/memory.h"
#include "journal/attributes.h"
#include "journal/output.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NANOSECONDS_PER_SECOND = 1000000000,
    NANOSECOND_EXPONENT = -9,
    MAX_NAME = 64,
    /* The machine is node 0. */
    FIRST_HOST = 1,
};

typedef struct {
    WeftDefinitions *definitions;
    OTF2_GlobalDefWriter *output;
    uint32_t n_written_strings;
    OTF2_StringRef empty;
    OTF2_CartDimensionRef n_dimensions;
    OTF2_CartTopologyRef n_topologies;
} Writer;

static OTF2_StringRef
get_string(Writer *writer, const char *text)
{
    WeftRegistry *strings = &writer->definitions->strings;
    OTF2_StringRef string = weft_registry_add_text(strings, text);

    for (; writer->n_written_strings < strings->length; writer->n_written_strings++)
        OTF2_GlobalDefWriter_WriteString(writer->output, writer->n_written_strings,
                                         strings->entries[writer->n_written_strings]->bytes);
    return string;
}

static OTF2_StringRef
get_numbered_string(Writer *writer, const char *word, uint32_t number)
{
    char text[MAX_NAME];

    snprintf(text, sizeof text, "%s %u", word, number);
    return get_string(writer, text);
}

static void
write_attributes(Writer *writer)
{
    const bool has_totals = weft_omissions_have_totals(&writer->definitions->omissions);

#define WRITE_ATTRIBUTE(id, name, type, description)                                               \
    if (has_totals || WEFT_ATTRIBUTE_##id < WEFT_FIRST_TOTALS_ATTRIBUTE)                           \
        OTF2_GlobalDefWriter_WriteAttribute(writer->output, WEFT_ATTRIBUTE_##id,                   \
                                            get_string(writer, name),                              \
                                            get_string(writer, description), OTF2_TYPE_##type);
    WEFT_ATTRIBUTES(WRITE_ATTRIBUTE)
#undef WRITE_ATTRIBUTE
#define WRITE_PARAMETER(id, name, type)                                                            \
    if (has_totals || WEFT_PARAMETER_##id < WEFT_FIRST_TOTALS_PARAMETER)                           \
        OTF2_GlobalDefWriter_WriteParameter(writer->output, WEFT_PARAMETER_##id,                   \
                                            get_string(writer, name), OTF2_PARAMETER_TYPE_##type);
    WEFT_PARAMETERS(WRITE_PARAMETER)
#undef WRITE_PARAMETER
}

static void
write_system(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;
    const OTF2_StringRef machine = get_string(writer, "machine");
    const OTF2_StringRef node = get_string(writer, "node");

    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer->output, 0, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer->output, 0,
                                                   OTF2_SYSTEM_TREE_DOMAIN_MACHINE);
    for (uint32_t host = 0; host < definitions->hosts.length; host++) {
        OTF2_GlobalDefWriter_WriteSystemTreeNode(
            writer->output, FIRST_HOST + host,
            *(const OTF2_StringRef *)definitions->hosts.entries[host]->bytes, node, 0);
        OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer->output, FIRST_HOST + host,
                                                       OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }
    for (uint32_t rank = 0; rank < definitions->world_size; rank++) {
        uint32_t host = definitions->host_of_rank[rank];

        OTF2_GlobalDefWriter_WriteLocationGroup(
            writer->output, rank,
            get_numbered_string(writer, definitions->has_mpi ? "MPI Rank" : "Process", rank),
            OTF2_LOCATION_GROUP_TYPE_PROCESS, host == UINT32_MAX ? 0 : FIRST_HOST + host,
            OTF2_UNDEFINED_LOCATION_GROUP);
    }
    for (size_t i = 0; i < definitions->n_locations; i++) {
        const WeftMergedLocation *location = &definitions->locations[i];
        OTF2_StringRef name = location->thread
                                  ? get_numbered_string(writer, "Thread", location->thread)
                                  : get_string(writer, "Master thread");

        OTF2_GlobalDefWriter_WriteLocation(
            writer->output, weft_output_get_location(location->rank, location->thread), name,
            OTF2_LOCATION_TYPE_CPU_THREAD, location->n_events, location->rank);
    }
}

static void
write_code(Writer *writer, OTF2_RegionRef id, const WeftRegionKey *region)
{
#define ROLE(id, name, role) OTF2_REGION_ROLE_##role,
    static const OTF2_RegionRole roles[] = {WEFT_CONSTRUCTS(ROLE)};
#undef ROLE

    OTF2_GlobalDefWriter_WriteRegion(
        writer->output, id, region->name, region->name, writer->empty, roles[region->construct],
        region->role == WEFT_ROLE_SAMPLED              ? OTF2_PARADIGM_SAMPLING
        : region->construct == WEFT_CONSTRUCT_FUNCTION ? OTF2_PARADIGM_COMPILER
                                                       : OTF2_PARADIGM_OPENMP,
        OTF2_REGION_FLAG_NONE, region->file, region->line, 0);
}

static void
write_regions(Writer *writer)
{
    static const OTF2_RegionRole roles[WEFT_N_ROLES] = {
        [WEFT_ROLE_FUNCTION] = OTF2_REGION_ROLE_FUNCTION,
        [WEFT_ROLE_POINT_TO_POINT] = OTF2_REGION_ROLE_POINT2POINT,
        [WEFT_ROLE_BARRIER] = OTF2_REGION_ROLE_BARRIER,
        [WEFT_ROLE_ONE_TO_ALL] = OTF2_REGION_ROLE_COLL_ONE2ALL,
        [WEFT_ROLE_ALL_TO_ONE] = OTF2_REGION_ROLE_COLL_ALL2ONE,
        [WEFT_ROLE_ALL_TO_ALL] = OTF2_REGION_ROLE_COLL_ALL2ALL,
        [WEFT_ROLE_COLLECTIVE] = OTF2_REGION_ROLE_COLL_OTHER,
        [WEFT_ROLE_ONE_SIDED] = OTF2_REGION_ROLE_RMA,
        [WEFT_ROLE_FILE] = OTF2_REGION_ROLE_FILE_IO,
        [WEFT_ROLE_FILE_METADATA] = OTF2_REGION_ROLE_FILE_IO_METADATA,
        [WEFT_ROLE_PHASE] = OTF2_REGION_ROLE_CODE,
        [WEFT_ROLE_CALLER] = OTF2_REGION_ROLE_FUNCTION,
        [WEFT_ROLE_RECORDER] = OTF2_REGION_ROLE_ARTIFICIAL,
    };
    const WeftRegistry *regions = &writer->definitions->regions;

    for (OTF2_RegionRef id = 0; id < regions->length; id++) {
        const WeftRegionKey *region = regions->entries[id]->bytes;
        OTF2_Paradigm paradigm =
            region->role < WEFT_ROLE_PHASE ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER;

        if (region->role >= WEFT_ROLE_CODE) {
            write_code(writer, id, region);
            continue;
        }
        if (region->role == WEFT_ROLE_RECORDER)
            paradigm = OTF2_PARADIGM_MEASUREMENT_SYSTEM;
        OTF2_GlobalDefWriter_WriteRegion(
            writer->output, id, region->name, region->name, writer->empty, roles[region->role],
            paradigm, OTF2_REGION_FLAG_NONE,
            paradigm == OTF2_PARADIGM_MPI ? get_string(writer, "MPI") : writer->empty, 0, 0);
    }
}

static void
write_groups(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;
    uint64_t *members = weft_allocate(definitions->world_size, sizeof *members);

    for (uint32_t rank = 0; rank < definitions->world_size; rank++)
        members[rank] = weft_output_get_location(rank, 0);
    /* Without MPI it only keeps the ids dense. */
    OTF2_GlobalDefWriter_WriteGroup(
        writer->output, 0, writer->empty,
        definitions->has_mpi ? OTF2_GROUP_TYPE_COMM_LOCATIONS : OTF2_GROUP_TYPE_LOCATIONS,
        definitions->has_mpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_UNKNOWN, OTF2_GROUP_FLAG_NONE,
        definitions->world_size, members);

    for (uint32_t id = 0; id < definitions->groups.length; id++) {
        const WeftMemberRun *runs = definitions->groups.entries[id]->bytes;
        const size_t n_runs = definitions->groups.entries[id]->size / sizeof *runs;
        uint32_t n_members = 0;

        for (const WeftMemberRun *run = runs; run < runs + n_runs; run++) {
            for (int64_t i = 0; i < run->count; i++)
                members[n_members++] = (uint64_t)(run->first + i * run->stride);
        }
        OTF2_GlobalDefWriter_WriteGroup(
            writer->output, WEFT_FIRST_GROUP + id, writer->empty,
            n_runs ? OTF2_GROUP_TYPE_COMM_GROUP : OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI,
            OTF2_GROUP_FLAG_NONE, n_members, members);
    }
    free(members);
}

/* After MPI's groups comes the list of all threads, and then each team's. */
static OTF2_GroupRef
get_team_group(const Writer *writer, uint32_t team)
{
    return WEFT_FIRST_GROUP + writer->definitions->groups.length + team;
}

static void
write_teams(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;
    uint64_t *members = weft_allocate(definitions->n_locations, sizeof *members);
    uint64_t *masters = weft_allocate(definitions->world_size, sizeof *masters);

    for (size_t i = 0; i < definitions->n_locations; i++) {
        const WeftMergedLocation *location = &definitions->locations[i];

        members[i] = weft_output_get_location(location->rank, location->thread);
        masters[location->rank] = i - location->thread;
    }
    OTF2_GlobalDefWriter_WriteGroup(
        writer->output, get_team_group(writer, 0), writer->empty, OTF2_GROUP_TYPE_COMM_LOCATIONS,
        OTF2_PARADIGM_OPENMP, OTF2_GROUP_FLAG_NONE, (uint32_t)definitions->n_locations, members);
    for (uint32_t team = 0; team < definitions->teams.length; team++) {
        const uint32_t *words = definitions->teams.entries[team]->bytes;
        const uint32_t size =
            (uint32_t)(definitions->teams.entries[team]->size / sizeof *words) - 1;

        members = weft_reallocate(members, size, sizeof *members);
        for (uint32_t i = 0; i < size; i++)
            members[i] = masters[words[0]] + words[1 + i];
        OTF2_GlobalDefWriter_WriteGroup(writer->output, get_team_group(writer, team + 1),
                                        writer->empty, OTF2_GROUP_TYPE_COMM_GROUP,
                                        OTF2_PARADIGM_OPENMP, OTF2_GROUP_FLAG_NONE, size, members);
    }
    free(masters);
    free(members);
}

/* Only those that some thread has counted. */
static void
write_counters(Writer *writer)
{
#define DESCRIBE(id, name, type, event, description) description,
    static const char *const descriptions[] = {WEFT_COUNTERS(DESCRIBE)};
#undef DESCRIBE
    const WeftRegistry *sets = &writer->definitions->counter_sets;
    OTF2_MetricMemberRef ids[WEFT_N_OWN_COUNTERS] = {0};
    WeftCounterSet all = 0;

    for (OTF2_MetricRef id = 0; id < sets->length; id++)
        all |= *(const WeftCounterSet *)sets->entries[id]->bytes;
    for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++) {
        ids[counter] = (uint32_t)__builtin_popcount(all & ((1U << counter) - 1));
        if (all & 1U << counter)
            OTF2_GlobalDefWriter_WriteMetricMember(
                writer->output, ids[counter],
                get_string(writer, weft_own_counter_get_name(counter)),
                get_string(writer, descriptions[counter]), OTF2_METRIC_TYPE_OTHER,
                OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0,
                get_string(writer, "#"));
    }
    for (OTF2_MetricRef id = 0; id < sets->length; id++) {
        OTF2_MetricMemberRef members[WEFT_N_OWN_COUNTERS];
        uint8_t count = 0;

        for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++) {
            if (*(const WeftCounterSet *)sets->entries[id]->bytes & 1U << counter)
                members[count++] = ids[counter];
        }
        OTF2_GlobalDefWriter_WriteMetricClass(writer->output, id, count, members,
                                              OTF2_METRIC_SYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
    }
}

static void
write_grid(Writer *writer, OTF2_CommRef comm, const WeftRegistered *grid)
{
    const WeftGridDimension *dimensions = grid->bytes;
    const uint8_t n_dimensions = (uint8_t)(grid->size / sizeof *dimensions);
    const OTF2_CartTopologyRef topology = writer->n_topologies++;
    OTF2_CartDimensionRef ids[UINT8_MAX];
    uint32_t coordinates[UINT8_MAX];
    uint64_t n_ranks = 1;

    for (uint32_t i = 0; i < n_dimensions; i++) {
        ids[i] = writer->n_dimensions++;
        n_ranks =
            n_ranks <= writer->definitions->world_size ? n_ranks * dimensions[i].size : n_ranks;
        OTF2_GlobalDefWriter_WriteCartDimension(
            writer->output, ids[i], get_numbered_string(writer, "Dimension", i), dimensions[i].size,
            dimensions[i].is_periodic ? OTF2_CART_PERIODIC_TRUE : OTF2_CART_PERIODIC_FALSE);
    }
    OTF2_GlobalDefWriter_WriteCartTopology(writer->output, topology,
                                           get_numbered_string(writer, "MPI_Cartesian", topology),
                                           comm, n_dimensions, ids);

    for (uint32_t rank = 0; rank < n_ranks && n_ranks <= writer->definitions->world_size; rank++) {
        for (uint32_t i = n_dimensions, rest = rank; i-- > 0; rest /= dimensions[i].size)
            coordinates[i] = rest % dimensions[i].size;
        OTF2_GlobalDefWriter_WriteCartCoordinate(writer->output, topology, rank, n_dimensions,
                                                 coordinates);
    }
}

static void
write_comms(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;

    for (OTF2_CommRef id = 0; id < definitions->comms.length; id++) {
        const WeftCommKey *comm = definitions->comms.entries[id]->bytes;
        const WeftCommFacts *facts = &definitions->comm_facts[id];

        if (comm->team > 0)
            OTF2_GlobalDefWriter_WriteComm(writer->output, id, facts->name,
                                           get_team_group(writer, comm->team), OTF2_UNDEFINED_COMM,
                                           OTF2_COMM_FLAG_NONE);
        else if (comm->groups[1] == OTF2_UNDEFINED_GROUP)
            OTF2_GlobalDefWriter_WriteComm(writer->output, id, facts->name,
                                           WEFT_FIRST_GROUP + comm->groups[0], comm->parent,
                                           OTF2_COMM_FLAG_CREATE_DESTROY_EVENTS);
        else
            OTF2_GlobalDefWriter_WriteInterComm(writer->output, id, facts->name,
                                                WEFT_FIRST_GROUP + comm->groups[0],
                                                WEFT_FIRST_GROUP + comm->groups[1], comm->parent,
                                                OTF2_COMM_FLAG_CREATE_DESTROY_EVENTS);
        if (facts->grid != UINT32_MAX)
            write_grid(writer, id, definitions->grids.entries[facts->grid]);
    }
}

static void
write_contexts(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;
    OTF2_SourceCodeLocationRef n_lines = 0;

    for (OTF2_CallingContextRef id = 0; id < definitions->contexts.length; id++) {
        const WeftContextKey *context = definitions->contexts.entries[id]->bytes;
        const bool has_line = context->file != OTF2_UNDEFINED_STRING;

        if (has_line)
            OTF2_GlobalDefWriter_WriteSourceCodeLocation(writer->output, n_lines, context->file,
                                                         context->line);
        OTF2_GlobalDefWriter_WriteCallingContext(
            writer->output, id, context->function,
            has_line ? n_lines++ : OTF2_UNDEFINED_SOURCE_CODE_LOCATION, context->caller);
    }
    if (definitions->sample_period > 0)
        OTF2_GlobalDefWriter_WriteInterruptGenerator(
            writer->output, 0, get_string(writer, "Processor time of the thread"),
            OTF2_INTERRUPT_GENERATOR_MODE_TIME, OTF2_BASE_DECIMAL, NANOSECOND_EXPONENT,
            definitions->sample_period);
}

/* How often each owner has had a property of each name. */
typedef struct {
    WeftRegistry keys;
    uint32_t *counts;
    size_t n_counts;
} Repeats;

static OTF2_StringRef
name_property(Writer *writer, Repeats *repeats, uint32_t owner, OTF2_StringRef name)
{
    const uint32_t key[] = {owner, name};
    const uint32_t number = weft_registry_add(&repeats->keys, key, sizeof key);
    char text[MAX_NAME];

    if (number == repeats->n_counts) {
        *WEFT_APPEND(repeats->counts, repeats->n_counts) = 1;
        return name;
    }
    snprintf(text, sizeof text, "%s" WEFT_PROPERTY_REPEAT "%u",
             (const char *)writer->definitions->strings.entries[name]->bytes,
             ++repeats->counts[number]);
    return get_string(writer, text);
}

static void
write_properties(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;
    Repeats repeats = {0};

    for (size_t i = 0; i < definitions->n_properties; i++) {
        const WeftRankProperty *property = &definitions->properties[i];

        OTF2_GlobalDefWriter_WriteLocationGroupProperty(
            writer->output, property->rank,
            name_property(writer, &repeats, property->rank, property->name), OTF2_TYPE_STRING,
            (OTF2_AttributeValue){.stringRef = property->value});
    }
    for (size_t i = 0; i < definitions->n_host_facts; i++) {
        const WeftHostFact *fact = &definitions->host_facts[i];

        OTF2_GlobalDefWriter_WriteSystemTreeNodeProperty(
            writer->output, FIRST_HOST + fact->host,
            name_property(writer, &repeats, fact->host,
                          get_string(writer, weft_fact_get_name(fact->kind))),
            OTF2_TYPE_STRING, (OTF2_AttributeValue){.stringRef = fact->text});
    }
    weft_registry_clear(&repeats.keys);
    free(repeats.counts);
    for (WeftFactKind kind = 0; kind < WEFT_N_THREAD_FACTS; kind++) {
        for (size_t i = 0; i < definitions->n_locations; i++) {
            const WeftMergedLocation *location = &definitions->locations[i];

            if (location->facts[kind] != OTF2_UNDEFINED_STRING)
                OTF2_GlobalDefWriter_WriteLocationProperty(
                    writer->output, weft_output_get_location(location->rank, location->thread),
                    get_string(writer, weft_fact_get_name(kind)), OTF2_TYPE_STRING,
                    (OTF2_AttributeValue){.stringRef = location->facts[kind]});
        }
    }
}

static void
write_handles(Writer *writer)
{
    const WeftDefinitions *definitions = writer->definitions;
    const OTF2_StringRef mpi_io = get_string(writer, "MPI-IO");

    for (OTF2_RmaWinRef id = 0; id < definitions->windows.length; id++)
        OTF2_GlobalDefWriter_WriteRmaWin(
            writer->output, id, get_numbered_string(writer, "MPI window", id),
            ((const WeftHandleKey *)definitions->windows.entries[id]->bytes)->comm,
            OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
    if (definitions->files.length > 0)
        OTF2_GlobalDefWriter_WriteIoParadigm(writer->output, 0, mpi_io, mpi_io,
                                             OTF2_IO_PARADIGM_CLASS_PARALLEL,
                                             OTF2_IO_PARADIGM_FLAG_NONE, 0, NULL, NULL, NULL);
    for (OTF2_IoFileRef id = 0; id < definitions->files.length; id++)
        OTF2_GlobalDefWriter_WriteIoRegularFile(
            writer->output, id, *(const OTF2_StringRef *)definitions->files.entries[id]->bytes, 0);
    for (OTF2_IoHandleRef id = 0; id < definitions->open_files.length; id++) {
        const WeftHandleKey *handle = definitions->open_files.entries[id]->bytes;

        OTF2_GlobalDefWriter_WriteIoHandle(writer->output, id, writer->empty, handle->file, 0,
                                           OTF2_IO_HANDLE_FLAG_NONE, handle->comm,
                                           OTF2_UNDEFINED_IO_HANDLE);
    }
}

void
weft_definitions_write(WeftDefinitions *definitions, OTF2_GlobalDefWriter *output)
{
    Writer writer = {.definitions = definitions, .output = output};

    OTF2_GlobalDefWriter_WriteClockProperties(
        output, NANOSECONDS_PER_SECOND, definitions->first_time,
        definitions->last_time - definitions->first_time,
        definitions->first_time + (uint64_t)definitions->realtime_offset);
    writer.empty = get_string(&writer, "");
    OTF2_GlobalDefWriter_WriteParadigm(output, OTF2_PARADIGM_MPI, get_string(&writer, "MPI"),
                                       OTF2_PARADIGM_CLASS_PROCESS);
    if (definitions->has_codes)
        OTF2_GlobalDefWriter_WriteParadigm(output, OTF2_PARADIGM_OPENMP,
                                           get_string(&writer, "OpenMP"),
                                           OTF2_PARADIGM_CLASS_THREAD_FORK_JOIN);
    write_attributes(&writer);
    write_system(&writer);
    write_regions(&writer);
    write_groups(&writer);
    if (definitions->teams.length > 0)
        write_teams(&writer);
    write_counters(&writer);
    write_comms(&writer);
    write_contexts(&writer);
    write_handles(&writer);
    write_properties(&writer);
}

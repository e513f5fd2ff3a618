#include "config.h"

#include "journal/definitions.h"

#include "base/memory.h"
#include "journal/attributes.h"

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
    weft_registry_clear(&definitions->teams);
    weft_registry_clear(&definitions->counter_sets);
    weft_registry_clear(&definitions->omissions);
    weft_registry_clear(&definitions->contexts);
    free(definitions->host_facts);
    free(definitions->properties);
    free(definitions->comm_facts);
    free(definitions->host_of_rank);
    free(definitions->locations);
}

static const char *
get_text(const WeftDefinitions *definitions, OTF2_StringRef string)
{
    return definitions->strings.entries[string]->bytes;
}

static OTF2_RegionRef
add_region(WeftDefinitions *definitions, OTF2_StringRef name, WeftRole role)
{
    const WeftRegionKey key = {name, role};

    return weft_registry_add(&definitions->regions, &key, sizeof key);
}

static OTF2_CallingContextRef
add_site(WeftDefinitions *definitions, const WeftBundleEntry *entry, OTF2_StringRef module)
{
    const WeftAddressKey *key = entry->bytes;
    const WeftSiteName name = definitions->resolver->resolve(
        definitions->resolver, get_text(definitions, module), entry->note, key->address, false);
    WeftContextKey context = {
        add_region(definitions, weft_registry_add_text(&definitions->strings, name.function),
                   WEFT_ROLE_CALLER),
        OTF2_UNDEFINED_STRING, name.line, OTF2_UNDEFINED_CALLING_CONTEXT};

    if (name.file)
        context.file = weft_registry_add_text(&definitions->strings, name.file);
    return weft_registry_add(&definitions->contexts, &context, sizeof context);
}

static OTF2_CallingContextRef
add_frame(WeftDefinitions *definitions, OTF2_CallingContextRef caller, OTF2_RegionRef function)
{
    const WeftContextKey context = {function, OTF2_UNDEFINED_STRING, 0, caller};

    return weft_registry_add(&definitions->contexts, &context, sizeof context);
}

static char *
dup_joined(const char *first, const char *middle, const char *last)
{
    const size_t size = strlen(first) + strlen(middle) + strlen(last) + 1;
    char *text = weft_allocate(size, 1);

    snprintf(text, size, "%s%s%s", first, middle, last);
    return text;
}

/* As Score-P names it: "!$omp parallel @heat.c:12". */
static OTF2_RegionRef
add_code_region(WeftDefinitions *definitions, WeftConstruct construct, WeftSiteName site)
{
#define NAME(id, name, role) name,
    static const char *const names[] = {WEFT_CONSTRUCTS(NAME)};
#undef NAME
    const char *slash = site.file ? strrchr(site.file, '/') : NULL;
    char line[sizeof "4294967295"];

    snprintf(line, sizeof line, "%u", site.line);

    /* A call that the compiler shares among several places has line 0. */
    char *place = site.file && site.line > 0 ? dup_joined(slash ? slash + 1 : site.file, ":", line)
                                             : dup_joined(site.function, "", "");
    char *name = construct == WEFT_CONSTRUCT_FUNCTION
                     ? dup_joined(site.function, "", "")
                     : dup_joined(names[construct], *place ? " @" : "", place);
    const WeftRegionKey key = {
        weft_registry_add_text(&definitions->strings, name), WEFT_ROLE_CODE, construct,
        weft_registry_add_text(&definitions->strings, site.file ? site.file : ""), site.line};
    free(place);
    free(name);
    return weft_registry_add(&definitions->regions, &key, sizeof key);
}

static OTF2_RegionRef
add_sampled_region(WeftDefinitions *definitions, WeftSiteName site)
{
    const OTF2_StringRef name = weft_registry_add_text(
        &definitions->strings, *site.function ? site.function : "(unknown code)");
    const WeftRegionKey key = {
        name, WEFT_ROLE_SAMPLED, WEFT_CONSTRUCT_FUNCTION,
        weft_registry_add_text(&definitions->strings, site.file ? site.file : ""), site.line};

    return weft_registry_add(&definitions->regions, &key, sizeof key);
}

static OTF2_RegionRef
add_code(WeftDefinitions *definitions, const WeftBundleEntry *entry, OTF2_StringRef module)
{
    const WeftAddressKey *key = entry->bytes;
    const WeftConstruct construct = (uint32_t)key->flags & ~(uint32_t)WEFT_CODE_IS_ENTRY;
    const WeftSiteName site = key->address == 0
                                  ? (WeftSiteName){""}
                                  : definitions->resolver->resolve(
                                        definitions->resolver, get_text(definitions, module),
                                        entry->note, key->address, key->flags & WEFT_CODE_IS_ENTRY);

    if (key->flags & WEFT_CODE_IS_SAMPLED)
        return add_sampled_region(definitions, site);
    definitions->has_codes = true;
    return add_code_region(
        definitions, construct < WEFT_N_CONSTRUCTS ? construct : WEFT_CONSTRUCT_FUNCTION, site);
}

static OTF2_CommRef
add_comm_key(WeftDefinitions *definitions, const WeftCommKey *key, const char *name)
{
    uint32_t n_comms = definitions->comms.length;
    const OTF2_CommRef comm = weft_registry_add(&definitions->comms, key, sizeof *key);

    if (comm == n_comms)
        *WEFT_APPEND(definitions->comm_facts, n_comms) =
            (WeftCommFacts){weft_registry_add_text(&definitions->strings, name), UINT32_MAX};
    return comm;
}

static OTF2_CommRef
add_comm(WeftDefinitions *definitions, const WeftBundleEntry *entry, const uint32_t *references)
{
    const WeftRepeatedKey *repeated = entry->bytes;
    const WeftCommKey key = {
        references[0],
        {references[1] - WEFT_FIRST_GROUP, references[2] == OTF2_UNDEFINED_GROUP
                                               ? OTF2_UNDEFINED_GROUP
                                               : references[2] - WEFT_FIRST_GROUP},
        repeated->detail,
        repeated->repetition};

    return add_comm_key(definitions, &key,
                        entry->note == WEFT_COMM_WORLD  ? "MPI_COMM_WORLD"
                        : entry->note == WEFT_COMM_SELF ? "MPI_COMM_SELF"
                                                        : "");
}

/* OTF2 numbers teams among the communicators. */
static OTF2_CommRef
add_team(WeftDefinitions *definitions, const WeftBundleEntry *entry)
{
    const WeftCommKey key = {
        OTF2_UNDEFINED_COMM,
        {OTF2_UNDEFINED_GROUP, OTF2_UNDEFINED_GROUP},
        .team = weft_registry_add(&definitions->teams, entry->bytes, entry->size) + 1};

    return add_comm_key(definitions, &key, "");
}

/* Names are local in MPI. That of the lowest rank counts. */
static void
name_comm(WeftCommFacts *facts, OTF2_StringRef name)
{
    if (!facts->is_named)
        facts->name = name;
    facts->is_named = true;
}

static uint32_t
add_handle(WeftDefinitions *definitions, const WeftBundleEntry *entry, const uint32_t *references)
{
    const bool is_file = entry->kind == WEFT_ENTRY_OPEN_FILE;
    const WeftRepeatedKey *repeated = entry->bytes;
    const WeftHandleKey key = {
        references[0],
        is_file ? weft_registry_add(&definitions->files, &references[1], sizeof(OTF2_StringRef))
                : OTF2_UNDEFINED_IO_FILE,
        repeated->detail, repeated->repetition};

    return weft_registry_add(is_file ? &definitions->open_files : &definitions->windows, &key,
                             sizeof key);
}

static void
add_property(WeftDefinitions *definitions, uint32_t rank, const char *name, const char *value)
{
    WeftRankProperty property = {rank, weft_registry_add_text(&definitions->strings, name)};

    property.value = weft_registry_add_text(&definitions->strings, value);
    *WEFT_APPEND(definitions->properties, definitions->n_properties) = property;
}

static void
add_neighbours(WeftDefinitions *definitions, const WeftBundleEntry *entry, OTF2_CommRef comm)
{
    const size_t number_size = sizeof " -2147483648";
    const int32_t *words = entry->bytes;
    const size_t n_words = entry->size / sizeof *words;
    char *text = weft_allocate(n_words, number_size);
    int length = snprintf(text, number_size, "%u", comm);

    for (size_t i = 1; i < n_words; i++)
        length += snprintf(text + length, number_size, " %d", words[i]);
    add_property(definitions, entry->rank, WEFT_PROPERTY_NEIGHBOURS, text);
    free(text);
}

/* Once for a launch is enough. */
static void
add_omission(WeftDefinitions *definitions, const WeftBundleEntry *entry, OTF2_RegionRef code)
{
    const WeftRegionKey *region =
        code == OTF2_UNDEFINED_REGION ? NULL : definitions->regions.entries[code]->bytes;
    char *text = dup_joined(entry->bytes, region ? " " : "",
                            region ? get_text(definitions, region->name) : "");
    const uint32_t n_known = definitions->omissions.length;

    if (weft_registry_add_text(&definitions->omissions, text) == n_known)
        add_property(definitions, entry->rank, WEFT_PROPERTY_OMITTED, text);
    free(text);
}

static void
add_told_fact(WeftDefinitions *definitions, const WeftBundleEntry *entry,
              const uint32_t *references)
{
    const WeftFactKind kind = *(const WeftFactKind *)entry->bytes;

    if (weft_fact_get_scope(kind) == WEFT_FACT_OF_HOST)
        *WEFT_APPEND(definitions->host_facts, definitions->n_host_facts) =
            (WeftHostFact){references[1], kind, references[0]};
    else
        add_property(definitions, entry->rank, weft_fact_get_name(kind),
                     get_text(definitions, references[0]));
}

/* Those that have no id. */
static void
add_fact(WeftDefinitions *definitions, const WeftBundleEntry *entry, const uint32_t *references)
{
    switch (entry->kind) {
    case WEFT_ENTRY_COMM_NAME:
        name_comm(&definitions->comm_facts[references[0]], references[1]);
        break;
    case WEFT_ENTRY_GRID:
        definitions->comm_facts[references[0]].grid =
            weft_registry_add(&definitions->grids, entry->bytes, entry->size);
        break;
    case WEFT_ENTRY_NEIGHBOURS:
        add_neighbours(definitions, entry, references[0]);
        break;
    case WEFT_ENTRY_UNTRACED:
        add_property(definitions, entry->rank, WEFT_PROPERTY_UNTRACED,
                     get_text(definitions, references[0]));
        break;
    case WEFT_ENTRY_FACT:
        add_told_fact(definitions, entry, references);
        break;
    case WEFT_ENTRY_SAMPLER:
        definitions->sample_period = *(const WeftNanoseconds *)entry->bytes;
        break;
    case WEFT_ENTRY_OMISSION:
        add_omission(definitions, entry, references[0]);
        break;
    case WEFT_ENTRY_PROPERTY:
        add_property(definitions, entry->rank, get_text(definitions, references[0]),
                     get_text(definitions, references[1]));
        if (strcmp(get_text(definitions, references[0]), WEFT_PROPERTY_STOPPED) == 0)
            weft_registry_add_text(&definitions->omissions, WEFT_OMISSION_END);
        break;
    default:
        break;
    }
}

uint32_t
weft_definitions_add(WeftDefinitions *definitions, const WeftBundleEntry *entry,
                     const uint32_t references[WEFT_MAX_REFERENCES])
{
    switch (entry->kind) {
    case WEFT_ENTRY_TEXT:
        return weft_registry_add(&definitions->strings, entry->bytes, entry->size);
    case WEFT_ENTRY_REGION:
        return add_region(definitions, references[0], *(const WeftRole *)entry->bytes);
    case WEFT_ENTRY_SITE:
        return add_site(definitions, entry, references[0]);
    case WEFT_ENTRY_FRAME:
        return add_frame(definitions, references[0], references[1]);
    case WEFT_ENTRY_CODE:
        return add_code(definitions, entry, references[0]);
    case WEFT_ENTRY_GROUP:
        return WEFT_FIRST_GROUP +
               weft_registry_add(&definitions->groups, entry->bytes, entry->size);
    case WEFT_ENTRY_COMM:
        return add_comm(definitions, entry, references);
    case WEFT_ENTRY_WINDOW:
    case WEFT_ENTRY_OPEN_FILE:
        return add_handle(definitions, entry, references);
    case WEFT_ENTRY_COUNTER_SET:
        return weft_registry_add(&definitions->counter_sets, entry->bytes, entry->size);
    case WEFT_ENTRY_TEAM:
        return add_team(definitions, entry);
    case WEFT_ENTRY_HOST:
        return weft_registry_add(&definitions->hosts, &references[0], sizeof(OTF2_StringRef));
    default:
        add_fact(definitions, entry, references);
        return 0;
    }
}

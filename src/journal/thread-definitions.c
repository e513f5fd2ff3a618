/* Merges the definitions of functions, constructs, teams and counters. */
#include "config.h"

#include "journal/event-writer.h"
#include "journal/merged-process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
add_region(WeftDefinitions *definitions, WeftConstruct construct, WeftSiteName site)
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

static void
add_code(WeftMergedProcess *process, const WeftSiteRecord *record)
{
    WeftDefinitions *definitions = process->definitions;
    const char *module = weft_record_get_text(&record->head, sizeof *record);
    const uint64_t key[] = {weft_registry_add_text(&definitions->strings, module), record->address,
                            record->head.small};
    const WeftConstruct construct = record->head.small & ~(uint32_t)WEFT_CODE_IS_ENTRY;
    uint32_t n_known = definitions->codes.length;
    const uint32_t code = weft_registry_add(&definitions->codes, key, sizeof key);

    if (code == n_known) {
        const WeftSiteName site =
            record->address == 0
                ? (WeftSiteName){""}
                : definitions->resolver->resolve(definitions->resolver, module, record->stamp,
                                                 record->address,
                                                 record->head.small & WEFT_CODE_IS_ENTRY);

        *WEFT_APPEND(definitions->code_regions, n_known) = add_region(
            definitions, construct < WEFT_N_CONSTRUCTS ? construct : WEFT_CONSTRUCT_FUNCTION, site);
    }
    *WEFT_APPEND(process->codes, process->n_codes) = definitions->code_regions[code];
    weft_merged_process_map(process, OTF2_MAPPING_REGION, WEFT_LOCAL_CODE_REGION(process->n_codes),
                            definitions->code_regions[code]);
}

/* Once for a launch is enough. */
static void
add_omission(WeftMergedProcess *process, const WeftTextRecord *record)
{
    WeftDefinitions *definitions = process->definitions;
    const WeftRegionKey *region =
        record->id - 1 < process->n_codes
            ? definitions->regions.entries[process->codes[record->id - 1]]->bytes
            : NULL;
    char *text = dup_joined(weft_record_get_text(&record->head, offsetof(WeftTextRecord, text)),
                            region ? " " : "",
                            region ? definitions->strings.entries[region->name]->bytes : "");
    const uint32_t n_known = definitions->omissions.length;

    if (weft_registry_add_text(&definitions->omissions, text) == n_known)
        weft_merged_process_add_property(process, WEFT_PROPERTY_OMITTED, text);
    free(text);
}

void
weft_merged_process_add_of_threads(WeftMergedProcess *process, const WeftRecord *record)
{
    const WeftTextRecord *text = WEFT_RECORD_AS(WeftTextRecord, record);

    if (record->type == WEFT_RECORD_DEFINE_CODE)
        add_code(process, WEFT_RECORD_AS(WeftSiteRecord, record));
    else if (record->type == WEFT_RECORD_OMISSION)
        add_omission(process, text);
    else if (record->type == WEFT_RECORD_DEFINE_COUNTERS && text->id < 1U << WEFT_N_OWN_COUNTERS)
        weft_merged_process_map(
            process, OTF2_MAPPING_METRIC, text->id,
            weft_registry_add(&process->definitions->counter_sets, &text->id, sizeof text->id));
}

/* OTF2 numbers teams among the communicators. */
static OTF2_CommRef
add_team(WeftDefinitions *definitions, const uint64_t *members, uint32_t size)
{
    const WeftCommKey key = {
        OTF2_UNDEFINED_COMM,
        {OTF2_UNDEFINED_GROUP, OTF2_UNDEFINED_GROUP},
        .team = weft_registry_add(&definitions->teams, members, size * sizeof *members) + 1};
    uint32_t n_comms = definitions->comms.length;
    const OTF2_CommRef comm = weft_registry_add(&definitions->comms, &key, sizeof key);

    if (comm == n_comms)
        *WEFT_APPEND(definitions->comm_facts, n_comms) =
            (WeftCommFacts){weft_registry_add_text(&definitions->strings, ""), UINT32_MAX};
    return comm;
}

void
weft_merged_process_add_teams(WeftMergedProcess *process, WeftPartTeams teams)
{
    WeftDefinitions *definitions = process->definitions;

    for (const uint32_t *team = teams.words; team < teams.words + teams.n_words;
         team += 2 + team[1]) {
        uint64_t *members = weft_allocate(team[1], sizeof *members);

        for (uint32_t i = 0; i < team[1]; i++)
            members[i] = definitions->n_locations + team[2 + i];
        weft_merged_process_map(process, OTF2_MAPPING_COMM, WEFT_LOCAL_TEAM_COMM(team[0]),
                                add_team(definitions, members, team[1]));
        free(members);
    }
}

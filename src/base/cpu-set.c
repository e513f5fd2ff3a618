#include "config.h"

#include "base/cpu-set.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    N_WORDS = WEFT_MAX_CPUS / WEFT_CPUS_PER_WORD,
};

WeftCpuSet
weft_cpu_set_read(const char *list)
{
    WeftCpuSet set = {0};

    for (char *end; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
        const unsigned long first = strtoul(list, &end, 10);
        const unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

        for (unsigned long cpu = first; cpu <= last && cpu < WEFT_MAX_CPUS; cpu++)
            weft_cpu_set_add(&set, (unsigned)cpu);
    }
    return set;
}

void
weft_cpu_set_write(const WeftCpuSet *set, char list[WEFT_CPU_LIST_SIZE])
{
    size_t length = 0;

    *list = '\0';
    for (unsigned first = 0, last = 0; first < WEFT_MAX_CPUS; first = ++last) {
        if (!weft_cpu_set_has(set, first))
            continue;
        while (last + 1 < WEFT_MAX_CPUS && weft_cpu_set_has(set, last + 1))
            last++;
        length += (size_t)snprintf(list + length, WEFT_CPU_LIST_SIZE - length, "%s%u",
                                   length ? "," : "", first);
        if (last > first)
            length += (size_t)snprintf(list + length, WEFT_CPU_LIST_SIZE - length, "-%u", last);
    }
}

unsigned
weft_cpu_set_count(const WeftCpuSet *set)
{
    unsigned count = 0;

    for (unsigned i = 0; i < N_WORDS; i++)
        count += set->words[i] ? (unsigned)__builtin_popcountl(set->words[i]) : 0;
    return count;
}

void
weft_cpu_set_add_all(WeftCpuSet *set, const WeftCpuSet *other)
{
    for (unsigned i = 0; i < N_WORDS; i++)
        set->words[i] |= other->words[i];
}

bool
weft_cpu_set_meets(const WeftCpuSet *a, const WeftCpuSet *b)
{
    for (unsigned i = 0; i < N_WORDS; i++) {
        if (a->words[i] & b->words[i])
            return true;
    }
    return false;
}

bool
weft_cpu_set_contains(const WeftCpuSet *set, const WeftCpuSet *part)
{
    for (unsigned i = 0; i < N_WORDS; i++) {
        if (part->words[i] & ~set->words[i])
            return false;
    }
    return true;
}

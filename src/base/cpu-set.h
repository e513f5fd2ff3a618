/* Sets of processors or of NUMA nodes, and the lists in which Linux spells them: "0-3,8". */
#pragma once

#include <limits.h>
#include <stdbool.h>

enum {
    WEFT_MAX_CPUS = 4096,
    WEFT_CPUS_PER_WORD = sizeof(unsigned long) * CHAR_BIT,
    WEFT_CPU_LIST_SIZE = WEFT_MAX_CPUS * (sizeof "4095," - 1),
};

/* As the kernel has it. All zeros is empty. */
typedef struct {
    unsigned long words[WEFT_MAX_CPUS / WEFT_CPUS_PER_WORD];
} WeftCpuSet;

static inline bool
weft_cpu_set_has(const WeftCpuSet *set, unsigned cpu)
{
    return set->words[cpu / WEFT_CPUS_PER_WORD] >> cpu % WEFT_CPUS_PER_WORD & 1;
}

static inline void
weft_cpu_set_add(WeftCpuSet *set, unsigned cpu)
{
    set->words[cpu / WEFT_CPUS_PER_WORD] |= 1UL << cpu % WEFT_CPUS_PER_WORD;
}

/* As far as it makes sense. */
WeftCpuSet weft_cpu_set_read(const char *list);
void weft_cpu_set_write(const WeftCpuSet *set, char list[WEFT_CPU_LIST_SIZE]);

unsigned weft_cpu_set_count(const WeftCpuSet *set);
void weft_cpu_set_add_all(WeftCpuSet *set, const WeftCpuSet *other);
bool weft_cpu_set_meets(const WeftCpuSet *a, const WeftCpuSet *b);
bool weft_cpu_set_contains(const WeftCpuSet *set, const WeftCpuSet *part);

/* What a recording tells of where and how it ran. Each fact is a text, and in an archive a property
 * of that name. docs/formats.md has their spelling. */
#pragma once

typedef enum {
    WEFT_FACT_OF_LAUNCH, /* Each distinct one is a property of the lowest rank that has it. */
    WEFT_FACT_OF_HOST,
    WEFT_FACT_OF_THREAD, /* The latest counts. */
} WeftFactScope;

/* X(id, name, scope). The numbers are in journals, so the list only grows. */
#define WEFT_FACTS(X)                                                                              \
    X(CPUS, "weft::cpus", THREAD)                                                                  \
    X(NUMA, "weft::numa", THREAD)                                                                  \
    X(HOST_CPUS, "weft::host_cpus", HOST)                                                          \
    X(HOST_CORES, "weft::host_cores", HOST)                                                        \
    X(COMMAND, "weft::command", LAUNCH)                                                            \
    X(PROGRAM, "weft::program", LAUNCH)                                                            \
    X(MPI, "weft::mpi", LAUNCH)                                                                    \
    X(JOB, "weft::job", LAUNCH)                                                                    \
    X(VARIABLE, "weft::variable", LAUNCH)

#define WEFT_DECLARE_FACT(id, name, scope) WEFT_FACT_##id,

typedef enum {
    WEFT_FACTS(WEFT_DECLARE_FACT) WEFT_N_FACT_KINDS,
    WEFT_N_THREAD_FACTS = WEFT_FACT_NUMA + 1, /* They come first. */
} WeftFactKind;

static inline const char *
weft_fact_get_name(WeftFactKind kind)
{
#define WEFT_NAME_FACT(id, name, scope) name,
    static const char *const names[] = {WEFT_FACTS(WEFT_NAME_FACT)};
#undef WEFT_NAME_FACT

    return names[kind];
}

static inline WeftFactScope
weft_fact_get_scope(WeftFactKind kind)
{
#define WEFT_SCOPE_FACT(id, name, scope) WEFT_FACT_OF_##scope,
    static const WeftFactScope scopes[] = {WEFT_FACTS(WEFT_SCOPE_FACT)};
#undef WEFT_SCOPE_FACT

    return scopes[kind];
}

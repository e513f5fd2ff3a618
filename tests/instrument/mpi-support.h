/* Builds and records the programs in programs/ with each MPI that was found. */
#pragma once

#include "support/support.h"

#define WEFT_TEST_PROGRAMS WEFT_SOURCE_FOLDER "/tests/instrument/programs"

typedef struct {
    const char *name;
    const char *compiler; /* Empty if this MPI was not found. */
    const char *launcher;
    guint many_ranks; /* MPICH spins when it has more ranks than cores. */
} WeftTestMpi;

/* WEFT_TEST_OPENMPI and WEFT_TEST_MPICH may name the prefixes of others than were configured. */
extern WeftTestMpi weft_test_openmpi;
extern WeftTestMpi weft_test_mpich;

typedef void (*WeftMpiTest)(const WeftTestMpi *mpi);

void weft_test_init_mpi(int *argc, char ***argv);

/* The test runs in a new folder, and is skipped without that MPI. */
void weft_test_add_for_mpi(const char *path, const WeftTestMpi *mpi, WeftMpiTest test);
void weft_test_add_for_each_mpi(const char *path, WeftMpiTest test);

/* Compiles programs/NAME.c to ./NAME. */
void weft_test_compile(const WeftTestMpi *mpi, const char *name, const char *flags);

/* Skips the test, and returns FALSE, unless the line of shell succeeds. */
gboolean weft_test_require(const char *line);

/* The same for what needs the system's own Open MPI, as its packaged programs do. */
gboolean weft_test_require_packaged(const char *line);

/* Loads a recorded trace, which otf2-print must accept without a word. */
WeftModel *weft_test_load_recorded(const char *folder);

/* Compiles NAME, records "./NAME ARGUMENTS" into ./trace, and loads that. */
WeftModel *weft_test_record(const WeftTestMpi *mpi, guint n_ranks, const char *name,
                            const char *arguments);

/* Runs @command on @n_ranks under the bare recorder, which leaves its journals in a new @folder
 * however it ends. @packing is as in WEFT_PACK. Returns the launcher's status. */
int weft_test_record_unfinished(const WeftTestMpi *mpi, guint n_ranks, const char *packing,
                                const char *folder, const char *command);

/* The model must hold exactly what the ledgers in the current folder say. */
void weft_test_assert_ledgers(const WeftModel *model);

guint64 weft_test_count_calls(const WeftModel *model, const char *region);

/* Some lines and columns of a table of ./trace, as awk prints them. */
char *weft_test_dup_rows(const char *table, const char *awk);
void weft_test_assert_rows(const char *table, const char *awk, const char *expected);

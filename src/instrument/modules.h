/* The program and the libraries that are loaded into this process. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char path[PATH_MAX];
    uintptr_t bias;  /* What was added to its addresses when it was loaded. */
    bool is_mpi;     /* It is part of MPI, a binding of it, or the recorder. */
    uintptr_t start; /* Of the segment that was asked about. */
    uintptr_t size;
} WeftModule;

bool weft_modules_find(uintptr_t address, WeftModule *module);

/* Notes the functions of MPI 4 that the program is linked against. They cannot be wrapped: a
 * program that looks for one at run time would find the wrapper where its MPI has none. */
void weft_modules_note_newer_mpi(void);

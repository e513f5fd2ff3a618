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

bool weft_modules_is_recorder(const char *path);
bool weft_modules_is_mpi(const char *path);

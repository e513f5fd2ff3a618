/* Sends a program's calls of a function to the recorder without exporting its name.
 *
 * An exported name would be found by a program that asks whether its MPI has that function, also
 * where the MPI has none; and it would be in the way in every run. So the address that the dynamic
 * linker has given each library for the function is replaced, and only where there is one. */
#pragma once

#include "instrument/adapter.h"

#include <stdatomic.h>

typedef struct {
    WeftFunction entry;          /* NULL if it is only to be noted as missed. */
    _Atomic(WeftFunction) *next; /* It gets the function that was meant; NULL to leave it alone. */
} WeftDiversion;

typedef struct {
    /* For each name that is imported. It must not call the dynamic linker. */
    WeftDiversion (*choose)(const char *name);
    /* May be NULL. For a name whose calls from the program, or some of them, do not come this way.
     */
    void (*note_missed)(const char *name);
    atomic_ullong n_loaded; /* The libraries that it has seen. */
} WeftDiverter;

/* In all libraries, unless none has been loaded since it last did. */
void weft_imports_divert(WeftDiverter *diverter);

/* The constructs and functions that the process has run, by their addresses. Looking one up takes
 * no lock. */
#pragma once

#include "instrument/recorder.h"

typedef struct {
    atomic_uintptr_t key;
    WeftLocalCode id;     /* 0 for a function that is left out. */
    atomic_bool is_muted; /* The rest is a function's. Threads may lose each other's updates. */
    atomic_uint n_calls;
    atomic_uint time; /* in nanoseconds */
} WeftCode;

/* For an address that starts a function, where others are return addresses. */
static inline uintptr_t
weft_code_of_entry(uintptr_t address)
{
    return address | (uintptr_t)1 << (8 * sizeof address - 1);
}

/* It defines one that is new. The calling thread has entered the recorder. */
WeftCode *weft_codes_find(WeftThread *thread, WeftConstruct construct, uintptr_t address);

/* Keeps the definitions of a recording that has only totals from growing with the run, as they
 * would in a program that makes a communicator or names a phase in each step.
 *
 * One that recurs is written only so often, and then stands for all later ones. The members of a
 * communicator each count alike, so they still agree on it without talking. */
#pragma once

#include "journal/thread-format.h"

typedef struct {
    bool is_written;
    uint32_t id;          /* What it counts as, if it is not. */
    const char *omission; /* To be noted now, or NULL. */
    bool has_failed;      /* Memory has run out. */
} WeftRation;

/* For a definition that would get @id. One thread at a time may call it. */
WeftRation weft_rations_take(const WeftRecord *record, size_t size, const void *array,
                             size_t array_size, uint32_t id);

/* What is open on a thread around its calls: phases, functions, teams, constructs and tasks. It
 * writes their events, which nest rightly whatever the journal has. */
#pragma once

#include "journal/event-writer.h"

/* Set the first three fields, and leave the rest zero. */
typedef struct {
    WeftEventWriter *writer;
    const WeftTeams *teams;
    uint32_t thread;
    struct WeftOpenItem *items;
    size_t n_items;
    size_t items_capacity;
    struct WeftHeldLock *locks;
    size_t n_locks;
    size_t locks_capacity;
    WeftNanoseconds join; /* Of the team that it is a worker in, if that joins; else 0. */
    size_t n_outside;     /* The items that are outside that team. */
} WeftNesting;

void weft_nesting_clear(WeftNesting *nesting);

/* What is open, without the identities of teams, tasks and locks. */
void weft_nesting_save(const WeftNesting *nesting, WeftBytes *bytes);
void weft_nesting_restore(WeftNesting *nesting, WeftByteReader *bytes);

/* For a record of a phase or a thread, or a dependence, at the writer's time. */
void weft_nesting_write(WeftNesting *nesting, const WeftRecord *record);

/* Whether a worker's team has joined before that record. NULL is the end. */
bool weft_nesting_has_joined(const WeftNesting *nesting, const WeftRecord *next);

/* The items outside the team that it is a worker in; all, if there is none. */
size_t weft_nesting_count_outside_team(const WeftNesting *nesting);

/* Ends all but the outermost @n_kept items. */
void weft_nesting_end(WeftNesting *nesting, size_t n_kept);

void weft_event_writer_write_counters(WeftEventWriter *writer, const WeftRecord *record);

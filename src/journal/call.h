/* An MPI call in a journal, read to its end before any of it is written: what it posted counts only
 * if it did not fail, and needs attributes only where its outcome does not tell the same. */
#pragma once

#include "journal/reader.h"

typedef struct {
    const WeftRecord *record;
    WeftRequestId request; /* that was made of it, or 0 */
} WeftCallItem;

/* All zeros to begin with. It keeps its memory from one call to the next. */
typedef struct {
    const WeftTimeRecord *enter;
    const WeftTimeRecord *leave; /* NULL if it never returned. */
    WeftNanoseconds start;       /* These differ from the records' in a repeat. */
    WeftNanoseconds end;
    WeftCallItem *items;
    size_t n_items;
    size_t capacity;
    const WeftPostRecord *receive;      /* What a blocking receive or a probe asked for, */
    const WeftReceivedRecord *received; /* and what it got. */
    const WeftPollsRecord *polls;
    const WeftRecord *counted[2]; /* The counters at its start and its end, or NULL. */
    WeftStream inner;             /* From its first inner call on. */
    size_t n_inner;
    size_t n_awaited;
    size_t n_ended;
    bool is_repeat;
    bool has_stall;
    bool has_failed;
    bool is_in_pause; /* It stayed in the journal, but must count with those that did not. */
    bool is_hidden;   /* It stayed only for what it ended or made. */
} WeftJournalCall;

/* Returns the record that follows the call. */
const WeftRecord *weft_journal_call_read(WeftJournalCall *call, const WeftRecord *enter,
                                         WeftStream *stream);

/* Reads the first call from @record on, and moves that past it. False if there is none. */
bool weft_journal_call_read_next(WeftJournalCall *call, const WeftRecord **record,
                                 WeftStream *stream);

/* For a REPEAT that @stream has just given. @call may hold its original already. False if the
 * journal is damaged. */
bool weft_journal_call_repeat(WeftJournalCall *call, const WeftRecord *repeat,
                              const WeftStream *stream);

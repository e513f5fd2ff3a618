/* Keeps the journal's mappings on the node, and drains them: every few seconds, when much has come
 * together, and when the process ends in any way that lets it. */
#pragma once

#include "instrument/adapter.h"
#include "journal/writer.h"

/* Creates the journal, with a spool if its folder is on a network or --scratch asks for one. If
 * that fails, it has given up. */
bool weft_scratch_open_journal(WeftJournalWriter *journal, const WeftJournalHeader *header);

/* Once the journal takes definitions. */
void weft_scratch_start(WeftJournalWriter *journal);

/* These do nothing without a spool, or in a child. A handler of a signal may call them. */
WEFT_EXPORT void weft_scratch_drain(void);
void weft_scratch_finish(void);

/* In a child that was forked. */
void weft_scratch_disown(void);

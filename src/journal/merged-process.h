/* One process's share in the archive of its launch. It describes itself, gets the root's answer to
 * each of its entries, writes its own files, and reports them. It never learns of another. */
#pragma once

#include "journal/description.h"

/* All zeros is cleared. */
typedef struct {
    uint32_t rank;
    uint64_t start; /* since 1970 */
    WeftDescription description;
    WeftPartSummary *summary;
    uint32_t *streams; /* of each thread */
} WeftMergedProcess;

/* Adds its definitions to the empty @bundle. It is to be cleared also after a failure. */
bool weft_merged_process_open(WeftMergedProcess *process, const char *journal_path,
                              const char *part, WeftBundle *bundle, WeftFailure *failure);
void weft_merged_process_clear(WeftMergedProcess *process);

/* Writes its local definitions into the archive in @folder, and moves its events there from its
 * part. The journal stays as it is. */
bool weft_merged_process_write(const WeftMergedProcess *process, const WeftByteReader *answers,
                               const char *part, const char *folder, WeftFailure *failure);
void weft_merged_process_report(const WeftMergedProcess *process, const WeftByteReader *answers,
                                WeftBundle *report);

/* Of an answer that is one number. */
uint32_t weft_answers_get_id(const WeftByteReader *answers, WeftEntryId entry);

/* All patterns of a run. docs/patterns.md says how each is recognised. */
#pragma once

#include "analysis/diagnosis/waits.h"
#include "analysis/patterns/pattern.h"

typedef struct {
    GPtrArray
        *list; /* Those of messages, then those of files; each with the largest share first. */
    GPtrArray *doubts; /* Sentences on declarations that were passed over. */
    WeftStore *store;
} WeftPatterns;

WeftPatterns weft_patterns_new(void);

/* They refer to @files. */
WeftPatterns weft_patterns_find(const WeftTurns *turns, const WeftWaits *waits,
                                const WeftFileMap *files, WeftProgress *progress);
void weft_patterns_clear(WeftPatterns *patterns);

static inline const WeftPattern *
weft_patterns_get(const WeftPatterns *patterns, guint position)
{
    return patterns->list->pdata[position];
}

/* The part of a grid or mesh that @wait of the part @own is for, by its border; or NULL. */
WeftBorder *weft_pattern_find_awaited(const WeftPattern *pattern, const WeftModel *model,
                                      guint32 own, const WeftWait *wait);

/* Those over which a part receives. */
WeftRowRange weft_pattern_find_borders(const WeftPattern *pattern, guint32 part);

/* The names of ranks, places and shares within sentences. */
#pragma once

#include "analysis/diagnosis/ledger.h"

/* "rank 3", "ranks 0–2, 5", "ranks 1, 5, …, 61", "all ranks but 7"; or "40 ranks" if all those
 * would be long. It sorts the array of ranks, which has each once. */
char *weft_phrases_dup_ranks(const WeftModel *model, GArray *ranks);

/* The same, and in a large run where they are: "ranks 128–255 (all of node n1)". */
char *weft_phrases_dup_group(const WeftModel *model, GArray *ranks);

/* The processes of a sorted ledger that have most of it. */
GArray *weft_phrases_list_leaders(const WeftLedger *ledger);

/* "MPI_Recv at halo.c:88" */
char *weft_phrases_dup_place(const WeftModel *model, WeftInstance instance);
char *weft_phrases_dup_path(const WeftModel *model, const WeftPath *path);
/* Its name without the types of its parameters. */
char *weft_phrases_dup_function(const WeftModel *model, WeftRegionId region);
char *weft_phrases_dup_rank_of(const WeftModel *model, WeftInstance instance);

/* "38%" */
char *weft_phrases_dup_share(double share);
char *weft_phrases_dup_ticks(const WeftModel *model, double ticks);

/* Appends a sentence, which gets a capital letter. */
void weft_phrases_append(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Without its folders. */
const char *weft_phrases_shorten_path(const char *path);

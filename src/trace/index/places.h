/* Where the index of a trace lies: in the folder that the user names, beside the trace, or in the
 * user's cache. */
#pragma once

#include "trace/archive.h"

#define WEFT_INDEX_SUFFIX ".weftindex"

/* Where one may be, the most preferred first. @chosen is the user's folder, or NULL. */
GPtrArray *weft_index_places_list(const WeftArchive *archive, const char *chosen);

/* Where a new one should go: where one is already, if that can be replaced. */
char *weft_index_places_dup_best(const WeftArchive *archive, const char *chosen);

/* Leaves a link in the cache to an index that would not be found otherwise, if it can. */
void weft_index_places_remember(const WeftArchive *archive, const char *index);
void weft_index_places_forget(const WeftArchive *archive);

/* Lets bulk memory spill beside @index, or else into the cache. */
void weft_index_places_spill_near(const char *index);

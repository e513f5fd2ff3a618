/* The files of an index that hold the locations' arrays.
 *
 * An array that is put in is written out, and its owner then points into a mapping of the file; so
 * a model moves to disk piece by piece while it is built, and stays usable all along. Each thread
 * of each rank writes a file of its own, since file systems lock a file for each write. */
#pragma once

#include "trace/index/sealed-file.h"
#include "trace/model-arrays.h"

typedef struct WeftVault WeftVault;

/* Where an array lies: the number of a file and an offset in it. Never 0. */
typedef guint64 WeftAddress;

/* Its own files get the numbers from @first, in steps of @stride. */
WeftVault *weft_vault_new(const char *folder, WeftIndexId id, guint32 first, guint32 stride);
void weft_vault_free(WeftVault *vault);

/* Makes it work out the checksum of each file that it opens. */
void weft_vault_check_all(WeftVault *vault);

/* From a call with TRUE to one with FALSE, the system reads only the pages that are touched. */
void weft_vault_expect_jumps(WeftVault *vault, gboolean begins);

/* Puts in all arrays of those locations that are not in yet. Any thread may call it. Returns FALSE
 * after any failure to write; the arrays then stay where they are. */
gboolean weft_vault_keep(WeftVault *vault, WeftLocation *const *locations, gsize count);

/* Ends the writing. Returns 0, or the errno of the first failure. */
int weft_vault_seal(WeftVault *vault);
int weft_vault_get_failure(const WeftVault *vault);

/* These two are for one thread. The first gives 0 for what is not in. The second opens files as
 * they are needed, and gives NULL if one is damaged or too short. */
WeftAddress weft_vault_find_address(WeftVault *vault, gconstpointer bytes);
gconstpointer weft_vault_find_bytes(WeftVault *vault, WeftAddress address, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftVault, weft_vault_free)

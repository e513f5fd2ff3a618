/* The one allocator of a model's bulk data.
 *
 * It hands out zeroed memory from large pieces of bulk memory and frees it all at once. Nothing is
 * freed or moved before, so finished columns are shared between threads without locks. */
#pragma once

#include <glib.h>

typedef struct WeftStore WeftStore;

WeftStore *weft_store_new(void);
void weft_store_free(WeftStore *store);

/* Any thread may call these. */
gpointer weft_store_allocate(WeftStore *store, gsize size);
gpointer weft_store_copy(WeftStore *store, gconstpointer bytes, gsize size);

/* These two are for a store that only one thread uses. The second makes all that @other has handed
 * out last as long as @store. */
gsize weft_store_get_size(const WeftStore *store);
void weft_store_adopt(WeftStore *store, WeftStore *other);

#define weft_store_new_rows(store, Type, count)                                                    \
    ((Type *)weft_store_allocate((store), sizeof(Type) * (count)))
#define weft_store_copy_array(store, Type, array)                                                  \
    ((Type *)weft_store_copy((store), (array)->data, sizeof(Type) * (array)->len))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStore, weft_store_free)

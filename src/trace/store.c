#include "config.h"

#include "trace/store.h"

#include "trace/bulk.h"

#include <pthread.h>

enum {
    ALIGNMENT = 8,
    /* A small trace fits in the first slab, and never pays for a huge page. */
    FIRST_SLAB_BYTES = 1 << 20,
    SLAB_BYTES = 32 << 20,
    /* Anything larger has a slab of its own, so that little room is passed over. */
    LARGE_BYTES = SLAB_BYTES / 2,
};

struct WeftStore {
    pthread_mutex_t lock;
    GArray *slabs; /* of WeftBulk */
    guint8 *next;
    gsize room;
    gsize size;
};

WeftStore *
weft_store_new(void)
{
    WeftStore *store = g_new0(WeftStore, 1);

    pthread_mutex_init(&store->lock, NULL);
    store->slabs = g_array_new(FALSE, FALSE, sizeof(WeftBulk));
    return store;
}

void
weft_store_free(WeftStore *store)
{
    for (guint i = 0; i < store->slabs->len; i++)
        weft_bulk_clear(&g_array_index(store->slabs, WeftBulk, i));
    g_array_unref(store->slabs);
    pthread_mutex_destroy(&store->lock);
    g_free(store);
}

static guint8 *
add_slab(WeftStore *store, gsize size)
{
    const WeftBulk slab = weft_bulk_new(size);

    g_array_append_val(store->slabs, slab);
    return slab.bytes;
}

gpointer
weft_store_allocate(WeftStore *store, gsize size)
{
    guint8 *bytes;

    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    pthread_mutex_lock(&store->lock);
    store->size += size;
    if (size > store->room && size > LARGE_BYTES) {
        bytes = add_slab(store, size);
    } else {
        if (size > store->room || !store->next) {
            store->room = store->next || size > FIRST_SLAB_BYTES ? SLAB_BYTES : FIRST_SLAB_BYTES;
            store->next = add_slab(store, store->room);
        }
        bytes = store->next;
        store->next += size;
        store->room -= size;
    }
    pthread_mutex_unlock(&store->lock);
    return bytes;
}

gpointer
weft_store_copy(WeftStore *store, gconstpointer bytes, gsize size)
{
    gpointer copy = weft_store_allocate(store, size);

    return size ? memcpy(copy, bytes, size) : copy;
}

gsize
weft_store_get_size(const WeftStore *store)
{
    return store->size;
}

void
weft_store_adopt(WeftStore *store, WeftStore *other)
{
    pthread_mutex_lock(&store->lock);
    g_array_append_vals(store->slabs, other->slabs->data, other->slabs->len);
    pthread_mutex_unlock(&store->lock);
    g_array_set_size(other->slabs, 0);
    other->room = 0;
}

#include "config.h"

#include "trace/store.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 8,
    /* A small trace fits in the first slab, and never pays for a huge page. */
    FIRST_SLAB_BYTES = 1 << 20,
    SLAB_BYTES = 32 << 20,
};

typedef struct {
    guint8 *bytes;
    gsize size;
} Slab;

struct WeftStore {
    pthread_mutex_t lock;
    GArray *slabs;
    guint8 *next;
    gsize room;
};

WeftStore *
weft_store_new(void)
{
    WeftStore *store = g_new0(WeftStore, 1);

    pthread_mutex_init(&store->lock, NULL);
    store->slabs = g_array_new(FALSE, FALSE, sizeof(Slab));
    return store;
}

void
weft_store_free(WeftStore *store)
{
    for (guint i = 0; i < store->slabs->len; i++) {
        const Slab *slab = &g_array_index(store->slabs, Slab, i);

        munmap(slab->bytes, slab->size);
    }
    g_array_unref(store->slabs);
    pthread_mutex_destroy(&store->lock);
    g_free(store);
}

static void
add_slab(WeftStore *store, gsize at_least)
{
    Slab slab = {.size = MAX(at_least, store->slabs->len ? SLAB_BYTES : FIRST_SLAB_BYTES)};

    slab.bytes = mmap(NULL, slab.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab.bytes == MAP_FAILED)
        g_error("cannot allocate %" G_GSIZE_FORMAT " bytes: %s", slab.size, g_strerror(errno));
#ifdef MADV_HUGEPAGE
    /* Faulting in small pages would take a large share of the time to load. */
    if (slab.size >= SLAB_BYTES)
        madvise(slab.bytes, slab.size, MADV_HUGEPAGE);
#endif
    g_array_append_val(store->slabs, slab);
    store->next = slab.bytes;
    store->room = slab.size;
}

gpointer
weft_store_allocate(WeftStore *store, gsize size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    pthread_mutex_lock(&store->lock);
    if (size > store->room || !store->next)
        add_slab(store, size);
    guint8 *bytes = store->next;
    store->next += size;
    store->room -= size;
    pthread_mutex_unlock(&store->lock);
    return bytes;
}

gpointer
weft_store_copy(WeftStore *store, gconstpointer bytes, gsize size)
{
    gpointer copy = weft_store_allocate(store, size);

    return size ? memcpy(copy, bytes, size) : copy;
}

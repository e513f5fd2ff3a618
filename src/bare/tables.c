/* Queues and hash tables, as chains of links. */
#include "config.h"

#include "bare/glib.h"

enum {
    FIRST_BUCKETS = 31,
};

struct WeftBareLink {
    WeftBareLink *next;
    gpointer key;
    gpointer value;
};

struct GHashTable {
    GHashFunc hash;
    GEqualFunc equal;
    GDestroyNotify free_key;
    GDestroyNotify free_value;
    WeftBareLink **buckets;
    gsize n_buckets;
    gsize length;
};

void
g_queue_push_tail(GQueue *queue, gpointer item)
{
    WeftBareLink *link = g_new0(WeftBareLink, 1);

    link->value = item;
    *(queue->length++ > 0 ? &queue->tail->next : &queue->head) = link;
    queue->tail = link;
}

gpointer
g_queue_pop_head(GQueue *queue)
{
    g_autofree WeftBareLink *link = queue->head;

    if (!link)
        return NULL;
    queue->head = link->next;
    queue->length--;
    return link->value;
}

GHashTable *
g_hash_table_new_full(GHashFunc hash, GEqualFunc equal, GDestroyNotify free_key,
                      GDestroyNotify free_value)
{
    GHashTable *table = g_new(GHashTable, 1);

    *table = (GHashTable){
        hash, equal, free_key, free_value, g_new0(WeftBareLink *, FIRST_BUCKETS), FIRST_BUCKETS};
    return table;
}

/* What points to its link, or the end of its chain. */
static WeftBareLink **
find(const GHashTable *table, gconstpointer key)
{
    WeftBareLink **at =
        &table->buckets[(table->hash ? table->hash(key) : (uintptr_t)key) % table->n_buckets];

    while (*at && !(table->equal ? table->equal((*at)->key, key) : (*at)->key == key))
        at = &(*at)->next;
    return at;
}

static void
drop(GHashTable *table, WeftBareLink **at)
{
    g_autofree WeftBareLink *link = *at;

    *at = link->next;
    table->length--;
    if (table->free_key)
        table->free_key(link->key);
    if (table->free_value)
        table->free_value(link->value);
}

static void
grow(GHashTable *table)
{
    g_autofree WeftBareLink **old = table->buckets;
    const gsize n_old = table->n_buckets;

    table->n_buckets = 2 * n_old + 1;
    table->buckets = g_new0(WeftBareLink *, table->n_buckets);
    for (gsize i = 0; i < n_old; i++) {
        for (WeftBareLink *link; (link = old[i]);) {
            old[i] = g_steal_pointer(&link->next);
            *find(table, link->key) = link;
        }
    }
}

void
g_hash_table_insert(GHashTable *table, gpointer key, gpointer value)
{
    WeftBareLink *link = g_new(WeftBareLink, 1);

    *link = (WeftBareLink){NULL, key, value};
    g_hash_table_remove(table, key);
    if (++table->length > table->n_buckets)
        grow(table);
    *find(table, key) = link;
}

gpointer
g_hash_table_lookup(GHashTable *table, gconstpointer key)
{
    const WeftBareLink *link = *find(table, key);

    return link ? link->value : NULL;
}

void
g_hash_table_remove(GHashTable *table, gconstpointer key)
{
    WeftBareLink **at = find(table, key);

    if (*at)
        drop(table, at);
}

void
g_hash_table_unref(GHashTable *table)
{
    for (gsize i = 0; i < table->n_buckets; i++) {
        while (table->buckets[i])
            drop(table, &table->buckets[i]);
    }
    free(table->buckets);
    free(table);
}

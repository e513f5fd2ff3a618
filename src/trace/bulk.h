/* Memory for whatever grows with the number of events.
 *
 * It is ordinary memory until a folder is named to spill into. From then on the process keeps at
 * most a fixed amount of it on the heap; the rest is mapped from nameless files, which the kernel
 * may write out and drop. That bounds the heap of any analysis without a second algorithm. */
#pragma once

#include <glib.h>
#include <string.h>

/* All zeros is an empty one. */
typedef struct {
    guint8 *bytes;
    gsize size;
    gboolean is_spilled;
} WeftBulk;

/* For the whole process, since it has one heap. */
void weft_bulk_spill_into(const char *folder);

/* Zeros. */
WeftBulk weft_bulk_new(gsize size);

/* It may move. What is added has no defined content. */
void weft_bulk_grow(WeftBulk *bulk, gsize size);
void weft_bulk_clear(WeftBulk *bulk);

#define weft_bulk_get_rows(bulk, Type) ((Type *)(gpointer)(bulk)->bytes)

/* Rows in bulk memory that are added one by one. All zeros is an empty one. */
typedef struct {
    WeftBulk bulk;
    gsize size; /* in use, in bytes */
} WeftPile;

/* Returns where the added bytes are. */
static inline gpointer
weft_pile_extend(WeftPile *pile, gsize size)
{
    if (G_UNLIKELY(size >= pile->bulk.size - pile->size))
        weft_bulk_grow(&pile->bulk, MAX(2 * pile->size, pile->size + size + 1));
    pile->size += size;
    return pile->bulk.bytes + pile->size - size;
}

static inline void
weft_pile_append(WeftPile *pile, gconstpointer bytes, gsize size)
{
    if (size > 0)
        memcpy(weft_pile_extend(pile, size), bytes, size);
}

static inline void
weft_pile_clear(WeftPile *pile)
{
    weft_bulk_clear(&pile->bulk);
    pile->size = 0;
}

#define weft_pile_add(pile, Type) ((Type *)weft_pile_extend((pile), sizeof(Type)))
#define weft_pile_count(pile, Type) ((pile)->size / sizeof(Type))
#define weft_pile_get_rows(pile, Type) weft_bulk_get_rows(&(pile)->bulk, Type)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftBulk, weft_bulk_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPile, weft_pile_clear)

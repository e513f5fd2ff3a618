#include "config.h"

#include "trace/collection/mailbox.h"

#include "base/hash.h"

#include <pthread.h>

/* It exists while it has letters, or its receiver waits. */
typedef struct {
    WeftTreeAddress ends[2];
    GQueue letters;
    pthread_cond_t has_letter;
} Slot;

typedef struct {
    WeftTransport transport;
    pthread_mutex_t lock;
    GHashTable *slots;
} Mailbox;

static guint
hash_ends(gconstpointer ends)
{
    return (guint)weft_hash_bytes(WEFT_HASH_START, ends, 2 * sizeof(WeftTreeAddress));
}

static gboolean
have_same_ends(gconstpointer left, gconstpointer right)
{
    return memcmp(left, right, 2 * sizeof(WeftTreeAddress)) == 0;
}

static void
free_slot(gpointer data)
{
    Slot *slot = data;

    while (slot->letters.length > 0)
        g_bytes_unref(g_queue_pop_head(&slot->letters));
    pthread_cond_destroy(&slot->has_letter);
    g_free(slot);
}

static Slot *
get_slot(Mailbox *mailbox, WeftTreeAddress from, WeftTreeAddress to)
{
    Slot *slot = g_hash_table_lookup(mailbox->slots, (WeftTreeAddress[]){from, to});

    if (!slot) {
        slot = g_new(Slot, 1);
        *slot = (Slot){{from, to}, G_QUEUE_INIT, PTHREAD_COND_INITIALIZER};
        g_hash_table_add(mailbox->slots, slot);
    }
    return slot;
}

static gboolean
send_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to, GBytes *letter,
            GError **error)
{
    Mailbox *mailbox = (Mailbox *)transport;

    pthread_mutex_lock(&mailbox->lock);

    Slot *slot = get_slot(mailbox, from, to);
    g_queue_push_tail(&slot->letters, letter);
    pthread_cond_signal(&slot->has_letter);
    pthread_mutex_unlock(&mailbox->lock);
    return TRUE;
}

static GBytes *
receive_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to, GError **error)
{
    Mailbox *mailbox = (Mailbox *)transport;

    pthread_mutex_lock(&mailbox->lock);

    Slot *slot = get_slot(mailbox, from, to);
    while (slot->letters.length == 0)
        pthread_cond_wait(&slot->has_letter, &mailbox->lock);

    GBytes *letter = g_queue_pop_head(&slot->letters);
    if (slot->letters.length == 0)
        g_hash_table_remove(mailbox->slots, slot);
    pthread_mutex_unlock(&mailbox->lock);
    return letter;
}

gboolean
weft_mailbox_has_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to)
{
    Mailbox *mailbox = (Mailbox *)transport;

    pthread_mutex_lock(&mailbox->lock);

    const Slot *slot = g_hash_table_lookup(mailbox->slots, (WeftTreeAddress[]){from, to});
    const gboolean has_letter = slot && slot->letters.length > 0;
    pthread_mutex_unlock(&mailbox->lock);
    return has_letter;
}

static void
free_mailbox(WeftTransport *transport)
{
    Mailbox *mailbox = (Mailbox *)transport;

    g_hash_table_unref(mailbox->slots);
    pthread_mutex_destroy(&mailbox->lock);
    g_free(mailbox);
}

WeftTransport *
weft_mailbox_new(void)
{
    Mailbox *mailbox = g_new(Mailbox, 1);

    *mailbox = (Mailbox){{send_letter, receive_letter, free_mailbox},
                         PTHREAD_MUTEX_INITIALIZER,
                         g_hash_table_new_full(hash_ends, have_same_ends, free_slot, NULL)};
    return &mailbox->transport;
}

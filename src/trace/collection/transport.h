/* Carries letters between the members of a tree. Those from one member to another arrive in order.
 */
#pragma once

#include "journal/place.h"
#include "pack/bytes.h"

#include <glib.h>
#include <stdlib.h>

typedef struct WeftTransport WeftTransport;
struct WeftTransport {
    /* Takes @letter, also when it fails, and does not wait for the receiver. Keep no reference:
     * ThreadSanitizer cannot see GLib's count of them, and takes the last release for a race. */
    gboolean (*send)(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to,
                     GBytes *letter, GError **error);
    /* Waits for as long as the letter may still come. */
    GBytes *(*receive)(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to,
                       GError **error);
    void (*free)(WeftTransport *transport);
};

static inline void
weft_transport_free(WeftTransport *transport)
{
    transport->free(transport);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTransport, weft_transport_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftBytes, weft_bytes_clear)

/* Leaves @bytes empty. */
static inline GBytes *
weft_letter_new_take(WeftBytes *bytes)
{
    const WeftBytes taken = *bytes;

    *bytes = (WeftBytes){0};
    return g_bytes_new_with_free_func(taken.data, taken.length, free, taken.data);
}

static inline WeftByteReader
weft_letter_open(GBytes *letter)
{
    return weft_byte_reader_of(g_bytes_get_data(letter, NULL), g_bytes_get_size(letter));
}

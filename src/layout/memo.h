/* Keeps what is dear to work out and does not change with the playhead, from one frame to the next.
 *
 * Views stay pure: a result is only given again for a request that would make the same. A memo
 * serves one model, and any thread. */
#pragma once

#include "layout/view.h"

/* The address of a constant one is the key. */
typedef struct {
    gboolean is_of_span; /* Besides on the scope's filter, it depends on the scope's time. */
    GArray *(*make)(const WeftRequest *request, const WeftScope *scope);
    WeftChange follows; /* The other settings that it depends on. */
} WeftMemoKind;

WeftMemo *weft_memo_new(void);
WeftMemo *weft_memo_ref(WeftMemo *memo);
void weft_memo_unref(WeftMemo *memo);

/* A reference to an array that must not be changed. */
GArray *weft_memo_recall(const WeftRequest *request, const WeftScope *scope,
                         const WeftMemoKind *kind);

/* The two halves of that, for what the caller makes itself because it also depends on @key, such as
 * the area of a picture. Keys are equal if their bytes are. The first gives NULL if it has none. */
GArray *weft_memo_look_up(const WeftRequest *request, const WeftScope *scope,
                          const WeftMemoKind *kind, gconstpointer key, gsize key_size);
void weft_memo_keep(const WeftRequest *request, const WeftScope *scope, const WeftMemoKind *kind,
                    gconstpointer key, gsize key_size, GArray *result);

/* For a result that is one struct: an array of a copy of it, which calls @clear on that at its end.
 */
GArray *weft_memo_wrap(gconstpointer result, guint size, GDestroyNotify clear);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMemo, weft_memo_unref)

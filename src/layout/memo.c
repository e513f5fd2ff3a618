#include "config.h"

#include "layout/memo.h"

typedef struct {
    WeftSettings settings;
    WeftSpan span;
    GArray *result;
    GBytes *key;
} Entry;

struct WeftMemo {
    atomic_uint n_references;
    GMutex lock;
    GHashTable *entries; /* The latest of each kind. */
};

static void
free_entry(gpointer data)
{
    Entry *entry = data;

    weft_settings_clear(&entry->settings);
    g_array_unref(entry->result);
    g_bytes_unref(entry->key);
    g_free(entry);
}

WeftMemo *
weft_memo_new(void)
{
    WeftMemo *memo = g_new0(WeftMemo, 1);

    g_mutex_init(&memo->lock);
    memo->entries = g_hash_table_new_full(NULL, NULL, NULL, free_entry);
    return weft_memo_ref(memo);
}

WeftMemo *
weft_memo_ref(WeftMemo *memo)
{
    memo->n_references++;
    return memo;
}

void
weft_memo_unref(WeftMemo *memo)
{
    if (--memo->n_references > 0)
        return;
    g_hash_table_unref(memo->entries);
    g_mutex_clear(&memo->lock);
    g_free(memo);
}

GArray *
weft_memo_look_up(const WeftRequest *request, const WeftScope *scope, const WeftMemoKind *kind,
                  gconstpointer key, gsize key_size)
{
    g_autoptr(GBytes) wanted = g_bytes_new_static(key, key_size);
    GArray *result = NULL;

    if (!request->memo)
        return NULL;
    g_mutex_lock(&request->memo->lock);

    const Entry *entry = g_hash_table_lookup(request->memo->entries, kind);
    if (entry && g_bytes_equal(entry->key, wanted) &&
        !(weft_settings_compare(&entry->settings, &request->settings) &
          (WEFT_CHANGE_FILTER | kind->follows)) &&
        (!kind->is_of_span ||
         (entry->span.start == scope->span.start && entry->span.end == scope->span.end)))
        result = g_array_ref(entry->result);
    g_mutex_unlock(&request->memo->lock);
    return result;
}

void
weft_memo_keep(const WeftRequest *request, const WeftScope *scope, const WeftMemoKind *kind,
               gconstpointer key, gsize key_size, GArray *result)
{
    if (!request->memo || weft_scope_is_cancelled(scope))
        return;

    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){weft_settings_copy(&request->settings), scope->span, g_array_ref(result),
                     g_bytes_new(key, key_size)};
    g_mutex_lock(&request->memo->lock);
    g_hash_table_insert(request->memo->entries, (gpointer)(guintptr)kind, entry);
    g_mutex_unlock(&request->memo->lock);
}

GArray *
weft_memo_recall(const WeftRequest *request, const WeftScope *scope, const WeftMemoKind *kind)
{
    GArray *result = weft_memo_look_up(request, scope, kind, NULL, 0);

    if (!result) {
        result = kind->make(request, scope);
        weft_memo_keep(request, scope, kind, NULL, 0, result);
    }
    return result;
}

GArray *
weft_memo_wrap(gconstpointer result, guint size, GDestroyNotify clear)
{
    GArray *array = g_array_sized_new(FALSE, FALSE, size, 1);

    g_array_set_clear_func(array, clear);
    return g_array_append_vals(array, result, 1);
}

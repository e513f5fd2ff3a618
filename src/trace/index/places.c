#include "config.h"

#include "trace/index/places.h"

#include "trace/bulk.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    CACHE_MODE = 0700,
    N_DIGITS = 16,
    MAX_TITLE_BYTES = 64,
};

static char *
dup_cache(void)
{
    return g_build_filename(g_get_user_cache_dir(), "weft", "indexes", NULL);
}

static char *
dup_real(const char *path)
{
    g_autofree char *real = realpath(path, NULL);

    return real ? g_steal_pointer(&real) : g_strdup(path);
}

/* Among those of other traces, it is named by a hash of its trace's path. */
static char *
dup_inside(const WeftArchive *archive, const char *folder)
{
    g_autofree char *anchor = dup_real(archive->anchor_path);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, anchor, -1);
    g_autofree char *parent = g_path_get_dirname(anchor);
    g_autofree char *hint = g_path_get_basename(archive->pack ? anchor : parent);

    g_strcanon(hint, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return g_strdup_printf("%s/%.*s-%.*s" WEFT_INDEX_SUFFIX, folder, MAX_TITLE_BYTES, hint,
                           N_DIGITS, hash);
}

static char *
dup_beside(const WeftArchive *archive)
{
    return g_strconcat(archive->pack ? archive->anchor_path : archive->stem, WEFT_INDEX_SUFFIX,
                       NULL);
}

GPtrArray *
weft_index_places_list(const WeftArchive *archive, const char *chosen)
{
    GPtrArray *places = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *cache = dup_cache();
    g_autofree char *cached = dup_inside(archive, cache);

    if (chosen)
        g_ptr_array_add(places, dup_inside(archive, chosen));
    g_ptr_array_add(places, dup_real(cached));
    g_ptr_array_add(places, dup_beside(archive));
    return places;
}

static gboolean
has_writable_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return access(parent, W_OK | X_OK) == 0;
}

char *
weft_index_places_dup_best(const WeftArchive *archive, const char *chosen)
{
    g_autoptr(GPtrArray) places = weft_index_places_list(archive, chosen);

    for (guint i = 0; i < places->len && !chosen; i++) {
        if (access(places->pdata[i], W_OK) == 0 && has_writable_parent(places->pdata[i]))
            return g_strdup(places->pdata[i]);
    }

    const char *wanted = places->pdata[chosen ? 0 : places->len - 1];
    if (chosen || (has_writable_parent(wanted) && access(wanted, F_OK) != 0))
        return g_strdup(wanted);

    /* Any link there leads to an index that has gone, or cannot be replaced. */
    g_autofree char *cache = dup_cache();
    weft_index_places_forget(archive);
    return dup_inside(archive, cache);
}

void
weft_index_places_remember(const WeftArchive *archive, const char *index)
{
    g_autofree char *cache = dup_cache();
    g_autofree char *link = dup_inside(archive, cache);
    g_autofree char *beside = dup_beside(archive);
    g_autofree char *real = dup_real(index);
    g_autofree char *linked = dup_real(link);

    if (g_str_equal(index, beside) || g_str_equal(real, linked) ||
        g_mkdir_with_parents(cache, CACHE_MODE) != 0)
        return;
    g_unlink(link);
    if (symlink(real, link) != 0)
        g_debug("no link to the index at %s", link);
}

void
weft_index_places_forget(const WeftArchive *archive)
{
    g_autofree char *cache = dup_cache();
    g_autofree char *link = dup_inside(archive, cache);

    g_unlink(link);
}

void
weft_index_places_spill_near(const char *index)
{
    g_autofree char *folder = has_writable_parent(index) ? g_path_get_dirname(index) : dup_cache();

    g_mkdir_with_parents(folder, CACHE_MODE);
    weft_bulk_spill_into(folder);
}

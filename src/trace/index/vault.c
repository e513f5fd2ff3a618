#include "config.h"

#include "trace/index/vault.h"

#include "trace/id-map.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#define OFFSET_MASK ((G_GUINT64_CONSTANT(1) << OFFSET_BITS) - 1)

enum {
    OFFSET_BITS = 44,
    LEAST_WINDOW_BYTES = 16 << 20,
};

/* A mapping of a part of a file. One of a file that grows may reach beyond its end. */
typedef struct {
    guint8 *bytes;
    gsize size;
    WeftAddress start;
    GMappedFile *file; /* NULL for one of its own. */
} Window;

typedef struct {
    WeftSealedWriter *writer;
    guint32 number;
    Window window; /* The latest. */
    gboolean is_busy;
} Outlet;

struct WeftVault {
    char *folder;
    WeftIndexId id;
    guint32 next_number;
    guint32 stride;
    gboolean checks_all;
    atomic_int error_number;
    pthread_mutex_t lock;
    guint n_jumpers;
    GPtrArray *outlets;
    GArray *windows;  /* by where they are mapped */
    GArray *opened;   /* of Window: those of whole files */
    WeftIdMap places; /* in that, by the file's number */
};

static void
free_outlet(gpointer outlet)
{
    weft_sealed_writer_free(((Outlet *)outlet)->writer);
    g_free(outlet);
}

static void
clear_window(gpointer data)
{
    const Window *window = data;

    if (window->file)
        g_mapped_file_unref(window->file);
    else
        munmap(window->bytes, window->size);
}

WeftVault *
weft_vault_new(const char *folder, WeftIndexId id, guint32 first, guint32 stride)
{
    WeftVault *vault = g_new0(WeftVault, 1);

    vault->folder = g_strdup(folder);
    vault->id = id;
    vault->next_number = first;
    vault->stride = stride;
    pthread_mutex_init(&vault->lock, NULL);
    vault->outlets = g_ptr_array_new_with_free_func(free_outlet);
    vault->windows = g_array_new(FALSE, FALSE, sizeof(Window));
    vault->opened = g_array_new(FALSE, FALSE, sizeof(Window));
    g_array_set_clear_func(vault->windows, clear_window);
    return vault;
}

void
weft_vault_free(WeftVault *vault)
{
    weft_id_map_clear(&vault->places);
    g_array_unref(vault->opened);
    g_array_unref(vault->windows);
    g_ptr_array_unref(vault->outlets);
    pthread_mutex_destroy(&vault->lock);
    g_free(vault->folder);
    g_free(vault);
}

void
weft_vault_check_all(WeftVault *vault)
{
    vault->checks_all = TRUE;
}

void
weft_vault_expect_jumps(WeftVault *vault, gboolean begins)
{
    pthread_mutex_lock(&vault->lock);
    vault->n_jumpers = begins ? vault->n_jumpers + 1 : vault->n_jumpers - 1;
    for (guint i = 0; i < vault->opened->len; i++) {
        const Window *window = &g_array_index(vault->opened, Window, i);

        madvise(window->bytes, window->size, vault->n_jumpers > 0 ? MADV_RANDOM : MADV_NORMAL);
    }
    pthread_mutex_unlock(&vault->lock);
}

static char *
dup_path(const WeftVault *vault, guint32 number)
{
    return g_strdup_printf("%s/columns-%u", vault->folder, number);
}

static guint
count_windows_up_to(const WeftVault *vault, gconstpointer bytes)
{
    guint low = 0;

    for (guint high = vault->windows->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if ((guintptr)g_array_index(vault->windows, Window, middle).bytes <= (guintptr)bytes)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void
add_window(WeftVault *vault, Window window)
{
    pthread_mutex_lock(&vault->lock);
    g_array_insert_val(vault->windows, count_windows_up_to(vault, window.bytes), window);
    pthread_mutex_unlock(&vault->lock);
}

WeftAddress
weft_vault_find_address(WeftVault *vault, gconstpointer bytes)
{
    const guint count = count_windows_up_to(vault, bytes);
    const Window *window = count ? &g_array_index(vault->windows, Window, count - 1) : NULL;
    const gsize distance = window ? (guintptr)bytes - (guintptr)window->bytes : 0;

    return window && distance < window->size ? window->start + distance : 0;
}

static guint64
open_file(WeftVault *vault, guint32 number)
{
    g_autofree char *path = dup_path(vault, number);
    GMappedFile *file = NULL;

    if (weft_sealed_file_open(path, &vault->id, vault->checks_all, &file) != WEFT_INDEX_FRESH)
        return WEFT_ID_ABSENT;

    const Window window = {(guint8 *)g_mapped_file_get_contents(file),
                           g_mapped_file_get_length(file), (WeftAddress)number << OFFSET_BITS,
                           file};
    add_window(vault, window);
    weft_id_map_insert(&vault->places, number, vault->opened->len);
    return g_array_append_val(vault->opened, window)->len - 1;
}

gconstpointer
weft_vault_find_bytes(WeftVault *vault, WeftAddress address, gsize size)
{
    const guint64 offset = address & OFFSET_MASK;
    guint64 place = weft_id_map_lookup(&vault->places, address >> OFFSET_BITS);

    if (G_UNLIKELY(place == WEFT_ID_ABSENT))
        place = open_file(vault, (guint32)(address >> OFFSET_BITS));
    if (place == WEFT_ID_ABSENT || offset % WEFT_SEALED_ALIGNMENT != 0)
        return NULL;

    const Window *window = &g_array_index(vault->opened, Window, place);
    return offset <= window->size && size <= window->size - offset ? window->bytes + offset : NULL;
}

static Outlet *
take_outlet(WeftVault *vault)
{
    Outlet *outlet = NULL;

    for (guint i = 0; i < vault->outlets->len && !outlet; i++)
        outlet = ((Outlet *)vault->outlets->pdata[i])->is_busy ? NULL : vault->outlets->pdata[i];
    if (!outlet) {
        g_autofree char *path = dup_path(vault, vault->next_number);

        outlet = g_new(Outlet, 1);
        *outlet = (Outlet){weft_sealed_writer_new(path, vault->id), vault->next_number};
        vault->next_number += vault->stride;
        g_ptr_array_add(vault->outlets, outlet);
    }
    outlet->is_busy = TRUE;
    return outlet;
}

/* Windows grow with the file, so that they stay few. Returns 0 or an errno. */
static int
cover(WeftVault *vault, Outlet *outlet, guint64 first, guint64 end)
{
    const guint64 start = first - first % (guint64)sysconf(_SC_PAGESIZE);
    const gsize size = MAX(end - start, MAX(end / 2, LEAST_WINDOW_BYTES));

    if (end <= (outlet->window.start & OFFSET_MASK) + outlet->window.size)
        return 0;
    if (end > OFFSET_MASK)
        return EFBIG;

    gpointer bytes = mmap(NULL, size, PROT_READ, MAP_SHARED,
                          weft_sealed_writer_get_descriptor(outlet->writer), (off_t)start);
    if (bytes == MAP_FAILED)
        return errno;
    outlet->window = (Window){bytes, size, (WeftAddress)outlet->number << OFFSET_BITS | start};
    add_window(vault, outlet->window);
    return 0;
}

static int
write_arrays(WeftVault *vault, Outlet *outlet, const GArray *arrays)
{
    const WeftArray *all = (const WeftArray *)(gconstpointer)arrays->data;
    guint64 offset = weft_sealed_writer_get_offset(outlet->writer);

    for (guint i = 0; i < arrays->len; i++)
        weft_sealed_writer_add(outlet->writer, weft_array_get_bytes(&all[i]), all[i].size);

    int error_number = weft_sealed_writer_flush(outlet->writer);
    if (error_number == 0)
        error_number = cover(vault, outlet, offset, weft_sealed_writer_get_offset(outlet->writer));
    for (guint i = 0; i < arrays->len && error_number == 0; i++) {
        weft_array_point_to(&all[i],
                            outlet->window.bytes + (offset - (outlet->window.start & OFFSET_MASK)));
        offset += weft_sealed_pad(all[i].size);
    }
    return error_number;
}

static void
add_loose(WeftVault *vault, const WeftArray *listed, guint count, GArray *arrays)
{
    for (const WeftArray *array = listed; array < listed + count; array++) {
        if (array->size > 0 && weft_array_get_bytes(array) &&
            !weft_vault_find_address(vault, weft_array_get_bytes(array)))
            g_array_append_vals(arrays, array, 1);
    }
}

gboolean
weft_vault_keep(WeftVault *vault, WeftLocation *const *locations, gsize count)
{
    g_autoptr(GArray) arrays = g_array_new(FALSE, FALSE, sizeof(WeftArray));
    WeftArray listed[WEFT_MOST_ARRAYS];

    pthread_mutex_lock(&vault->lock);
    for (gsize i = 0; i < count; i++) {
        add_loose(vault, listed, weft_location_list_arrays(locations[i], listed), arrays);
        for (guint32 j = 0; j < locations[i]->n_series; j++)
            add_loose(vault, listed, weft_series_list_arrays(&locations[i]->series[j], listed),
                      arrays);
    }

    Outlet *outlet = arrays->len > 0 && vault->error_number == 0 ? take_outlet(vault) : NULL;
    pthread_mutex_unlock(&vault->lock);
    if (outlet) {
        const int error_number = write_arrays(vault, outlet, arrays);

        atomic_compare_exchange_strong(&vault->error_number, &(int){0}, error_number);
        pthread_mutex_lock(&vault->lock);
        outlet->is_busy = FALSE;
        pthread_mutex_unlock(&vault->lock);
    }
    return vault->error_number == 0;
}

int
weft_vault_get_failure(const WeftVault *vault)
{
    return vault->error_number;
}

int
weft_vault_seal(WeftVault *vault)
{
    for (guint i = 0; i < vault->outlets->len && vault->error_number == 0; i++)
        vault->error_number = weft_sealed_writer_seal(((Outlet *)vault->outlets->pdata[i])->writer);
    g_ptr_array_set_size(vault->outlets, 0);
    return vault->error_number;
}

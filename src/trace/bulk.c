#include "config.h"

#include "trace/bulk.h"

#include "trace/allowance.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOST_HEAP_BYTES (G_GUINT64_CONSTANT(2) << 30)

enum {
    /* Anything smaller comes from malloc, and is not counted. */
    MAPPED_BYTES = 256 << 10,
    HUGE_BYTES = 8 << 20,
    /* The heap takes at most this part of the memory. The rest caches files. */
    HEAP_DIVISOR = 4,
};

static _Atomic(const char *) spill_folder; /* interned */
static atomic_uint_fast64_t heap_budget;
static atomic_uint_fast64_t heap_bytes;

void
weft_bulk_spill_into(const char *folder)
{
    heap_budget = MIN(MOST_HEAP_BYTES, weft_allowance_get_memory() / HEAP_DIVISOR);
    spill_folder = g_intern_string(folder);
}

static gboolean
must_spill(gsize more)
{
    return spill_folder && heap_bytes + more > heap_budget;
}

/* The room is claimed first, since a full disk would otherwise be a SIGBUS later. */
static WeftBulk
map_file(gsize size)
{
    g_autofree char *path = g_build_filename(spill_folder, ".weft-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    gpointer bytes = MAP_FAILED;

    if (descriptor < 0)
        return (WeftBulk){0};
    unlink(path);
    if (posix_fallocate(descriptor, 0, (off_t)size) == 0)
        bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? (WeftBulk){0} : (WeftBulk){bytes, size, TRUE};
}

/* Faulting in small pages would take a large share of the time to load. */
static WeftBulk
ask_for_huge_pages(WeftBulk bulk)
{
#ifdef MADV_HUGEPAGE
    if (bulk.size >= HUGE_BYTES)
        madvise(bulk.bytes, bulk.size, MADV_HUGEPAGE);
#endif
    return bulk;
}

/* Nothing can be done without the memory, but it is no fault of Weft's to dump a core for. */
G_GNUC_NORETURN static void
give_up(gsize size, int error_number)
{
    struct rlimit limit;
    const gboolean counts_files =
        getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;

    g_printerr(counts_files ? _("weft: Cannot allocate %lu bytes: %s. “ulimit -v” also counts an "
                                "index; raise it, or load only some --ranks.\n")
                            : _("weft: Cannot allocate %lu bytes: %s. “weft index” makes a trace "
                                "need less memory.\n"),
               (gulong)size, g_strerror(error_number));
    _exit(EXIT_FAILURE);
}

static WeftBulk
count_on_heap(gpointer bytes, gsize size, gsize added)
{
    if (bytes == MAP_FAILED)
        give_up(size, errno);
    heap_bytes += added;
    return ask_for_huge_pages((WeftBulk){bytes, size});
}

WeftBulk
weft_bulk_new(gsize size)
{
    if (size < MAPPED_BYTES)
        return (WeftBulk){g_malloc0(MAX(size, 1)), size};

    const WeftBulk spilled = must_spill(size) ? map_file(size) : (WeftBulk){0};
    if (spilled.bytes)
        return ask_for_huge_pages(spilled);
    return count_on_heap(
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size, size);
}

void
weft_bulk_grow(WeftBulk *bulk, gsize size)
{
    if (size <= bulk->size)
        return;
    if (size < MAPPED_BYTES) {
        *bulk = (WeftBulk){g_realloc(bulk->bytes, size), size};
    } else if (bulk->size >= MAPPED_BYTES && !bulk->is_spilled && !must_spill(size - bulk->size)) {
        *bulk = count_on_heap(mremap(bulk->bytes, bulk->size, size, MREMAP_MAYMOVE), size,
                              size - bulk->size);
    } else {
        const WeftBulk larger = weft_bulk_new(size);

        if (bulk->size > 0)
            memcpy(larger.bytes, bulk->bytes, bulk->size);
        weft_bulk_clear(bulk);
        *bulk = larger;
    }
}

void
weft_bulk_clear(WeftBulk *bulk)
{
    if (bulk->size < MAPPED_BYTES) {
        g_free(bulk->bytes);
    } else {
        munmap(bulk->bytes, bulk->size);
        heap_bytes -= bulk->is_spilled ? 0 : bulk->size;
    }
    *bulk = (WeftBulk){0};
}

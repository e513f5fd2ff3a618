#include "config.h"

#include "instrument/sampling/unwinder.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNW_LOCAL_ONLY
#include <libunwind.h>

enum {
    LEAST_PAGE_BITS = 12,
    N_KNOWN_PAGES = 4,
    CACHED_ADDRESSES = 1 << 12,
    NO_SUCH_WAY = -1,
};

/* Those that could be read during this walk. */
static uintptr_t known_pages[N_KNOWN_PAGES];

/* The kernel reads a mask of signals before it refuses what is to be done with it. */
static bool
is_readable(uintptr_t address)
{
    const uintptr_t page = address >> LEAST_PAGE_BITS;

    if (page == 0)
        return false;
    if (known_pages[page % N_KNOWN_PAGES] != page &&
        (syscall(SYS_rt_sigprocmask, NO_SUCH_WAY, address, NULL, NSIG / 8) == 0 || errno != EINVAL))
        return false;
    known_pages[page % N_KNOWN_PAGES] = page;
    return true;
}

/* Assembly code often describes its frames wrongly, so any address may be asked for. The library's
 * own test goes through a pipe, which the program may have closed. */
static int
read_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes, void *data)
{
    if (writes || address % sizeof *value != 0 || !is_readable(address))
        return -UNW_EINVAL;
    *value = *(const unw_word_t *)address;
    return 0;
}

static size_t
unwind(ucontext_t *context, WeftStackFrame *frames, size_t most)
{
    unw_cursor_t cursor;
    size_t count = 0;

    for (size_t i = 0; i < N_KNOWN_PAGES; i++)
        known_pages[i] = 0;
    if (unw_init_local2(&cursor, (unw_context_t *)context, UNW_INIT_SIGNAL_FRAME) != 0)
        return 0;
    do {
        unw_word_t address = 0;
        unw_word_t stack = 0;

        if (unw_get_reg(&cursor, UNW_REG_IP, &address) != 0 ||
            unw_get_reg(&cursor, UNW_REG_SP, &stack) != 0 || address == 0)
            break;
        frames[count++] = (WeftStackFrame){address, stack};
    } while (count < most && unw_step(&cursor) > 0);
    return count;
}

static void
forget(void)
{
    unw_flush_cache(unw_local_addr_space, 0, 0);
}

const WeftUnwinder *
weft_unwinder_open(void)
{
    static const WeftUnwinder unwinder = {unwind, forget};

    unw_set_caching_policy(unw_local_addr_space, UNW_CACHE_GLOBAL);
    unw_set_cache_size(unw_local_addr_space, CACHED_ADDRESSES, 0);
    unw_get_accessors(unw_local_addr_space)->access_mem = read_memory;
    return &unwinder;
}

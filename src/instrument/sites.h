/* Where in the program a call comes from. A site is kept as a module and an address in its file,
 * since addresses in memory differ from rank to rank; its name is looked up after the run. */
#pragma once

#include "instrument/recorder.h"

enum {
    WEFT_SITE_CACHE_SIZE = 512,
    WEFT_N_EARLIER_CALLS = 128,
};

typedef struct {
    uintptr_t address;
    WeftLocalSite site; /* 0 if the address lies in a binding of MPI, such as Fortran's. */
    uint32_t depth;     /* Then: how far up the stack the program's return address lay. */
} WeftCachedSite;

/* The records of the last call from a site that was written in full, without its LEAVE. */
typedef struct {
    const uint64_t *words;
    uint32_t n_words;
    uint32_t n_segments;
} WeftEarlierCall;

struct WeftSiteCache {
    WeftEarlierCall calls[WEFT_N_EARLIER_CALLS];
    WeftCachedSite entries[WEFT_SITE_CACHE_SIZE];
};

static inline WeftCachedSite *
weft_site_cache_probe(WeftSiteCache *cache, uintptr_t address)
{
    return &cache->entries[(address ^ address >> 9) % WEFT_SITE_CACHE_SIZE];
}

WeftLocalSite weft_sites_find_slowly(WeftThread *thread, uintptr_t caller, uintptr_t frame);

/* @caller is the return address of the MPI function, and @frame its stack frame. */
static inline WeftLocalSite
weft_sites_find(WeftThread *thread, uintptr_t caller, uintptr_t frame)
{
    const WeftCachedSite *cached =
        thread->sites ? weft_site_cache_probe(thread->sites, caller) : NULL;

    if (__builtin_expect(cached && cached->address == caller && cached->site, 1))
        return cached->site;
    return weft_sites_find_slowly(thread, caller, frame);
}

/* Whether @caller lies outside MPI and the recorder. */
bool weft_sites_is_in_program(WeftThread *thread, uintptr_t caller);

/* Names a place in a program. That needs libdw, so the caller of the merger supplies it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The texts stay valid until the resolver is asked again. */
typedef struct {
    const char *function; /* At least the module and the address. */
    const char *file;     /* NULL if it is not known. */
    uint32_t line;
} WeftSiteName;

/* The address is where a call returns to; with @is_entry, where a function starts. */
typedef struct WeftSiteResolver WeftSiteResolver;
struct WeftSiteResolver {
    WeftSiteName (*resolve)(WeftSiteResolver *resolver, const char *module, uint64_t stamp,
                            uint64_t address, bool is_entry);
};

#include "config.h"

#include "base/registry.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int
compare(const void *left, const void *right)
{
    const WeftRegistered *a = left;
    const WeftRegistered *b = right;

    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->size ? memcmp(a->bytes, b->bytes, a->size) : 0;
}

uint32_t
weft_registry_find(const WeftRegistry *registry, const void *bytes, size_t size)
{
    WeftRegistered *const *known =
        tfind(&(WeftRegistered){0, size, bytes}, &registry->tree, compare);

    return known ? (*known)->number : UINT32_MAX;
}

uint32_t
weft_registry_add(WeftRegistry *registry, const void *bytes, size_t size)
{
    const uint32_t known = weft_registry_find(registry, bytes, size);

    if (known != UINT32_MAX)
        return known;

    WeftRegistered *entry = weft_allocate(1, sizeof *entry + size + 1);
    *entry = (WeftRegistered){registry->length, size, entry + 1};
    if (size > 0)
        memcpy(entry + 1, bytes, size);
    if (!tsearch(entry, &registry->tree, compare))
        weft_memory_run_out();
    registry->entries = weft_grow(registry->entries, registry->length, sizeof(WeftRegistered *));
    registry->entries[registry->length++] = entry;
    return entry->number;
}

uint32_t
weft_registry_add_text(WeftRegistry *registry, const char *text)
{
    return weft_registry_add(registry, text, strlen(text));
}

void
weft_registry_clear(WeftRegistry *registry)
{
    tdestroy(registry->tree, free);
    free(registry->entries);
    *registry = (WeftRegistry){0};
}

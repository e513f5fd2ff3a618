#include "config.h"

#include "instrument/modules.h"

#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static bool
matches_any(const char *const *patterns, const char *text)
{
    for (; *patterns; patterns++) {
        if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

bool
weft_modules_is_recorder(const char *path)
{
    return matches_any((const char *const[]){"*/libweft-recorder*", "*/weft-*.so", NULL}, path);
}

bool
weft_modules_is_mpi(const char *path)
{
    static const char *const names[] = {
        "*/libmpi.*",   "*/libmpi_*", "*/libmpich*", "*/libmpifort*", "*/libmpicxx*",
        "*/libfmpich*", "*/mca_*",    "*/libmca_*",  "*/libopen-*",   NULL};

    return matches_any(names, path) || weft_modules_is_recorder(path);
}

typedef struct {
    uintptr_t address;
    WeftModule *module;
} Search;

static int
examine(struct dl_phdr_info *object, size_t size, void *data)
{
    const Search *search = data;

    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD &&
            search->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            if (!realpath(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe",
                          search->module->path))
                snprintf(search->module->path, PATH_MAX, "%s", object->dlpi_name);
            search->module->bias = object->dlpi_addr;
            search->module->start = object->dlpi_addr + segment->p_vaddr;
            search->module->size = segment->p_memsz;
            search->module->is_mpi = weft_modules_is_mpi(object->dlpi_name);
            return 1;
        }
    }
    return 0;
}

bool
weft_modules_find(uintptr_t address, WeftModule *module)
{
    return dl_iterate_phdr(examine, &(Search){address, module}) != 0;
}

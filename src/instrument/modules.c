#include "config.h"

#include "instrument/modules.h"

#include "instrument/recorder.h"

#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_NOTED = 16,
    MAX_NAME = 64,
};

static bool
matches_any(const char *const *patterns, const char *text)
{
    for (; *patterns; patterns++) {
        if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

static bool
is_mpi(const char *path)
{
    static const char *const names[] = {
        "*/libmpi.*",   "*/libmpi_*",          "*/libmpich*", "*/libmpifort*",
        "*/libmpicxx*", "*/libfmpich*",        "*/mca_*",     "*/libmca_*",
        "*/libopen-*",  "*/libweft-recorder*", "*/weft-*.so", NULL};

    return matches_any(names, path);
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
            search->module->is_mpi = is_mpi(object->dlpi_name);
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

typedef struct {
    char names[MAX_NOTED][MAX_NAME];
    size_t count;
} Imports;

static void
add_import(Imports *imports, const char *name)
{
    static const char *const newer[] = {
        "mpi_*_c",
        "mpi_*_large_",
        "mpi_isendrecv*",
        "mpi_psend_init*",
        "mpi_precv_init*",
        "mpi_session_init*",
        "mpi_comm_idup_with_info*",
        "mpi_barrier_init*",
        "mpi_bcast_init*",
        "mpi_*gather*_init*",
        "mpi_*scatter*_init*",
        "mpi_*reduce_init*",
        "mpi_*alltoall*_init*",
        "mpi_*scan_init*",
        NULL,
    };
    /* Large counts in these move nothing. */
    static const char *const local[] = {
        "mpi_type_*", "mpi_get_count*", "mpi_get_elements*", "mpi_status_*",
        "mpi_op_*",   "mpi_*pack*",     "mpi_buffer_*",      NULL};

    /* Open MPI 4 offers the persistent collectives under the prefix MPIX_. */
    char usual[MAX_NAME];
    snprintf(usual, sizeof usual, "MPI%s",
             strncasecmp(name, "mpix_", strlen("mpix_")) == 0 ? name + strlen("mpix")
                                                              : name + strlen("mpi"));
    if (imports->count < MAX_NOTED && matches_any(newer, usual) && !matches_any(local, usual))
        snprintf(imports->names[imports->count++], MAX_NAME, "%s", name);
}

/* The symbols that an object imports are those which its relocations name. */
static int
list_imports(struct dl_phdr_info *object, size_t size, void *imports)
{
    uintptr_t values[DT_NUM] = {0};

    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + segment->p_vaddr);
             segment->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag > 0 && entry->d_tag < DT_NUM)
                values[entry->d_tag] = entry->d_un.d_val;
        }
    }
    /* Where the loader has not made the addresses absolute, this is left alone. */
    if (sizeof(uintptr_t) != sizeof(Elf64_Addr) || is_mpi(object->dlpi_name) ||
        values[DT_PLTREL] != DT_RELA || !values[DT_JMPREL] ||
        values[DT_SYMTAB] <= object->dlpi_addr)
        return 0;

    const Elf64_Rela *relocations = (const void *)values[DT_JMPREL];
    for (size_t i = 0; i < values[DT_PLTRELSZ] / sizeof *relocations; i++) {
        const Elf64_Sym *symbol =
            (const Elf64_Sym *)values[DT_SYMTAB] + ELF64_R_SYM(relocations[i].r_info);
        const char *name = (const char *)values[DT_STRTAB] + symbol->st_name;

        if (symbol->st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) != STB_WEAK &&
            strncasecmp(name, "mpi", strlen("mpi")) == 0)
            add_import(imports, name);
    }
    return 0;
}

void
weft_modules_note_newer_mpi(void)
{
    Imports imports = {.count = 0};

    dl_iterate_phdr(list_imports, &imports);
    for (size_t i = 0; i < imports.count; i++)
        weft_recorder_note_untraced(imports.names[i]);
}

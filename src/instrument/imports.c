#include "config.h"

#include "instrument/imports.h"

#include "instrument/library.h"
#include "instrument/modules.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    char *object;
    char *name;
    WeftFunction *slot;
    WeftDiversion diversion;
    bool is_lazy;      /* It may not have been looked up yet. */
    bool is_protected; /* Its page is read-only. */
} Import;

typedef struct {
    WeftDiverter *diverter;
    bool is_first;
    bool has_news;
    Import *imports;
    size_t count;
} Search;

static const ElfW(Phdr) *
    find_segment(const struct dl_phdr_info *object, ElfW(Word) type, uintptr_t address)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type == type &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

/* The linker protects only the pages that lie wholly before the end of that segment. */
static bool
is_protected(const struct dl_phdr_info *object, uintptr_t address)
{
    const ElfW(Phdr) *fixed = find_segment(object, PT_GNU_RELRO, address);
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);

    return fixed && address < (object->dlpi_addr + fixed->p_vaddr + fixed->p_memsz) / page * page;
}

static void
add_import(Search *search, const struct dl_phdr_info *object, const char *name, uintptr_t slot,
           bool is_lazy)
{
    const WeftDiversion diversion = search->diverter->choose(name);
    const ElfW(Phdr) *segment = diversion.next ? find_segment(object, PT_LOAD, slot) : NULL;
    Import *imports = segment && segment->p_flags & PF_W && slot % sizeof(WeftFunction) == 0
                          ? realloc(search->imports, (search->count + 1) * sizeof *imports)
                          : NULL;

    if (imports) {
        search->imports = imports;
        imports[search->count++] = (Import){
            strdup(object->dlpi_name), strdup(name), (WeftFunction *)slot, diversion, is_lazy,
            is_protected(object, slot)};
    }
}

/* The symbols that an object imports are those which its relocations name. */
static void
add_relocations(Search *search, const struct dl_phdr_info *object, const uintptr_t values[DT_NUM],
                bool are_lazy)
{
    const Elf64_Rela *relocations = (const void *)values[are_lazy ? DT_JMPREL : DT_RELA];
    const size_t count = values[are_lazy ? DT_PLTRELSZ : DT_RELASZ] / sizeof *relocations;

    for (size_t i = 0; relocations && i < count; i++) {
        const Elf64_Sym *symbol =
            (const Elf64_Sym *)values[DT_SYMTAB] + ELF64_R_SYM(relocations[i].r_info);

        if (ELF64_R_SYM(relocations[i].r_info) != 0 && symbol->st_shndx == SHN_UNDEF)
            add_import(search, object, (const char *)values[DT_STRTAB] + symbol->st_name,
                       object->dlpi_addr + relocations[i].r_offset, are_lazy);
    }
}

static int
list_imports(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    uintptr_t values[DT_NUM] = {0};

    if (!search->has_news) {
        const unsigned long long n_seen =
            atomic_exchange(&search->diverter->n_loaded, object->dlpi_adds);

        search->is_first = n_seen == 0;
        search->has_news = n_seen != object->dlpi_adds;
        if (!search->has_news)
            return 1;
    }
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + segment->p_vaddr);
             segment->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag > 0 && entry->d_tag < DT_NUM)
                values[entry->d_tag] = entry->d_un.d_val;
        }
    }
    /* Where the loader has not made the addresses absolute, this is left alone. */
    if (sizeof(uintptr_t) == sizeof(Elf64_Addr) && !weft_modules_is_recorder(object->dlpi_name) &&
        find_segment(object, PT_LOAD, values[DT_SYMTAB])) {
        add_relocations(search, object, values, false);
        if (values[DT_PLTREL] == DT_RELA)
            add_relocations(search, object, values, true);
    }
    return 0;
}

static bool
replace(const Import *import)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)((uintptr_t)import->slot / size * size);

    pthread_mutex_lock(&lock);

    const bool is_writable =
        !import->is_protected || mprotect(page, size, PROT_READ | PROT_WRITE) == 0;
    if (is_writable)
        __atomic_store_n(import->slot, import->diversion.entry, __ATOMIC_RELEASE);
    if (is_writable && import->is_protected)
        mprotect(page, size, PROT_READ);
    pthread_mutex_unlock(&lock);
    return is_writable;
}

/* Whether the program itself has a function of that name, which its libraries are to call. */
static bool
is_overridden(const char *name, WeftFunction meant)
{
    void *first = dlsym(RTLD_DEFAULT, name);

    return first && memcmp(&first, &meant, sizeof first) != 0;
}

/* Returns whether no call can have passed it by. */
static bool
divert(const Search *search, const Import *import)
{
    const WeftFunction meant = weft_library_find(import->name);
    const WeftFunction present = *import->slot;

    if (!meant || !present || present == import->diversion.entry)
        return true;
    if (!import->diversion.entry || is_overridden(import->name, meant) ||
        (!import->is_lazy && present != meant))
        return false;
    *import->diversion.next = meant;
    return replace(import) && (search->is_first || present != meant || import->is_protected);
}

void
weft_imports_divert(WeftDiverter *diverter)
{
    Search search = {diverter};

    dl_iterate_phdr(list_imports, &search);
    for (Import *import = search.imports; import < search.imports + search.count; import++) {
        /* This waits for a library that another thread is still loading, and keeps it there. */
        void *handle =
            import->object && import->name
                ? dlopen(*import->object ? import->object : NULL, RTLD_LAZY | RTLD_NOLOAD)
                : NULL;

        if (handle && !divert(&search, import) && diverter->note_missed &&
            !weft_modules_is_mpi(import->object))
            diverter->note_missed(import->name);
        if (handle)
            dlclose(handle);
        free(import->object);
        free(import->name);
    }
    free(search.imports);
}

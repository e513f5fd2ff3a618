#include "config.h"

#include "instrument/library.h"

#include "instrument/added-mpi.h"
#include "instrument/families.h"
#include "instrument/recorder.h"
#include "journal/folder.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* As the dynamic linker exits. */
    EXIT_UNDEFINED_SYMBOL = 127,
};

/* MPIs that share an ABI share an adapter. Each is known by a symbol that only it has. */
typedef struct {
    char **paths;
    size_t length;
} Objects;

static int
add_object(struct dl_phdr_info *object, size_t size, void *data)
{
    Objects *objects = data;
    char **paths = realloc(objects->paths, (objects->length + 1) * sizeof *paths);

    if (paths) {
        objects->paths = paths;
        paths[objects->length] = strdup(object->dlpi_name);
        objects->length += paths[objects->length] != NULL;
    }
    return 0;
}

static Dl_info
describe_self(void)
{
    Dl_info self = {.dli_fname = ""};

    dladdr(weft_families, &self);
    return self;
}

static bool
is_foreign(const void *symbol)
{
    Dl_info owner;

    return symbol && dladdr(symbol, &owner) && owner.dli_fbase != describe_self().dli_fbase;
}

/* RTLD_NEXT does not reach what was loaded with RTLD_LOCAL, as Python loads its modules. */
static void *
find_symbol(const char *name)
{
    void *symbol = dlsym(RTLD_NEXT, name);
    Objects objects = {0};

    /* The list is copied first: dlopen must not be called while it is walked. */
    if (!symbol)
        dl_iterate_phdr(add_object, &objects);
    for (size_t i = 0; i < objects.length; i++) {
        void *handle =
            symbol || !*objects.paths[i] ? NULL : dlopen(objects.paths[i], RTLD_LAZY | RTLD_NOLOAD);

        if (handle && is_foreign(dlsym(handle, name)))
            symbol = dlsym(handle, name);
        else if (handle)
            dlclose(handle);
        free(objects.paths[i]);
    }
    free(objects.paths);
    dlerror();
    return symbol;
}

WeftFunction
weft_library_find(const char *name)
{
    void *symbol = find_symbol(name);
    WeftFunction function;

    memcpy(&function, &symbol, sizeof function);
    return function;
}

void
weft_library_fail_to_find(const char *name)
{
    dprintf(STDERR_FILENO, "%s: symbol lookup error: undefined symbol: %s\n",
            program_invocation_name, name);
    _exit(EXIT_UNDEFINED_SYMBOL);
}

WeftFunction
weft_library_find_next(const char *name)
{
    WeftFunction function = weft_library_find(name);

    if (!function)
        weft_library_fail_to_find(name);
    return function;
}

static void
get_own_folder(char folder[PATH_MAX])
{
    char *slash = realpath(describe_self().dli_fname, folder) ? strrchr(folder, '/') : NULL;

    *(slash ? slash : folder) = '\0';
}

static WeftFunction
open_function(const char *path, const char *name)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    WeftFunction function;

    memcpy(&function, &symbol, sizeof function);
    return function;
}

static bool
find_file(const char *folder, const char *file, char path[PATH_MAX])
{
    return folder && *folder && snprintf(path, PATH_MAX, "%s/%s", folder, file) < PATH_MAX &&
           access(path, F_OK) == 0;
}

WeftFunction
weft_library_open_module(const char *file, const char *name)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];

    get_own_folder(folder);

    const WeftFunction function = find_file(folder, file, path) ? open_function(path, name) : NULL;
    dlerror();
    return function;
}

/* One that was added for this very library; else one that was built, or added, for its family. */
static bool
find_adapter(const char *library, const char *family, char path[PATH_MAX])
{
    const char *users = getenv(WEFT_VARIABLE_RECORDERS);
    char own[PATH_MAX];
    char file[NAME_MAX];

    get_own_folder(own);
    weft_added_mpi_name_exact(library, file);
    if (find_file(users, file, path) || find_file(own, file, path))
        return true;
    if (!family)
        return false;
    snprintf(file, sizeof file, "weft-%s.so", family);
    if (find_file(own, file, path))
        return true;
    weft_added_mpi_name_family(family, file);
    return find_file(users, file, path) || find_file(own, file, path);
}

const WeftAdapter *
weft_library_open_adapter(void)
{
    const char *family = NULL;
    Dl_info mpi = {.dli_fname = "?"};
    char path[PATH_MAX];

    for (size_t i = 0; i < sizeof weft_families / sizeof *weft_families && !family; i++)
        family = find_symbol(weft_families[i].symbol) ? weft_families[i].adapter : NULL;
    dladdr(find_symbol(WEFT_MPI_SYMBOL), &mpi);
    if (!find_adapter(mpi.dli_fname, family, path)) {
        weft_recorder_give_up(family ? WEFT_NOTE_NO_ADAPTER : WEFT_NOTE_UNKNOWN_MPI,
                              family ? family : mpi.dli_fname);
        return NULL;
    }

    const WeftAdapterEntry entry = (WeftAdapterEntry)open_function(path, WEFT_ADAPTER_ENTRY);
    const char *error = entry ? NULL : dlerror();
    const WeftAdapter *adapter = entry ? entry(weft_library_find) : NULL;
    if (!adapter)
        weft_recorder_give_up(WEFT_NOTE_BROKEN_ADAPTER, error ? error : path);
    return adapter;
}

#include "config.h"

#include "instrument/library.h"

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
static const struct {
    const char *symbol;
    const char *adapter;
} families[] = {
    {"ompi_mpi_comm_world", "openmpi"},
    {"MPIR_Dup_fn", "mpich"},
};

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

    dladdr(families, &self);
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

static WeftFunction
find_function(const char *name)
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
    WeftFunction function = find_function(name);

    if (!function)
        weft_library_fail_to_find(name);
    return function;
}

static const WeftAdapter *
open_adapter(const char *family)
{
    const char *own = describe_self().dli_fname;
    char *core = realpath(own, NULL);
    const char *slash = core ? strrchr(core, '/') : NULL;
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%.*s/weft-%s.so", slash ? (int)(slash - core) : 0,
             slash ? core : "", family);
    free(core);
    if (access(path, F_OK) != 0) {
        weft_recorder_give_up(WEFT_NOTE_NO_ADAPTER, family);
        return NULL;
    }

    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, WEFT_ADAPTER_ENTRY) : NULL;
    WeftAdapterEntry entry;

    memcpy(&entry, &symbol, sizeof entry);
    const char *error = entry ? NULL : dlerror();
    const WeftAdapter *adapter = entry ? entry(find_function) : NULL;
    if (!adapter)
        weft_recorder_give_up(WEFT_NOTE_BROKEN_ADAPTER, error ? error : path);
    return adapter;
}

const WeftAdapter *
weft_library_open_adapter(void)
{
    Dl_info mpi = {.dli_fname = "?"};

    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (find_symbol(families[i].symbol))
            return open_adapter(families[i].adapter);
    }
    dladdr(find_symbol("MPI_Init"), &mpi);
    weft_recorder_give_up(WEFT_NOTE_UNKNOWN_MPI, mpi.dli_fname);
    return NULL;
}

#include "config.h"

#include "instrument/openmp/runtime.h"

#include "instrument/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Every runtime has it, and the recorder does not. */
#define PROBE "omp_get_thread_num"

/* Code that was loaded while the program ran. The list only grows. */
typedef struct Client {
    struct Client *next;
    uintptr_t start;
    uintptr_t size;
    bool has_runtime;
    WeftRuntime runtime;
} Client;

static _Atomic(Client *) clients;
/* One that the program starts with serves all its code. */
static WeftRuntime first;
static atomic_bool is_first_known;

static struct link_map *
find_object(const void *address)
{
    Dl_info info;
    void *object = NULL;

    return address && dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

static void
look_up(void *handle, const char *name, void *function)
{
    void *symbol = dlsym(handle, name);

    memcpy(function, &symbol, sizeof symbol);
}

/* All at once: a worker that asked the dynamic linker could wait for ever, if its master is in a
 * library's constructor. The handle stays open. */
static bool
open_runtime(WeftRuntime *runtime, const void *probe)
{
    static const char *const names[] = {
#define WEFT_ENTRY(handler, name, construct) #name,
#include "instrument/openmp/entries.def"
#undef WEFT_ENTRY
    };
    const struct link_map *object = find_object(probe);
    void *handle =
        object && *object->l_name ? dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    /* Another preloaded tool may stand before a global runtime. */
    void *scope = probe && probe == dlsym(RTLD_NEXT, PROBE) ? RTLD_NEXT : handle;

    if (!handle)
        return false;
    for (WeftRuntimeEntry entry = 0; entry < WEFT_N_RUNTIME_ENTRIES; entry++)
        look_up(scope, names[entry], &runtime->entries[entry]);
    look_up(handle, "omp_get_max_threads", &runtime->get_max_threads);
    look_up(handle, PROBE, &runtime->get_thread_number);
    runtime->has_tools = dlsym(handle, "__kmpc_fork_call") != NULL;
    return true;
}

/* Only constructors can come before this one, and those run one at a time. */
__attribute__((constructor)) static void
find_first(void)
{
    const int program_errno = errno;

    if (!is_first_known)
        open_runtime(&first, dlsym(RTLD_NEXT, PROBE));
    is_first_known = true;
    dlerror();
    errno = program_errno;
}

/* As the dynamic linker chose when it loaded that code: a global one that was there, else its own.
 */
static void *
find_probe(uintptr_t address)
{
    const struct link_map *caller = find_object((const void *)address);
    void *global = dlsym(RTLD_NEXT, PROBE);
    const struct link_map *global_object = find_object(global);
    void *handle =
        caller && *caller->l_name ? dlopen(caller->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *own = handle ? dlsym(handle, PROBE) : NULL;

    if (handle)
        dlclose(handle);
    while (caller && caller != global_object)
        caller = caller->l_prev;
    return own && !caller ? own : global;
}

static const Client *
find_client(uintptr_t address)
{
    Client *client = atomic_load_explicit(&clients, memory_order_acquire);

    while (client && address - client->start >= client->size)
        client = client->next;
    if (client || address == 0)
        return client;

    const int program_errno = errno;
    WeftModule *module = calloc(1, sizeof *module);
    client = module && weft_modules_find(address, module) ? calloc(1, sizeof *client) : NULL;
    if (client) {
        *client = (Client){clients, module->start, module->size};
        client->has_runtime =
            !module->is_mpi && open_runtime(&client->runtime, find_probe(address));
        while (!atomic_compare_exchange_weak(&clients, &client->next, client))
            continue;
    }
    free(module);
    dlerror();
    errno = program_errno;
    return client;
}

/* The linker leaves libgomp out of a program that gets all its functions from the recorder. */
static const WeftRuntime *
find_any(void)
{
    for (const Client *client = clients; client; client = client->next) {
        if (client->has_runtime)
            return &client->runtime;
    }

    const int program_errno = errno;
    void *handle = dlopen("libgomp.so.1", RTLD_LAZY);
    Client *client = handle ? calloc(1, sizeof *client) : NULL;
    if (client) {
        client->has_runtime = open_runtime(&client->runtime, dlsym(handle, PROBE));
        client->next = clients;
        while (!atomic_compare_exchange_weak(&clients, &client->next, client))
            continue;
    }
    errno = program_errno;
    return client && client->has_runtime ? &client->runtime : NULL;
}

const WeftRuntime *
weft_runtime_find(uintptr_t address, uintptr_t other)
{
    if (__builtin_expect(!atomic_load_explicit(&is_first_known, memory_order_acquire), 0))
        find_first();
    if (__builtin_expect(first.get_thread_number != NULL, 1))
        return &first;

    const Client *client = find_client(address);
    client = client && client->has_runtime ? client : find_client(other);
    return client && client->has_runtime ? &client->runtime : find_any();
}

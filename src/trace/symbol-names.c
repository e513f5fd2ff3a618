/* From the symbols that a compiler makes to the names that a programmer wrote. */
#include "config.h"

#include "trace/symbols.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* gfortran puts it between a module and its procedure. */
#define FORTRAN_MARK "_MOD_"

static char *(*demangle)(const char *, char *, size_t *, int *);

static void
look_up(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    void *symbol = library ? dlsym(library, "__cxa_demangle") : NULL;

    memcpy(&demangle, &symbol, sizeof demangle);
}

char *
weft_symbols_dup_demangled(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int status = -1;

    if (!g_str_has_prefix(name, "_Z"))
        return NULL;
    pthread_once(&once, look_up);
    return demangle ? demangle(name, NULL, NULL, &status) : NULL;
}

char *
weft_symbols_dup_name(const char *symbol, const char *path, guint64 address)
{
    static const char *const marks[] = {"@",     ".constprop.", ".isra.", ".part.",
                                        ".cold", ".lto_priv.",  ".llvm."};

    if (!symbol) {
        g_autofree char *base = g_path_get_basename(path);

        return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", *path ? base : "", address);
    }

    g_autofree char *plain = g_strdup(symbol);
    for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
        char *mark = strstr(plain, marks[i]);

        if (mark && mark > plain)
            *mark = '\0';
    }

    const char *in_module = g_str_has_prefix(plain, "__") ? strstr(plain + 2, FORTRAN_MARK) : NULL;
    if (in_module)
        return g_strdup_printf("%.*s::%s", (int)(in_module - plain - 2), plain + 2,
                               in_module + strlen(FORTRAN_MARK));

    char *demangled = weft_symbols_dup_demangled(plain);
    return demangled ? demangled : g_steal_pointer(&plain);
}

/* With PLUGIN, a library that counts its team. Else a program that loads some, each apart, as
 * Python does; a plugin that got another's runtime would see one thread. */
#ifdef PLUGIN
#include <omp.h>

int count_threads(void);

int
count_threads(void)
{
    int seen = 0;

#pragma omp parallel num_threads(3)
#pragma omp critical
    seen |= 1 << omp_get_thread_num();
    return seen;
}
#else
#include <dlfcn.h>
#include <string.h>

int
main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        void *symbol = plugin ? dlsym(plugin, "count_threads") : NULL;
        int (*count)(void);

        memcpy(&count, &symbol, sizeof count);
        if (!count || count() != 7)
            return 1;
    }
    return 0;
}
#endif

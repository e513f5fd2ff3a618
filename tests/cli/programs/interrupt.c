/* Preloaded, it is a Ctrl-C in the middle of the first file that is written through stdio. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

size_t
fwrite(const void *bytes, size_t size, size_t count, FILE *file)
{
    static int has_come;
    size_t (*real)(const void *, size_t, size_t, FILE *);
    void *symbol = dlsym(RTLD_NEXT, "fwrite");

    memcpy(&real, &symbol, sizeof real);

    const size_t written = real(bytes, size, count, file);
    if (fileno(file) > STDERR_FILENO && !has_come++)
        raise(SIGINT);
    return written;
}

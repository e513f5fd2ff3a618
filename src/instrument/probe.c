/* `weft add-mpi` builds this with the compiler that it is given, and runs it. Into the file that
 * its argument names it writes three lines: the MPI's library, its family or nothing, and its
 * version. */
#include "config.h"

#include "instrument/families.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    const char *family = "";
    Dl_info library = {0};
    int length;

    MPI_Get_library_version(version, &length);
    dladdr(dlsym(RTLD_NEXT, WEFT_MPI_SYMBOL), &library);
    for (size_t i = 0; i < sizeof weft_families / sizeof *weft_families && !*family; i++)
        family = dlsym(RTLD_DEFAULT, weft_families[i].symbol) ? weft_families[i].adapter : "";

    FILE *file = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!file)
        return EXIT_FAILURE;
    fprintf(file, "%s\n%s\n%s\n", library.dli_fname ? library.dli_fname : "", family, version);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

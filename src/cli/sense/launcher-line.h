/* Tells a launcher's own words from those of the program that it starts. */
#pragma once

#include <glib.h>

/* "mpirun -n 4" of "mpirun -n 4 ./app 7". Empty unless the command starts with a known launcher,
 * and a program can be found in it. */
GStrv weft_launcher_line_dup_launcher(GStrv command);

/* The last part of the program's name. */
char *weft_launcher_line_dup_name(GStrv command);

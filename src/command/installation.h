/* Finds Weft's other files from where the running program lies, so that a build folder, a prefix
 * and a prefix that was moved all work with no variable set. */
#pragma once

#include <glib.h>
#include <locale.h>

/* Both give NULL if the file is nowhere. */
char *weft_installation_dup_program(const char *name);
char *weft_installation_dup_library(const char *name);

/* The folder with the compiled settings schema, or NULL. */
char *weft_installation_dup_schema_folder(void);

/* Takes the user's locale, and finds the translations. */
void weft_installation_set_up_locale(void);

/* For output that scripts read, whose sentences and numbers must be the same everywhere. */
static inline void
weft_installation_leave_locale(void)
{
    setlocale(LC_MESSAGES, "C");
    setlocale(LC_NUMERIC, "C");
}

/* The sources of a recorder for another MPI, or NULL. */
char *weft_installation_dup_adapter_folder(void);

/* Where those are kept that a user has built. It need not exist. */
char *weft_installation_dup_user_folder(void);

/* Names call sites from the programs' own symbols and debugging information. */
#pragma once

#include "journal/site-resolver.h"

#include <glib.h>

WeftSiteResolver *weft_symbols_new(void);
void weft_symbols_free(WeftSiteResolver *symbols);

/* A C++ name as it was written. NULL for any other, or without a C++ library to ask. */
char *weft_symbols_dup_demangled(const char *name);

/* Of the function, whatever copy or version of it @symbol is. Without one, the module and the
 * address. */
char *weft_symbols_dup_name(const char *symbol, const char *path, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSiteResolver, weft_symbols_free)

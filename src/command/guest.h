/* The options with which a user holds Weft back on a shared machine. They are for the whole
 * process, and pass to the programs that it starts as variables, which a user may also set. */
#pragma once

#include <glib.h>

/* What they are given goes into the variables, so they must be parsed before any thread starts. */
const GOptionEntry *weft_guest_get_entries(void);

/* Puts the variables into effect. */
gboolean weft_guest_settle(GError **error);

/* For one of @count processes that do the same on one host. */
void weft_guest_share_host(guint count);

/* NULL unless the user has chosen one. */
const char *weft_guest_get_index_folder(void);

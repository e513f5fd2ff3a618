/* Files and folders that people take for an OTF2 trace. Each function sets @error to what it is and
 * what to do, and returns TRUE, if it knows. */
#pragma once

#include <glib.h>

gboolean weft_impostors_explain_file(const char *path, GError **error);

/* For one without an anchor. */
gboolean weft_impostors_explain_folder(const char *folder, GError **error);

gboolean weft_impostors_is_lfs_pointer(const char *path);

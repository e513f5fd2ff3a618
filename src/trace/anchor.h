#pragma once

#include <glib.h>

#define WEFT_ANCHOR_SUFFIX ".otf2"

/* The anchor file of the archive that a user means by @path: the anchor itself, the folder that
 * holds it, or another file or folder of the archive. The result ends in WEFT_ANCHOR_SUFFIX. */
char *weft_anchor_find(const char *path, GError **error);

/* Whether the file starts as a packed run does. */
gboolean weft_packed_is_file(const char *path);

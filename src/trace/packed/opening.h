/* Opens the file of a packed run, and puts into words what is wrong with it. */
#pragma once

#include "trace/archive.h"

/* A number of events, in place of the usual limit on what a packed run may unfold into. */
#define WEFT_VARIABLE_MAX_EVENTS "WEFT_MAX_EVENTS"
#define WEFT_USUAL_MAX_EVENTS G_GUINT64_CONSTANT(2000000000)

/* For an archive that has only its anchor_path. */
gboolean weft_packed_open(WeftArchive *archive, GError **error);

/* For damage that shows only as it is unfolded. Returns FALSE. */
gboolean weft_packed_fail(const WeftArchive *archive, GError **error);

/* Whether a model of it can be held in this machine's memory. */
gboolean weft_packed_check_memory(const WeftArchive *archive, GError **error);

/* Reads what a process packed as it ran. In place of a location's events, the merged archive has
 * those pieces, which still have the process's own ids and clock. */
#pragma once

#include "pack/unfolder.h"
#include "trace/archive.h"
#include "trace/event.h"

/* Gives the events with the archive's ids and clock. WEFT_READ_FOREIGN is for a rank that did not
 * pack, and so has plain events. */
WeftReadResult weft_pieces_read(const WeftArchive *archive, OTF2_LocationRef location,
                                WeftUnfoldedOutput *output);

/* Moving about the rows of a timeline. */
#pragma once

#include "layout/view.h"

/* The rows to show so that the row of @location is in view: the present ones if it is. Where it
 * would be lost among many, they are only those around it. */
WeftScroll weft_timeline_find_scroll(const WeftRequest *request, WeftLocationId location);

/* The location of the row @distance below that of @location, as far as there is one. From
 * WEFT_NONE, it is the topmost in view. WEFT_NONE if there are no rows. */
WeftLocationId weft_timeline_find_neighbour(const WeftRequest *request, WeftLocationId location,
                                            int distance);

/* The node, process or communicator of the group that has @location. FALSE if it is in none. */
gboolean weft_timeline_find_group(const WeftRequest *request, WeftLocationId location, guint32 *id);

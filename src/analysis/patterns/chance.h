#pragma once

#include "analysis/patterns/web.h"

/* Whether a few rounds among these pairs may be a stretch of random traffic that happens to look
 * regular. Among many stretches there is always one. */
gboolean weft_web_may_be_chance(const WeftWeb *web);

/* From the first to the last post of a vertex in its ties. */
WeftSpan weft_web_get_life(const WeftWeb *web, guint32 vertex);

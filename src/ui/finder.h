/* Keeps count of the members of the session's query, and steps through them. Its signal is
 * "changed". */
#pragma once

#include "analysis/search.h"
#include "ui/session.h"

#define WEFT_TYPE_FINDER (weft_finder_get_type())
G_DECLARE_FINAL_TYPE(WeftFinder, weft_finder, WEFT, FINDER, GObject)

WeftFinder *weft_finder_new(WeftSession *session);

/* NULL without a query, or while a new one is counted. */
const WeftSearchResult *weft_finder_get_result(WeftFinder *finder);

/* From the selection, or else the playhead, and round at the ends. It waits for a search that is
 * under way. */
void weft_finder_step(WeftFinder *finder, gboolean is_forward);

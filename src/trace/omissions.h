/* What the recorder left out of a run, in sentences. */
#pragma once

#include "base/registry.h"

#include <glib.h>

/* From the texts of the property weft::omitted. It appends to an array that frees its strings. */
void weft_omissions_explain(const WeftRegistry *omissions, GPtrArray *sentences);

/* In seconds; 0 unless the network was slowed. */
double weft_omissions_get_added_latency(const WeftRegistry *omissions);

/* Whether the start or the end of the run was left out on purpose. */
gboolean weft_omissions_cut_time(const WeftRegistry *omissions);

/* What the recorder left out of a run, in sentences. */
#pragma once

#include "base/registry.h"

#include <glib.h>

/* From the texts of the property weft::omitted. It appends to an array that frees its strings. */
void weft_omissions_explain(const WeftRegistry *omissions, GPtrArray *sentences);

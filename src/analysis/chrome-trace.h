/* A run in Chrome's Trace Event Format, which Perfetto reads. A rank is a process, a call a slice,
 * and a message a flow from the call that sent it to the one that received it. */
#pragma once

#include "analysis/scope.h"

gboolean weft_chrome_trace_write(const WeftScope *scope, const char *path, GError **error);

/* A loaded trace: the counted reference to a model, for owners with unrelated lifetimes. */
#pragma once

#include "trace/model.h"

#include <glib-object.h>

#define WEFT_TYPE_TRACE (weft_trace_get_type())
G_DECLARE_FINAL_TYPE(WeftTrace, weft_trace, WEFT, TRACE, GObject)

WeftTrace *weft_trace_new_take(WeftModel *model);
const WeftModel *weft_trace_get_model(WeftTrace *trace);

/* For a model that shares tables with that of @base. */
WeftTrace *weft_trace_new_derived(WeftModel *model, WeftTrace *base);

/* NULL unless it is derived. */
WeftTrace *weft_trace_get_base(WeftTrace *trace);

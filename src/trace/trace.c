#include "config.h"

#include "trace/trace.h"

struct _WeftTrace {
    GObject parent;
    WeftModel *model;
    WeftTrace *base;
};

G_DEFINE_TYPE(WeftTrace, weft_trace, G_TYPE_OBJECT)

static void
finalize(GObject *object)
{
    weft_model_free(WEFT_TRACE(object)->model);
    g_clear_object(&WEFT_TRACE(object)->base);
    G_OBJECT_CLASS(weft_trace_parent_class)->finalize(object);
}

static void
weft_trace_class_init(WeftTraceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void
weft_trace_init(WeftTrace *trace)
{
}

WeftTrace *
weft_trace_new_take(WeftModel *model)
{
    WeftTrace *trace = g_object_new(WEFT_TYPE_TRACE, NULL);

    trace->model = model;
    return trace;
}

const WeftModel *
weft_trace_get_model(WeftTrace *trace)
{
    return trace->model;
}

WeftTrace *
weft_trace_new_derived(WeftModel *model, WeftTrace *base)
{
    WeftTrace *trace = weft_trace_new_take(model);

    trace->base = g_object_ref(base);
    return trace;
}

WeftTrace *
weft_trace_get_base(WeftTrace *trace)
{
    return trace->base;
}

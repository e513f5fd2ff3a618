/* From the totals of a run: the options of `weft record` that would keep its trace under a size. */
#pragma once

#include "trace/model.h"

#define WEFT_USUAL_FIT G_GUINT64_CONSTANT(1000000000)

typedef enum {
    WEFT_FIT_LEAVING_OUT,
    WEFT_FIT_WINDOW, /* It takes the events to be spread evenly. */
    WEFT_FIT_NEWEST,
} WeftFitKind;

typedef struct {
    WeftFitKind kind;
    char *options; /* As they could be pasted into a shell. */
    guint64 bytes;
} WeftFit;

/* An array of WeftFit, which is empty if the whole trace fits. */
GArray *weft_fitting_list(const WeftModel *model, guint64 size);

/* As an option takes it, exactly. */
char *weft_fitting_dup_size(guint64 size);

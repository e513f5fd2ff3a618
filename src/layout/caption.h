/* A picture says what it covers and what it leaves out. */
#pragma once

#include "layout/view.h"

#define WEFT_CAPTION_HEIGHT 28.0
#define WEFT_MARGIN 10.0

/* "64 B to 1 KiB", "at least 1 ms" */
char *weft_caption_dup_count_bounds(WeftBounds bounds);
char *weft_caption_dup_size_bounds(WeftBounds bounds);
char *weft_caption_dup_duration_bounds(WeftBounds nanoseconds);

/* "Only #7: even ranks; tag 3"; NULL without a filter. */
char *weft_caption_dup_filter(const WeftModel *model, const WeftFilter *filter);

/* A line at the top with @title, the scope's time and its filter. */
void weft_caption_lay_out(const WeftRequest *request, const WeftScope *scope, const char *title,
                          WeftScene *scene);

/* Why the scope has no messages. */
const char *weft_caption_explain_no_messages(const WeftScope *scope);

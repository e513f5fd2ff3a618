/* Says in words what a shape stands for. */
#pragma once

#include "layout/scene.h"
#include "trace/model.h"

/* Plain text: a title, then a line for each fact; or NULL if there is nothing to say. @span is the
 * time that the pointer covers: one pixel of a timeline, or the playhead. */
char *weft_description_dup(const WeftModel *model, WeftSubject subject, WeftSpan span);

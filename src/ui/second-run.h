/* A second run under the timeline, to compare the session's with. The two zoom together, with the
 * ends of their MPI_Init aligned. */
#pragma once

#include "ui/notice.h"
#include "ui/session.h"

/* It is hidden until the action "compare" or "compare-path" that it adds gives it a trace. */
GtkWidget *weft_second_run_new(WeftSession *session, GActionMap *actions, WeftNotice *notice);

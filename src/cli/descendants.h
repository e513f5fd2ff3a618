#pragma once

#include <glib.h>

/* Sends a signal to every living process below this one, and returns their number. With
 * PR_SET_CHILD_SUBREAPER, orphans stay below it. */
guint weft_descendants_signal(int signal);

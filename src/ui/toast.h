#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

/* Returns @child in a container that shows the session's hints over it, each for a moment. */
GtkWidget *weft_toast_wrap(GtkWidget *child, WeftSession *session);

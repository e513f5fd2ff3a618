#pragma once

#include "ui/canvas.h"

/* Many shortcuts are plain letters, so in @window the widget with the focus gets each key first,
 * and accelerators only what it leaves. */
void weft_window_keys_attach(GtkWindow *window, WeftCanvas *timeline);

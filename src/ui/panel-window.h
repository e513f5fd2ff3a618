/* An animation or a topology in a window of its own, on the playhead of the window that it came
 * from. It closes with that. */
#pragma once

#include "ui/canvas.h"

void weft_panel_window_open(WeftCanvas *panel);

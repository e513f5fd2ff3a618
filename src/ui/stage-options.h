#pragma once

#include "ui/canvas.h"

/* The controls of an animation, a topology or a pattern. They are still to be bound as a form. */
GtkWidget *weft_stage_options_new(WeftCanvas *canvas);

/* Gives a session its diagnosis, and mends its clocks. Both run in the background. */
#pragma once

#include "ui/canvas.h"

/* For the session of @timeline, once that has shown a trace's first picture. */
void weft_diagnoser_attach(WeftCanvas *timeline);

/* A switch between the session's trace as it is in the file, and with mended clocks. */
GAction *weft_diagnoser_new_clock_switch(WeftSession *session);

/* Does with a model what a user might, and checks what must hold for any. */
#pragma once

#include "layout/view.h"

#define WEFT_FUZZ_EVERYTHING G_MAXUINT

/* The report, and the one of the views and other uses that @choice picks, unless it is that. */
void weft_fuzz_exercise(const WeftModel *model, const char *path, guint choice);

/* Lays it out, points into it, and paints it. */
void weft_fuzz_show(const WeftView *view, const WeftRequest *request);

/* It says something, in UTF-8, and cannot steer a terminal. */
void weft_fuzz_check_text(const char *text);

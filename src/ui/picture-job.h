/* Lays out and paints one picture for a canvas. */
#pragma once

#include "render/painter.h"
#include "ui/job.h"

typedef struct {
    WeftJob job;
    const WeftView *view;
    WeftRequest request;
    const char *font_family; /* interned */
    WeftStyle style;
    gpointer owner;
    cairo_surface_t
        *image; /* One to paint into again, if it has the right size; then the result. */
    WeftScene *scene;
} WeftPictureJob;

void weft_picture_job_run(WeftJob *job);
void weft_picture_job_clear(WeftJob *job);

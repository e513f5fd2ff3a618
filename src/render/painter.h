/* Paints scenes. */
#pragma once

#include "render/typesetter.h"

typedef struct {
    WeftTypesetter *typesetter;
    WeftStyle style;
} WeftPainter;

/* An image to paint a scene of that size into. Check its status: a huge one fails. */
cairo_surface_t *weft_painter_new_image(double width, double height, double scale);

/* The fast way, into such an image. */
void weft_painter_paint_image(const WeftPainter *painter, const WeftScene *scene,
                              cairo_surface_t *image);

/* Onto anything: a document, or over a picture. */
void weft_painter_paint(const WeftPainter *painter, const WeftScene *scene, cairo_t *cairo);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)

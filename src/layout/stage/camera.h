/* Moving the camera of a stage. It never leaves the ranks, or shows less than all of them small. */
#pragma once

#include "layout/scene.h"

/* What lies at @point of @stage stays there. A @factor above 1 zooms in. */
void weft_camera_zoom(WeftCamera *camera, WeftBox stage, double factor, WeftPoint point);

/* The picture moves by that many pixels. */
void weft_camera_pan(WeftCamera *camera, WeftBox stage, WeftPoint shift);

/* The front of a grid of three dimensions follows a drag by that many pixels. */
void weft_camera_turn(WeftSettings *settings, WeftPoint shift);

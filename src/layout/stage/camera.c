#include "config.h"

#include "layout/stage/camera.h"

#include "layout/geometry.h"

#include <math.h>

#define DEGREES_PER_PIXEL 0.4
#define FULL_TURN 360.0

void
weft_camera_pan(WeftCamera *camera, WeftBox stage, WeftPoint shift)
{
    const double reach = 1 - 1 / camera->zoom;

    camera->x = CLAMP(camera->x - 2 * shift.x / stage.width / camera->zoom, -reach, reach) + 0.0;
    camera->y = CLAMP(camera->y - 2 * shift.y / stage.height / camera->zoom, -reach, reach) + 0.0;
}

void
weft_camera_zoom(WeftCamera *camera, WeftBox stage, double factor, WeftPoint point)
{
    const WeftPoint middle = weft_box_get_centre(stage);
    const double before = camera->zoom;

    camera->zoom = CLAMP(before * factor, 1, WEFT_MAX_ZOOM);
    weft_camera_pan(camera, stage,
                    weft_point_move((WeftPoint){0},
                                    (WeftPoint){point.x - middle.x, point.y - middle.y},
                                    1 - camera->zoom / before));
}

void
weft_camera_turn(WeftSettings *settings, WeftPoint shift)
{
    settings->turn = remainder(settings->turn - shift.x * DEGREES_PER_PIXEL, FULL_TURN);
    settings->tilt =
        CLAMP(settings->tilt + shift.y * DEGREES_PER_PIXEL, -WEFT_MAX_TILT, WEFT_MAX_TILT);
}

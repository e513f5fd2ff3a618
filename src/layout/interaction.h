/* What choosing a shape does, as a change of settings. Pointer and keyboard share it. */
#pragma once

#include "layout/view.h"

/* A track becomes the call at @point, or nothing. Any other subject stays as it is. */
WeftSubject weft_interaction_resolve(const WeftModel *model, const WeftScene *scene,
                                     WeftSubject subject, WeftPoint point);

/* For a subject of @scene that is no track. */
void weft_interaction_activate(WeftSettings *settings, const WeftScene *scene, WeftSubject subject);

/* Shows the bookmark's range, or moves its moment into the middle. */
void weft_interaction_go_to_bookmark(WeftSettings *settings, guint position);

/* The box that can be chosen next in @direction from @from, or the first of all without that. NULL
 * if there is none. */
const WeftShape *weft_interaction_find_neighbour(const WeftScene *scene, const WeftBox *from,
                                                 WeftPoint direction);

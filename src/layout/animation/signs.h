/* How each sign looks. The picture and its legend both draw them from here. */
#pragma once

#include "layout/stage/route.h"

typedef struct {
    WeftSign sign;
    WeftInk ink;
    WeftPoint centre;
    double size; /* Its radius; for one that goes around a rank, the rank's. */
    double opacity;
    WeftSubject subject;
} WeftMark;

#define WEFT_DASH 3.5

/* One of its shapes carries the sign and the subject. */
void weft_sign_add(WeftMark mark, WeftScene *scene);

/* A small disc on a rank's rim, with a letter or a number if there is room. */
void weft_sign_add_badge(WeftMark mark, const char *text, WeftScene *scene);

/* Of the root's badge, or the last arrival's. */
const char *weft_sign_get_letter(WeftSign sign);

/* What it has unless it takes that of a message, a communicator or a rank. */
WeftInk weft_sign_get_ink(WeftSign sign);

/* The radius of that many bytes on @stage. It grows with their logarithm. */
double weft_sign_weigh(const WeftStage *stage, double bytes);

/* Small text on a patch of background. */
void weft_sign_add_tag(const WeftRequest *request, WeftMark mark, WeftAlign align, const char *text,
                       WeftScene *scene);

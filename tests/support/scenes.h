/* Asking scenes what they show, with type in which each character is six pixels wide. */
#pragma once

#include "layout/view.h"
#include "support/script.h"

/* The whole run, in 1000 by 400 pixels. */
WeftRequest weft_test_make_request(const WeftModel *model);

/* By the keys and texts of fields, in pairs, up to a NULL. */
void weft_test_set(WeftRequest *request, const char *key, ...) G_GNUC_NULL_TERMINATED;

/* The picture with its overlay. */
WeftScene *weft_test_lay_out(const WeftView *view, const WeftRequest *request);

/* Passes over @skipped of them, and over lanes. NULL if there are no more. */
const WeftShape *weft_test_find_shape(const WeftScene *scene, WeftShapeKind kind,
                                      WeftSubjectKind subject, guint skipped);
guint weft_test_count_shapes(const WeftScene *scene, WeftShapeKind kind, WeftInk ink);

/* Where that text is. It must be there. */
WeftPoint weft_test_find_text(const WeftScene *scene, const char *text);

/* All texts between bars. It also checks that each lies inside the picture. */
char *weft_test_dup_texts(const WeftScene *scene);
void weft_test_assert_texts(const WeftScene *scene, const char *part);

guint weft_test_get_share(const WeftScene *scene, const WeftShape *strip, guint column, guint ink);
void weft_test_assert_tooltip(const WeftRequest *request, const WeftScene *scene, WeftPoint point,
                              const char *expected);
void weft_test_click(WeftRequest *request, const WeftScene *scene, WeftPoint point);

static inline void
weft_test_clear_request(WeftRequest *request)
{
    weft_settings_clear(&request->settings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftRequest, weft_test_clear_request)

/* A view of the whole run at that many nanoseconds. */
WeftScene *weft_test_lay_out_at(const WeftView *view, WeftRequest *request, double nanoseconds);

/* Of those that stand for something, and so not in the legend. NULL if there are no more. */
const WeftShape *weft_test_find_sign(const WeftScene *scene, WeftSign sign, guint skipped);
guint weft_test_count_signs(const WeftScene *scene, WeftSign sign);

/* Of a disc or a box; the end of a line. */
WeftPoint weft_test_get_place(const WeftShape *shape);

/* It must be there. */
const WeftShape *weft_test_find_seat(const WeftScene *scene, WeftLocationId location);
WeftPoint weft_test_locate_seat(const WeftScene *scene, WeftLocationId location);

/* The location whose seat is nearest. */
WeftLocationId weft_test_find_nearest(const WeftScene *scene, WeftPoint point);

/* Those nearest to each such sign, in rising order: "0 2 2". */
void weft_test_assert_signs_at(const WeftScene *scene, WeftSign sign, const char *expected);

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

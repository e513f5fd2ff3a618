/* Each setting as a key and a text. Saved views, the options of commands and the window's controls
 * all go through these, so they agree. Keys and texts are the same in every locale. */
#pragma once

#include "layout/settings/settings.h"

/* In the order in which they must be set. NULL after the last. */
const char *weft_fields_get_key(guint position);

gboolean weft_fields_have_key(const char *key);

/* Errors name @option. Without a model, only the form of the text is checked. An empty text gives
 * what stands for "none" or "all". */
gboolean weft_fields_set(WeftSettings *settings, const WeftModel *model, const char *key,
                         const char *option, const char *text, GError **error);

char *weft_fields_dup_text(const WeftSettings *settings, const WeftModel *model, const char *key);

/* Whether a picture can tell the ends of such a range apart. */
gboolean weft_range_is_wide_enough(double from_s, double to_s);

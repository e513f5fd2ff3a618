#pragma once

#include <glib.h>

/* Makes any bytes safe to show: valid UTF-8, in which each control character has become its
 * visible symbol. Every name enters the model through this, so no output has to fear one. */
char *weft_text_dup_printable(const char *bytes);

/* Whether @part is in @text, whatever the case. In @part, * stands for any characters. */
gboolean weft_text_contains(const char *text, const char *part);

/* The same for the whole of @text. */
gboolean weft_text_matches(const char *text, const char *pattern);

/* As one word that could be pasted into a shell. */
char *weft_text_dup_for_shell(const char *text);

/* The one of @words, which end in NULL, that @typed is most likely a slip for; or NULL. */
const char *weft_text_find_nearest(const char *typed, const char *const *words);

/* Text for people, on standard output. */
#pragma once

#include <glib.h>

/* Wraps @text. Its first line starts with @lead, and the others are indented as far. */
void weft_prose_print(const char *lead, const char *text);

/* Fills up to @width characters: on the left if that is positive, else on the right. Takes @text.
 */
void weft_prose_take_cell(int width, char *text);

/* A number that any JSON parser reads, for `weft` and the programs that it becomes. */
#pragma once

#include <json-glib/json-glib.h>
#include <math.h>
#include <string.h>

/* JSON-GLib 1.6 would write "1e-08.0". The next double has a point of its own. */
static inline void
weft_json_put_number(JsonBuilder *json, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    while (strchr(g_ascii_dtostr(text, sizeof text, number), 'e') && !strchr(text, '.'))
        number = nextafter(number, 0);
    if (isfinite(number))
        json_builder_add_double_value(json, number);
    else
        json_builder_add_null_value(json);
}

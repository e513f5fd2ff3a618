/* What is kept from one start to the next, in GSettings. Where its schema is not to be found,
 * nothing is kept, and all else works. */
#pragma once

#include <gio/gio.h>

/* @schema_folder is searched before the system's, and may be NULL. */
void weft_preferences_open(const char *schema_folder);
void weft_preferences_close(void);

/* NULL if nothing is kept. */
GVariant *weft_preferences_get(const char *key);
double weft_preferences_get_number(const char *key, double fallback);

/* It takes a floating @value. */
void weft_preferences_set(const char *key, GVariant *value);

/* Keeps the state of @action under its name, and starts it in the state that was kept. */
void weft_preferences_keep_action(GAction *action);

/* The desktop's own choice of light or dark, as "color-scheme"; NULL if it has none. */
GSettings *weft_preferences_new_desktop(void);

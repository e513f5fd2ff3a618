/* The members of the commands' JSON. What is not known is null. */
#pragma once

#include "analysis/diagnosis/efficiency.h"

#include <json-glib/json-glib.h>

void weft_json_add_count(JsonBuilder *json, const char *key, guint64 count);
/* An empty text is not known. */
void weft_json_add_text(JsonBuilder *json, const char *key, const char *text);
/* Without a key, it is an element of a list. */
void weft_json_add_number(JsonBuilder *json, const char *key, double number);
void weft_json_add_texts(JsonBuilder *json, const char *key, const GPtrArray *texts);
void weft_json_add_efficiency(JsonBuilder *json, const WeftEfficiency *efficiency);
void weft_json_begin_list(JsonBuilder *json, const char *key);
void weft_json_begin_object(JsonBuilder *json, const char *key);

/* Ends the outermost object. */
void weft_json_print(JsonBuilder *json);

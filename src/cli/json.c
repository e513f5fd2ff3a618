#include "config.h"

#include "cli/json.h"

#include "command/json-number.h"

#include <math.h>
#include <stdio.h>

void
weft_json_add_count(JsonBuilder *json, const char *key, guint64 count)
{
    json_builder_set_member_name(json, key);
    /* Only garbage in a trace adds up to more. */
    if (count > G_MAXINT64)
        json_builder_add_null_value(json);
    else
        json_builder_add_int_value(json, (gint64)count);
}

void
weft_json_add_text(JsonBuilder *json, const char *key, const char *text)
{
    json_builder_set_member_name(json, key);
    if (*text)
        json_builder_add_string_value(json, text);
    else
        json_builder_add_null_value(json);
}

void
weft_json_begin_list(JsonBuilder *json, const char *key)
{
    json_builder_set_member_name(json, key);
    json_builder_begin_array(json);
}

void
weft_json_begin_object(JsonBuilder *json, const char *key)
{
    json_builder_set_member_name(json, key);
    json_builder_begin_object(json);
}

void
weft_json_add_number(JsonBuilder *json, const char *key, double number)
{
    if (key)
        json_builder_set_member_name(json, key);
    weft_json_put_number(json, number);
}

void
weft_json_add_texts(JsonBuilder *json, const char *key, const GPtrArray *texts)
{
    weft_json_begin_list(json, key);
    for (guint i = 0; i < texts->len; i++)
        json_builder_add_string_value(json, texts->pdata[i]);
    json_builder_end_array(json);
}

void
weft_json_add_efficiency(JsonBuilder *json, const WeftEfficiency *efficiency)
{
    weft_json_begin_object(json, "efficiency");
    weft_json_add_number(json, "parallel", efficiency->parallel);
    weft_json_add_number(json, "load_balance", efficiency->load_balance);
    weft_json_add_number(json, "communication", efficiency->communication);
    weft_json_add_number(json, "serialisation", efficiency->serialisation);
    weft_json_add_number(json, "transfer", efficiency->transfer);
    weft_json_add_number(json, "mpi", efficiency->mpi);
    weft_json_add_number(json, "openmp", efficiency->openmp);
    weft_json_add_number(json, "offload", efficiency->offload);
    json_builder_end_object(json);
}

void
weft_json_print(JsonBuilder *json)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json_builder_end_object(json));
    g_autofree char *text = json_to_string(root, TRUE);

    puts(text);
}

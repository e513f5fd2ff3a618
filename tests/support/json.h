/* Looks into the JSON that a command prints. */
#pragma once

#include <json-glib/json-glib.h>

/* @path is a JSONPath with exactly one match, such as "$.programs[0].name". */
static inline JsonNode *
weft_test_dup_match(const char *text, const char *path)
{
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    g_autoptr(JsonNode) matches = root ? json_path_query(path, root, NULL) : NULL;

    g_assert_nonnull(matches);
    g_assert_cmpuint(json_array_get_length(json_node_get_array(matches)), ==, 1);
    return json_array_dup_element(json_node_get_array(matches), 0);
}

/* -1 for null. */
static inline double
weft_test_get_number(const char *text, const char *path)
{
    g_autoptr(JsonNode) node = weft_test_dup_match(text, path);

    return json_node_is_null(node) ? -1 : json_node_get_double(node);
}

static inline void
weft_test_assert_text(const char *text, const char *path, const char *expected)
{
    g_autoptr(JsonNode) node = weft_test_dup_match(text, path);

    g_assert_cmpstr(json_node_get_string(node), ==, expected);
}

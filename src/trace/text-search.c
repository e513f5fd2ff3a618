#include "config.h"

#include "trace/text.h"

gboolean
weft_text_matches(const char *text, const char *pattern)
{
    g_autofree char *folded_text = g_utf8_casefold(text, -1);
    g_autofree char *folded_pattern = g_utf8_casefold(pattern, -1);

    return g_pattern_match_simple(folded_pattern, folded_text);
}

gboolean
weft_text_contains(const char *text, const char *part)
{
    g_autofree char *pattern = g_strconcat("*", part, "*", NULL);

    return weft_text_matches(text, pattern);
}

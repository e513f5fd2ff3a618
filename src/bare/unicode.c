/* UTF-8. */
#include "config.h"

#include "bare/glib.h"

enum {
    MOST_BYTES = 4,
    PAYLOAD_BITS = 6,
    PAYLOAD = 0x3F,
    FOLLOWER = 0x80,
    FIRST_SURROGATE = 0xD800,
    LAST_SURROGATE = 0xDFFF,
    REPLACEMENT = 0xFFFD,
};

/* By the number of bytes. */
static const gunichar firsts[] = {0, 0, 0x80, 0x800, 0x10000, 0x110000};
static const guint8 leads[] = {0, 0, 0xC0, 0xE0, 0xF0, 0xF8};

static guint
decode(const char *text, gunichar *character)
{
    const guint8 *bytes = (const guint8 *)text;
    guint length = 1;

    while (length <= MOST_BYTES && bytes[0] >= leads[length + 1])
        length++;
    *character = (gunichar)(bytes[0] - leads[length]);
    for (guint i = 1; i < length; i++) {
        if ((bytes[i] & ~PAYLOAD) != FOLLOWER)
            return 0;
        *character = *character << PAYLOAD_BITS | (bytes[i] & PAYLOAD);
    }
    return length <= MOST_BYTES && *character >= firsts[length] &&
                   *character < firsts[length + 1] &&
                   (*character < FIRST_SURROGATE || *character > LAST_SURROGATE)
               ? length
               : 0;
}

guint
weft_bare_measure_character(const char *text)
{
    return decode(text, &(gunichar){0});
}

gunichar
g_utf8_get_char(const char *text)
{
    gunichar character;

    return decode(text, &character) ? character : REPLACEMENT;
}

GString *
g_string_append_unichar(GString *string, gunichar character)
{
    char bytes[MOST_BYTES];
    guint length = 1;

    while (length < MOST_BYTES && character >= firsts[length + 1])
        length++;
    for (guint i = length; i-- > 1; character >>= PAYLOAD_BITS)
        bytes[i] = (char)(FOLLOWER | (character & PAYLOAD));
    bytes[0] = (char)(leads[length] | character);
    return g_string_append_len(string, bytes, length);
}

char *
g_utf8_make_valid(const char *text, gssize length)
{
    GString *valid = g_string_new(NULL);

    for (; *text; text += MAX(weft_bare_measure_character(text), 1))
        g_string_append_unichar(valid, g_utf8_get_char(text));
    return g_string_free(valid, FALSE);
}

gboolean
g_utf8_validate(const char *text, gssize length, const char **end)
{
    const char *limit = text + (length < 0 ? strlen(text) : (gsize)length);

    while (text < limit && *text && weft_bare_measure_character(text) > 0 &&
           g_utf8_next_char(text) <= limit)
        text = g_utf8_next_char(text);
    if (end)
        *end = text;
    return text == limit;
}

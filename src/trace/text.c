#include "config.h"

#include "trace/text.h"

enum {
    SYMBOL_FOR_NUL = 0x2400, /* The symbols for the other C0 controls follow it in order. */
    SYMBOL_FOR_DELETE = 0x2421,
    REPLACEMENT_CHARACTER = 0xFFFD,
    LEAST_TYPED = 3,
    LETTERS_PER_SLIP = 6,
};

/* Line separators, and the overrides that would reverse the text around a name. */
static gboolean
disturbs_layout(gunichar character)
{
    return (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static gunichar
printable(gunichar character)
{
    if (character < ' ')
        return SYMBOL_FOR_NUL + character;
    if (character == 0x7F)
        return SYMBOL_FOR_DELETE;
    if (g_unichar_iscntrl(character) || disturbs_layout(character))
        return REPLACEMENT_CHARACTER;
    return character;
}

char *
weft_text_dup_printable(const char *bytes)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    GString *text = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(text, printable(g_utf8_get_char(at)));
    return g_string_free(text, FALSE);
}

char *
weft_text_dup_for_shell(const char *text)
{
    const gsize n_plain = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+=,:@%");

    return n_plain > 0 && !text[n_plain] ? g_strdup(text) : g_shell_quote(text);
}

/* A swap of two neighbours is one slip. */
static gsize
count_slips(const char *a, const char *b)
{
    const gsize width = strlen(b) + 1;
    g_autofree gsize *costs = g_new0(gsize, (strlen(a) + 1) * width);
    gsize *at = costs;

    for (gsize i = 0; i <= strlen(a); i++) {
        for (gsize j = 0; j < width; j++, at++) {
            if (i == 0 || j == 0) {
                *at = i + j;
                continue;
            }
            *at = MIN(MIN(at[-1], *(at - width)) + 1,
                      *(at - width - 1) + (g_ascii_tolower(a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *at = MIN(*at, *(at - 2 * width - 2) + 1);
        }
    }
    return at[-1];
}

const char *
weft_text_find_nearest(const char *typed, const char *const *words)
{
    const char *nearest = NULL;
    gsize least = strlen(typed) / LETTERS_PER_SLIP + 2;

    for (; *words && strlen(typed) >= LEAST_TYPED; words++) {
        const gboolean is_start =
            g_str_has_prefix(*words, typed) || g_str_has_prefix(typed, *words);
        const gsize count = is_start ? 1 : count_slips(typed, *words);

        nearest = count < least ? *words : nearest;
        least = MIN(count, least);
    }
    return nearest;
}

#include "config.h"

#include "cli/prose.h"

#include <stdio.h>

enum {
    LINE_WIDTH = 80,
    LONGEST_UNIT = 3,
};

void
weft_prose_print(const char *lead, const char *text)
{
    const int indent = (int)g_utf8_strlen(lead, -1);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    glong column = indent;

    fputs(lead, stdout);
    for (char **word = words; *word; word++) {
        const glong length = g_utf8_strlen(*word, -1);

        /* A number stays with its unit. */
        if (word > words && column + 1 + length > LINE_WIDTH &&
            (length > LONGEST_UNIT || !g_ascii_isdigit(word[-1][0]))) {
            printf("\n%*s", indent, "");
            column = indent;
        } else if (word > words) {
            putchar(' ');
            column++;
        }
        fputs(*word, stdout);
        column += length;
    }
    putchar('\n');
}

void
weft_prose_take_cell(int width, char *text)
{
    const int room = (int)MAX(ABS(width) - g_utf8_strlen(text, -1), 1);

    printf("%*s%s%*s", width > 0 ? room : 0, "", text, width > 0 ? 0 : room, "");
    g_free(text);
}

/* The lines of a program's source around a call site. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;
    guint first_line;
    GPtrArray *lines; /* Safe to show, and without the indent that they share. */
} WeftSourceExcerpt;

/* Looks for @file where the trace says, then under @folder and the two above it, since traces and
 * sources move. NULL unless it finds a text file that has that line. It may block. */
WeftSourceExcerpt *weft_excerpt_read(const char *file, guint line, const char *folder);
void weft_excerpt_free(WeftSourceExcerpt *excerpt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSourceExcerpt, weft_excerpt_free)

/* --ranks, --from and --to, where they say what to load. */
#pragma once

#include "trace/excerpt.h"

/* All zeros is the whole run. */
typedef struct {
    char *ranks;
    char *from;
    char *to;
    GArray *ranges;
} WeftExcerptOptions;

/* Three entries of an array of GOptionEntry. */
#define WEFT_EXCERPT_ENTRIES(options)                                                              \
    weft_excerpt_options_get_entry((options), 0), weft_excerpt_options_get_entry((options), 1),    \
        weft_excerpt_options_get_entry((options), 2)

GOptionEntry weft_excerpt_options_get_entry(WeftExcerptOptions *options, guint position);

/* @excerpt borrows from @options. */
gboolean weft_excerpt_options_parse(WeftExcerptOptions *options, WeftExcerpt *excerpt,
                                    GError **error);
void weft_excerpt_options_clear(WeftExcerptOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftExcerptOptions, weft_excerpt_options_clear)

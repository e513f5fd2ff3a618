/* A part of a run as a model of its own: some ranks, for some time.
 *
 * It is cut from a model whose messages and collectives are matched already, so every pair in it is
 * a true one. Ranks keep their numbers and times stay as they are. A rank that is left out has no
 * locations, and the time that is left out looks as if recording had been paused. */
#pragma once

#include "trace/model.h"

#include <math.h>

typedef struct {
    const GArray *ranks; /* of rising WeftRowRange; NULL for all */
    double from_s;       /* Either may be NAN. */
    double to_s;
} WeftExcerpt;

#define WEFT_WHOLE_RUN ((WeftExcerpt){NULL, NAN, NAN})

static inline gboolean
weft_excerpt_cuts_time(const WeftExcerpt *excerpt)
{
    return !isnan(excerpt->from_s) || !isnan(excerpt->to_s);
}

static inline gboolean
weft_excerpt_is_whole(const WeftExcerpt *excerpt)
{
    return !excerpt->ranks && !weft_excerpt_cuts_time(excerpt);
}

gboolean weft_excerpt_has_process(const WeftExcerpt *excerpt, WeftProcessId process);
WeftSpan weft_excerpt_get_span(const WeftExcerpt *excerpt, const WeftModel *model);

/* Members count their teams, so a cut must not fall inside one. */
WeftSpan weft_excerpt_widen_to_teams(const WeftModel *source, const WeftProcess *process,
                                     WeftSpan span);

/* The steps of @table during @span, which counts from its start, in a table that is not indexed. */
WeftCallTable weft_excerpt_cut_calls(const WeftCallTable *table, WeftSpan span, WeftStore *store);

void weft_excerpt_warn_of_absent_ranks(WeftModel *model);

/* It shares nothing with @source. It fails if it would have no rank or no time. */
WeftModel *weft_excerpt_cut(const WeftExcerpt *excerpt, const WeftModel *source, GError **error);

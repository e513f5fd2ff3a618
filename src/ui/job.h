/* Work that would hold up the main loop. A job runs on another thread with its own copy of the
 * session's settings, and finishes in the main loop unless it was cancelled. Embed it at the head
 * of a struct with what it needs and what it makes. */
#pragma once

#include "ui/session.h"

typedef struct WeftJob WeftJob;

typedef struct {
    gsize size;
    void (*run)(WeftJob *job);
    void (*finish)(WeftJob *job);
    void (*clear)(WeftJob *job); /* May be NULL. */
} WeftJobKind;

struct WeftJob {
    const WeftJobKind *kind;
    WeftTrace *trace;
    const WeftModel *model;
    WeftSettings settings;
    WeftMemo *memo;
    WeftDiagnosis *diagnosis; /* or NULL, like the next */
    WeftComparison *comparison;
    WeftProgress progress;
    gint64 started_us;
    WeftJob **slot;
};

/* The rest of it is zeros. */
WeftJob *weft_job_new(const WeftJobKind *kind, WeftSession *session);

/* It takes the place of the job in *@slot, which is cancelled, and stays there until it finishes.
 * So whoever owns the slot must cancel it before going away. */
void weft_job_start(WeftJob *job, WeftJob **slot);
void weft_job_cancel(WeftJob **slot);

/* Lets it run to its end, but not finish. */
void weft_job_detach(WeftJob **slot);

/* How many have not finished yet. */
guint weft_job_count(void);

/* Before the program ends. */
void weft_job_wait_for_all(void);

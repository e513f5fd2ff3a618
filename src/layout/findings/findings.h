/* A diagnosis in words: the few things that are worth a user's attention. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

typedef enum {
#define WEFT_FINDING_KIND(KIND, key, title, advice) WEFT_FINDING_##KIND,
#include "layout/findings/kinds.def"
#undef WEFT_FINDING_KIND
    WEFT_N_FINDING_KINDS,
} WeftFindingKind;

typedef struct {
    WeftFindingKind kind;
    double cost;           /* In ticks, summed over ranks; 0 for a fault that cost nothing here. */
    WeftInstance instance; /* The worst. */
    WeftInstance cause;    /* Without a location if there is none. */
    char *text;
    const char *advice;
    guint pattern;         /* The number, from 1, of the pattern that it is a fault of; or 0. */
    gboolean is_of_totals; /* Its instance names only a location. */
    char *function;        /* That samples blame, or NULL. */
} WeftFinding;

/* An array of WeftFinding, the dearest first. The diagnosis must have all parts of a report. */
GArray *weft_findings_list(const WeftDiagnosis *diagnosis);

/* Sentences on what makes its figures doubtful. */
GPtrArray *weft_findings_list_doubts(const WeftDiagnosis *diagnosis);

/* For JSON: never translated. */
const char *weft_finding_kind_get_key(WeftFindingKind kind);
const char *weft_finding_kind_get_title(WeftFindingKind kind);

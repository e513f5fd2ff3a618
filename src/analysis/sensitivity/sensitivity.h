/* The figures of an experiment. docs/sensitivity.md defines each. */
#pragma once

#include "analysis/sensitivity/estimate.h"
#include "analysis/sensitivity/experiment.h"

/* A program tolerates what slows it by less than the first, and is sensitive beyond the second. */
#define WEFT_TOLERATED_SLOWDOWN 1.05
#define WEFT_NOTABLE_SLOWDOWN 1.10

typedef enum {
    WEFT_FACTOR_LATENCY,
    WEFT_FACTOR_BANDWIDTH,
    WEFT_FACTOR_LOAD,
    WEFT_N_FACTORS,
} WeftFactor;

typedef enum {
    WEFT_VERDICT_UNMEASURED,
    WEFT_VERDICT_NO,
    WEFT_VERDICT_UNCLEAR,
    WEFT_VERDICT_YES,
} WeftVerdict;

typedef enum {
    WEFT_CLASS_NOISE,
    WEFT_CLASS_NEITHER,
    WEFT_CLASS_SENSITIVE,
    WEFT_CLASS_DISRUPTIVE,
    WEFT_CLASS_BOTH,
} WeftSensitivityClass;

typedef struct {
    double level;
    guint n_runs;
    WeftEstimate seconds;
    WeftEstimate joules;
    WeftEstimate slowdown; /* For a load, against its control. */
    /* For a load: the same against the quiet runs, and its control's. */
    WeftEstimate whole_slowdown;
    WeftEstimate control_slowdown;
} WeftResponsePoint;

typedef struct {
    GArray *points; /* of WeftResponsePoint, the mildest first */
    /* The level at which the slowdown reaches what is tolerated. NAN is beyond the harshest. Low is
     * the milder end, which for a bandwidth is the larger. */
    WeftEstimate tolerance;
    WeftVerdict verdict;
} WeftResponse;

typedef struct {
    const WeftExperiment *experiment;
    guint n_failed;
    guint n_left;
    WeftEstimate seconds;
    WeftEstimate joules;
    WeftEstimate quiet_spread;
    WeftEstimate loaded_spread;
    WeftResponse responses[WEFT_N_FACTORS];
    /* How much the reference load is slowed: against its stand-in, as a whole, and by that. */
    WeftEstimate disruption;
    WeftEstimate whole_disruption;
    WeftEstimate control_disruption;
    gboolean shares_cores; /* A load that only computes does much harm too. */
    WeftVerdict is_sensitive;
    WeftVerdict is_disruptive;
    WeftSensitivityClass class;
} WeftSensitivity;

/* It borrows @experiment. */
WeftSensitivity *weft_sensitivity_new(const WeftExperiment *experiment);
void weft_sensitivity_free(WeftSensitivity *sensitivity);

/* The harshest that was run, or NULL. */
const WeftResponsePoint *weft_response_get_last(const WeftResponse *response);

/* Whether the two, side by side, would each leave the other alone. */
WeftVerdict weft_sensitivity_may_share(const WeftSensitivity *one, const WeftSensitivity *other);

/* For JSON and CSV: never translated. */
const char *weft_factor_get_key(WeftFactor factor);
const char *weft_verdict_get_key(WeftVerdict verdict);
const char *weft_sensitivity_class_get_key(WeftSensitivityClass class);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSensitivity, weft_sensitivity_free)

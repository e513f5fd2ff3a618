/* How long a run would take in a scenario, and how that depends on the latency. docs/prediction.md
 * defines each figure. */
#pragma once

#include "analysis/prediction/scenario.h"
#include "analysis/prediction/timetable.h"

enum {
    WEFT_N_TOLERANCES = 3,
    WEFT_MAX_CURVE_POINTS = 11,
};

/* What a trace has that the simulation gets wrong or leaves out. */
typedef enum {
    WEFT_CAVEAT_NO_COMMUNICATION,
    WEFT_CAVEAT_UNFINISHED,
    WEFT_CAVEAT_CLOCKS,
    WEFT_CAVEAT_CYCLES,
    WEFT_CAVEAT_RECONSTRUCTED,
    WEFT_CAVEAT_UNMATCHED,
    WEFT_CAVEAT_WILDCARDS,
    WEFT_CAVEAT_POLLING,
    WEFT_CAVEAT_ONE_SIDED,
    WEFT_CAVEAT_IO,
    WEFT_CAVEAT_THREADED_MPI,
    WEFT_CAVEAT_THREADED_WORK,
    WEFT_CAVEAT_UNKNOWN_LATENCY,
    WEFT_CAVEAT_LEAST_LATENCY,
    WEFT_CAVEAT_UNKNOWN_BANDWIDTH,
    WEFT_CAVEAT_ONE_SIZE,
    WEFT_CAVEAT_NO_HANDSHAKE,
    WEFT_CAVEAT_RUNNING_AHEAD,
    WEFT_CAVEAT_IDEAL,
    WEFT_N_CAVEATS,
} WeftCaveat;

/* One bit for each. */
typedef guint32 WeftCaveats;

typedef struct {
    double added_s; /* to each latency */
    double time_s;
} WeftCurvePoint;

typedef struct {
    double share;
    double added_s; /* NAN if no latency costs that much. */
} WeftTolerance;

/* Plain data. What is not known is NAN. */
typedef struct WeftPrediction {
    WeftScenario scenario;
    double recorded_s;
    double start_up_s; /* The part of that outside the main phase. */
    WeftCurvePoint predicted;
    WeftCaveats caveats;

    /* Of the recorded network. */
    double latency_s;
    double overhead_s;
    double bandwidth;
    guint64 eager_limit;
    gboolean is_eager_limit_seen; /* Else it is assumed. */
    guint64 n_samples;

    /* With all of the scenario but its latency. The curve starts where none is added. */
    WeftTolerance tolerances[WEFT_N_TOLERANCES];
    WeftCurvePoint curve[WEFT_MAX_CURVE_POINTS];
    guint n_points;
} WeftPrediction;

/* Of no use if it is cancelled. */
WeftPrediction weft_prediction_make(const WeftTimetable *timetable, const WeftScenario *scenario,
                                    WeftProgress *progress);

/* Those that show without a simulation. */
WeftCaveats weft_caveats_find(const WeftTimetable *timetable, const WeftScenario *scenario);

/* The least of 1, 2 or 5 times a power of ten that is no less than @number, but for rounding. */
double weft_round_up_to_step(double number);

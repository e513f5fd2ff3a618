/* Runs a timetable on another network.
 *
 * The diagnosis's replay cannot do this: a link that several lanes share must take their messages
 * in the order of the new times, and a curve needs dozens of runs, each without decoding the bonds.
 * Like that replay it breaks any cycle, so it always ends. */
#pragma once

#include "analysis/prediction/pace.h"

typedef struct WeftSimulation WeftSimulation;

/* It borrows all three, and is for one thread at a time. The scenario's latency is not used. */
WeftSimulation *weft_simulation_new(const WeftPacing *pacing, const WeftScenario *scenario,
                                    WeftProgress *progress);
void weft_simulation_free(WeftSimulation *simulation);

/* The ticks that @scenario adds to each latency. It takes away no more than there is. */
double weft_timetable_get_added_latency(const WeftTimetable *timetable,
                                        const WeftScenario *scenario);

/* Returns the length of the run; both are in ticks. Of no use once it is cancelled. */
double weft_simulation_run(WeftSimulation *simulation, double added_latency);

/* These two are of the last run. */
double weft_simulation_get_arrival(const WeftSimulation *simulation, WeftStopId stop);
guint64 weft_simulation_count_cycles(const WeftSimulation *simulation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSimulation, weft_simulation_free)

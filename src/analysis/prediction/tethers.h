#pragma once

#include "analysis/prediction/timetable.h"

/* Fills in the tethers of a lane and the own times of its stops, once all stops are listed. */
void weft_tethers_list(const WeftTimetable *timetable, WeftLocationId location);

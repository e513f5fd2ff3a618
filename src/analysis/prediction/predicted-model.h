/* The run as a scenario would have it, as a model that every view can show. */
#pragma once

#include "analysis/prediction/scenario.h"
#include "analysis/prediction/timetable.h"

/* The timetable's model must outlive it. NULL if it is cancelled. */
WeftModel *weft_predicted_model_new(const WeftTimetable *timetable, const WeftScenario *scenario,
                                    WeftProgress *progress);

/* The sliders that set up a scenario. Its signal "changed" comes when the user has moved one. */
#pragma once

#include "analysis/prediction/scenario.h"
#include "analysis/prediction/timetable.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_WHAT_IF_CONTROLS (weft_what_if_controls_get_type())
G_DECLARE_FINAL_TYPE(WeftWhatIfControls, weft_what_if_controls, WEFT, WHAT_IF_CONTROLS, GtkGrid)

/* Fits the sliders to the recorded network, offers @regions, and resets all. */
void weft_what_if_controls_fit(WeftWhatIfControls *controls, const WeftTimetable *timetable,
                               const GArray *regions);

/* To the run as it was recorded. */
void weft_what_if_controls_reset(WeftWhatIfControls *controls);

/* The result borrows @speed_up. */
WeftScenario weft_what_if_controls_get_scenario(WeftWhatIfControls *controls,
                                                WeftSpeedUp *speed_up);

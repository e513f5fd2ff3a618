/* What a prediction supposes to be different. All zeros changes nothing. */
#pragma once

#include "trace/model.h"

typedef struct {
    const char *pattern; /* Interned: a name, with * for any characters. */
    double factor;       /* 2 is twice as fast. */
    gboolean is_literal; /* A * in it is only itself. */
} WeftSpeedUp;

typedef struct {
    double latency_s; /* Added to the recorded one, unless it is absolute. */
    gboolean is_latency_absolute;
    double bandwidth;        /* Of each rank's link, in bytes a second; 0 for the recorded one. */
    gboolean is_link_shared; /* All ranks have one link together. */
    gboolean has_handshake;  /* A rendezvous takes a round trip before its data leaves. */
    gboolean is_ideal;       /* Communication takes no time but what is asked for above. */
    const WeftSpeedUp *speed_ups; /* Borrowed. Of those that match a region, the last holds. */
    guint n_speed_ups;
} WeftScenario;

/* "+20us", "-1us", or an absolute "5us". Errors name @option, as for the next. */
gboolean weft_scenario_parse_latency(WeftScenario *scenario, const char *option, const char *text,
                                     GError **error);

/* "solve=2" */
gboolean weft_speed_up_parse(WeftSpeedUp *speed_up, const char *option, const char *text,
                             GError **error);

/* The time outside all regions has the empty name. */
gboolean weft_speed_up_has_name(const WeftSpeedUp *speed_up, const char *name);

/* Whether it matches anything of the program's own. */
gboolean weft_speed_up_applies(const WeftSpeedUp *speed_up, const WeftModel *model);

gboolean weft_scenario_changes_anything(const WeftScenario *scenario);

/* The part of the script's language that is about threads and counters. */
#pragma once

#include "base/registry.h"

#include <glib.h>
#include <otf2/otf2.h>

enum {
    WEFT_SCRIPT_MAX_ARGUMENTS = 5,
};

/* FALSE if @word is none of its events. */
gboolean weft_script_write_thread_event(OTF2_EvtWriter *events, OTF2_TimeStamp time,
                                        const char *word, const guint64 *numbers, guint count);

/* Whether it is a line that defines a metric, which the second then writes. */
gboolean weft_script_defines_metric(const char *line);
void weft_script_write_metrics(OTF2_GlobalDefWriter *writer, const GPtrArray *lines,
                               WeftRegistry *names);

/* By the start of a region's name, such as "!$omp barrier". */
OTF2_RegionRole weft_script_get_role(const char *name);
OTF2_Paradigm weft_script_get_paradigm(const char *name);

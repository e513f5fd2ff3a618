/* Patterns in words, for the report, the sidebar and the pictures. */
#pragma once

#include "layout/details/details.h"

/* "Task farm: 120 tasks on 7 workers" */
char *weft_pattern_dup_title(const WeftPattern *pattern);

/* Why it is taken for that, and how much of the run's traffic it explains. */
char *weft_pattern_dup_evidence(const WeftModel *model, const WeftPattern *pattern);

/* Adds its figures, each with a label. */
void weft_pattern_add_figures(WeftDetails *details, const WeftPattern *pattern);

/* With the title, the evidence and the figures. @number counts from 1. */
void weft_pattern_describe(WeftDetails *details, const WeftPattern *pattern, guint number);

/* "rank 5 at (1, 2)", or its declared name with its rank. */
char *weft_pattern_dup_part_label(const WeftModel *model, const WeftPattern *pattern, guint32 part);

/* Whether more workers would only wait. */
gboolean weft_farm_is_saturated(const WeftPattern *pattern);
/* Its title without its kind and name. */
char *weft_pattern_dup_summary(const WeftPattern *pattern);

gboolean weft_farm_has_stragglers(const WeftPattern *pattern);

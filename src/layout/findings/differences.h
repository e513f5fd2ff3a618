/* A comparison in words, for the command and the view. */
#pragma once

#include "analysis/diagnosis/comparison.h"

/* Those that are worth showing, and at most @most of each topic: an array of WeftDifference. */
GArray *weft_differences_choose(const WeftComparison *comparison, guint most);

const char *weft_topic_get_title(WeftTopic topic);
/* For JSON and CSV: never translated. */
const char *weft_topic_get_key(WeftTopic topic);

char *weft_difference_dup_label(const WeftDifference *difference);

/* "+1.2 ms (+30%)" */
char *weft_differences_dup_change(double first_s, double last_s);

char *weft_differences_dup_verdict(const WeftComparison *comparison);

/* Sentences on what keeps the runs of a study from scaling. */
GPtrArray *weft_differences_list_limits(const WeftComparison *comparison);

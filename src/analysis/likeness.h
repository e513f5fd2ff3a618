/* Which ranks are alike: they have the same call paths, and as many partners to send to and to
 * receive from. A master so differs from its workers, and a grid's corners from its sides and its
 * inside. Slow and fast outliers are only like each other. */
#pragma once

#include "analysis/scope.h"

/* For each process of the scope, the first that is like it. @outliers is an array of WeftOutlier.
 */
WeftProcessId *weft_likeness_find(const WeftScope *scope, const GArray *outliers);

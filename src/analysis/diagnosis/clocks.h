/* Mends clocks that disagree, so that nothing arrives before it leaves.
 *
 * First each process gets one offset that its messages and collectives allow.
 * That keeps every duration. What is still out of order then, as from drift, is moved later from
 * the receiving call on. */
#pragma once

#include "trace/model.h"
#include "trace/progress.h"

/* @model must outlive the result. NULL if it is cancelled; @progress may be NULL. */
WeftModel *weft_clocks_fix(const WeftModel *model, WeftProgress *progress);

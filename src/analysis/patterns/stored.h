#pragma once

#include "analysis/patterns/patterns.h"
#include "trace/index/tape.h"

/* @files must be the same both ways. The tape fails if it has doubts in another language. */
void weft_patterns_pass(WeftTape *tape, const WeftFileMap *files, WeftPatterns *patterns);

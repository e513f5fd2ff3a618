#pragma once

#include "instrument/modules.h"

/* Whether --functions lets the one at @address through, by its name in the module's symbols. Only
 * one thread at a time may ask. */
bool weft_function_filter_passes(const WeftModule *module, uintptr_t address);

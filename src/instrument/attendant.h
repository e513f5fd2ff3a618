/* The recorder's own threads, for what must happen while the program's are blocked. There are none
 * unless an option needs one. They take no signals, and never keep the process alive. */
#pragma once

#include "journal/format.h"

/* It is called again at the time that it returns, or never after WEFT_CHORE_DONE. */
typedef WeftNanoseconds (*WeftChore)(WeftNanoseconds now);

#define WEFT_CHORE_DONE UINT64_MAX

bool weft_attendant_start(const char *name, WeftChore chore);

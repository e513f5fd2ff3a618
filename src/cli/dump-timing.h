/* `weft dump --table timing`, which reads a packed run's statistics and builds no model. */
#pragma once

#include "command/command.h"

WeftExit weft_dump_timing(const char *path);

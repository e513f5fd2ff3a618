/* What the subcommands share that read a trace. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"
#include "command/command.h"
#include "command/watch.h"
#include "trace/excerpt.h"

/* Shows progress on a terminal, and prints the warnings; or complains and returns NULL. Without an
 * @excerpt it loads all. */
WeftModel *weft_command_load(const char *path, gboolean fixes_clocks, const WeftExcerpt *excerpt);
GOptionEntry weft_command_get_clock_option(gboolean *fixes_clocks);

WeftDiagnosis *weft_command_diagnose(const WeftModel *model, WeftDiagnosisParts parts);

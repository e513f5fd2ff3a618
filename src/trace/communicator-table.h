/* What only the whole trace tells about each communicator: its life, its use and its kin. */
#pragma once

#include "trace/report.h"

/* Once messages and collectives are joined. Afterwards every walk up the parents ends. */
void weft_communicator_table_finish(WeftModel *model, const WeftReport *reports);

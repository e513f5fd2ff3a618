/* What launchers tell the processes that they start. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False if this process was not started as a rank. */
bool weft_launcher_get_rank(int32_t *rank, uint32_t *world_size);

/* The same for all ranks of one launch, and 0 where the launcher does not tell. */
uint64_t weft_launcher_get_launch(void);

#pragma once

/* Asks all processes below this one to end, and kills those that do not. */
void weft_descendants_end(void);

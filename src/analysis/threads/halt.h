/* A trace that ends inside a parallel region. */
#pragma once

#include "analysis/diagnosis/ledger.h"

typedef struct {
    GArray
        *stands; /* Of WeftInstance: the last step of each thread there, in one process; or NULL. */
    /* All have long been waiting for each other, some for a lock, and no other thread holds one. */
    gboolean is_deadlock;
} WeftHalt;

/* It prefers a process with a deadlock. Those that wait for a lock come first. */
WeftHalt weft_halt_find(const WeftModel *model);
void weft_halt_clear(WeftHalt *halt);

/* The times that the ranks and `weft record` keep to under --hang-after. */
#pragma once

#include "journal/format.h"

#define WEFT_LEAST_HANG_NS UINT64_C(500000000)
/* How long a job that has hung is kept for its report. */
#define WEFT_HANG_REPORT_NS UINT64_C(120000000000)

/* How often a rank looks, for that limit. */
static inline WeftNanoseconds
weft_hang_watch_get_interval(WeftNanoseconds limit)
{
    const WeftNanoseconds looks = 20;
    const WeftNanoseconds most = UINT64_C(5000000000);

    limit = limit > WEFT_LEAST_HANG_NS ? limit : WEFT_LEAST_HANG_NS;
    return limit / looks < most ? limit / looks : most;
}

/* By then all have saved their stacks, once the first has said that they hang. */
static inline WeftNanoseconds
weft_hang_watch_get_grace(WeftNanoseconds limit)
{
    const WeftNanoseconds saving = 700000000;

    return 3 * weft_hang_watch_get_interval(limit) + saving;
}

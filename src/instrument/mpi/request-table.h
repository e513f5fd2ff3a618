/* The requests under way, by handle.
 *
 * A handle does not name one request: Open MPI hands out the same for all that are complete at
 * once. So each handle has a queue. A call takes its requests out before it calls MPI, and puts
 * back those that are left: once MPI has freed a handle, another thread may get it at any moment.
 */
#pragma once

#include "instrument/mpi/call.h"
#include "instrument/mpi/handle-map.h"

struct WeftMpiRequest {
    WeftHandleEntry entry; /* Only the oldest of a handle is in the map. */
    WeftMpiRequest *younger;
    WeftMpiRequest *youngest; /* kept in the oldest */
    WeftRequestId id;         /* 0 while nothing is under way */
    bool is_persistent;
    WeftPosting posting;
    WeftRecord *shares; /* Of a persistent collective that lists its counts; else NULL. */
};

/* All zeros is empty. The caller holds the lock. */
typedef struct {
    WeftHandleMap map;
    WeftMpiRequest *spare;
} WeftRequestTable;

/* NULL after stopping the recording, if there is no memory. */
WeftMpiRequest *weft_request_table_new_request(WeftRequestTable *table, const WeftPosting *posting);
void weft_request_table_recycle(WeftRequestTable *table, WeftMpiRequest *request);

/* For a handle that MPI has just given out. */
void weft_request_table_add(WeftRequestTable *table, WeftHandle handle, WeftMpiRequest *request);

/* The oldest of that handle, or NULL. */
WeftMpiRequest *weft_request_table_take(WeftRequestTable *table, WeftHandle handle);
void weft_request_table_put_back(WeftRequestTable *table, WeftMpiRequest *request);

#include "config.h"

#include "instrument/mpi/request-table.h"

#include <stdlib.h>

WeftMpiRequest *
weft_request_table_new_request(WeftRequestTable *table, const WeftPosting *posting)
{
    WeftMpiRequest *request = table->spare ? table->spare : malloc(sizeof *request);

    if (!request) {
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
        return NULL;
    }
    if (table->spare)
        table->spare = request->younger;
    request->id = 0;
    request->is_persistent = false;
    request->shares = NULL;
    request->posting = *posting;
    return request;
}

void
weft_request_table_recycle(WeftRequestTable *table, WeftMpiRequest *request)
{
    if (request->shares)
        free(request->shares);
    request->younger = table->spare;
    table->spare = request;
}

static void
make_oldest(WeftRequestTable *table, WeftMpiRequest *request, WeftMpiRequest *youngest)
{
    request->youngest = youngest;
    if (!weft_handle_map_add(&table->map, &request->entry))
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
}

WeftMpiRequest *
weft_request_table_take(WeftRequestTable *table, WeftHandle handle)
{
    WeftMpiRequest *oldest = (WeftMpiRequest *)weft_handle_map_remove(&table->map, handle);

    if (oldest && oldest->younger)
        make_oldest(table, oldest->younger, oldest->youngest);
    return oldest;
}

void
weft_request_table_put_back(WeftRequestTable *table, WeftMpiRequest *request)
{
    request->younger = (WeftMpiRequest *)weft_handle_map_remove(&table->map, request->entry.handle);
    make_oldest(table, request, request->younger ? request->younger->youngest : request);
}

/* A receive has a status of its own, and so a handle of its own. */
static bool
may_share_handle(const WeftMpiRequest *request)
{
    return !request->is_persistent && request->posting.head.type != WEFT_RECORD_RECEIVE;
}

void
weft_request_table_add(WeftRequestTable *table, WeftHandle handle, WeftMpiRequest *request)
{
    WeftMpiRequest *oldest;

    /* What cannot share the handle has ended where the recorder did not see it. */
    while ((oldest = (WeftMpiRequest *)weft_handle_map_find(&table->map, handle)) &&
           !(may_share_handle(oldest) && may_share_handle(request)))
        weft_request_table_recycle(table, weft_request_table_take(table, handle));

    request->entry.handle = handle;
    request->younger = NULL;
    if (oldest) {
        oldest->youngest->younger = request;
        oldest->youngest = request;
    } else {
        make_oldest(table, request, request);
    }
}

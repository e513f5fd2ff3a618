#include "config.h"

#include "instrument/mpi/call.h"

#include <stdlib.h>

WeftMpi weft_mpi;
bool weft_mpi_is_running;
bool weft_mpi_has_threads;
pthread_mutex_t weft_mpi_mutex = PTHREAD_MUTEX_INITIALIZER;

int
weft_mpi_classify_error(int code)
{
    int error_class = MPI_ERR_UNKNOWN;

    if (weft_mpi_is_running)
        weft_mpi.Error_class(code, &error_class);
    return error_class == MPI_SUCCESS ? MPI_ERR_UNKNOWN : error_class;
}

void
weft_mpi_call_post(WeftMpiCall *call)
{
    if (call->posting.head.type == WEFT_RECORD_COLLECTIVE)
        weft_mpi_call_write(call, &call->posting.collective);
    else if (call->posting.head.type != WEFT_RECORD_NONE)
        weft_mpi_call_write(call, &call->posting.message);
}

void *
weft_mpi_call_get_scratch(WeftMpiCall *call, size_t size)
{
    WeftThread *thread = call->thread;

    if (size > thread->scratch_size) {
        free(thread->scratch);
        thread->scratch = malloc(2 * size);
        thread->scratch_size = thread->scratch ? 2 * size : 0;
        if (!thread->scratch)
            weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    }
    return thread->scratch;
}

uint64_t
weft_mpi_get_type_size(int count, MPI_Datatype type)
{
    MPI_Count size = 0;

    if (count > 0 && type != MPI_DATATYPE_NULL && type != (MPI_Datatype)0)
        weft_mpi.Type_size_x(type, &size);
    return size > 0 ? (uint64_t)size : 0;
}

#include "config.h"

#include "instrument/mpi/call.h"

#include "instrument/mpi/requests.h"

#include <stdlib.h>

WeftMpi weft_mpi;
bool weft_mpi_is_running;
bool weft_mpi_has_threads;
pthread_mutex_t weft_mpi_mutex = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) int
weft_mpi_classify_error(int code)
{
    int error_class = MPI_ERR_UNKNOWN;

    if (weft_mpi_is_running)
        weft_mpi.Error_class(code, &error_class);
    return error_class == MPI_SUCCESS ? MPI_ERR_UNKNOWN : error_class;
}

/* A collective neither posts a receive nor completes one. */
static bool
may_meet_receives(WeftMpiFunction function)
{
    static const WeftRole roles[] = {
#define WEFT_FUNCTION(name, role, parameters, words, arguments) role,
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
    };

    return roles[function] == WEFT_ROLE_FUNCTION || roles[function] == WEFT_ROLE_POINT_TO_POINT;
}

__attribute__((noinline)) void
weft_mpi_call_pass_gate(WeftMpiCall *call, WeftNanoseconds time)
{
    call->is_paused = call->gate & WEFT_GATE_PAUSED || weft_is_excluded[call->function];
    if (!call->is_paused && call->gate & WEFT_GATE_HAS_UNSEEN_RECEIVES && call->host_frame == 0 &&
        may_meet_receives(call->function))
        weft_mpi_reveal_receives(call, time);
}

static WeftLeaveFlags
get_leave_flags(const WeftMpiCall *call)
{
    if (!call->is_paused)
        return 0;
    return WEFT_LEAVE_IN_PAUSE | (weft_is_excluded[call->function] ? WEFT_LEAVE_IS_HIDDEN : 0U);
}

int
weft_mpi_call_end(WeftMpiCall *call)
{
    WeftThread *thread = call->thread;
    const WeftTimeRecord leave = {{.type = WEFT_RECORD_LEAVE,
                                   .small = (uint16_t)get_leave_flags(call),
                                   .value = (uint32_t)call->error_class},
                                  call->end_time};

    if (!call->is_fruitless)
        weft_watchdog_note_progress();
    if (__builtin_expect(thread->counters != NULL, 0) && !call->is_paused && !call->is_fruitless)
        weft_counters_write_call(thread, &call->counted);

    /* Only a call that lies whole in the current segment can be taken back. */
    const bool is_at_hand = call->first_record && call->host_frame == 0 && thread->stream.segment &&
                            call->n_segments == thread->stream.n_segments;

    if (is_at_hand && call->is_paused && (weft_pause_is_on() || weft_is_excluded[call->function]) &&
        weft_pause_absorb(thread, call->first_record, call->error_class != 0))
        thread->polls.end = NULL;
    else if (is_at_hand && call->is_fruitless)
        weft_polls_end(thread, call->first_record, &leave);
    else if (is_at_hand && !call->is_paused && call->error_class == 0 && thread->sites &&
             !thread->counters)
        weft_repeats_end(thread, call->first_record, &leave);
    else
        weft_mpi_call_write(call, &leave);
    return call->result;
}

void
weft_mpi_call_post(WeftMpiCall *call)
{
    switch (call->posting.head.type) {
    case WEFT_RECORD_SEND:
    case WEFT_RECORD_RECEIVE:
        weft_mpi_call_note_posting(call);
        weft_mpi_call_write(call, &call->posting.message);
        break;
    case WEFT_RECORD_COLLECTIVE:
        weft_mpi_call_note_posting(call);
        if (!call->is_preparing)
            weft_mpi_call_write(call, &call->posting.collective);
        break;
    case WEFT_RECORD_TRANSFER:
        weft_mpi_call_write(call, &call->posting.transfer);
        break;
    case WEFT_RECORD_WINDOW:
        weft_mpi_call_write(call, &call->posting.window);
        break;
    case WEFT_RECORD_ACCESS:
        weft_mpi_call_write(call, &call->posting.access);
        break;
    default:
        break;
    }
}

void
weft_mpi_call_write_head(WeftMpiCall *call, WeftRecordType type, uint16_t small, uint32_t value)
{
    WeftRecord record = {.type = (uint8_t)type, .small = small, .value = value};

    weft_stream_writer_append(&call->thread->stream, &record, sizeof record);
}

uint64_t
weft_mpi_get_status_bytes(const MPI_Status *status)
{
    MPI_Count bytes = 0;

    weft_mpi.Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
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
weft_mpi_get_type_size(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = 0;

    if (count > 0 && type != MPI_DATATYPE_NULL && type != (MPI_Datatype)0)
        weft_mpi.Type_size_x(type, &size);
    return size > 0 ? (uint64_t)size : 0;
}

__attribute__((noinline)) void
weft_mpi_replace_entry(WeftHandleMap *map, WeftHandle handle, WeftHandleEntry *entry)
{
    weft_mpi_lock();
    free(weft_handle_map_remove(map, handle));
    if (entry && !weft_handle_map_add(map, entry)) {
        free(entry);
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    }
    weft_mpi_unlock();
}

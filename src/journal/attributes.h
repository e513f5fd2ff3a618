/* What Weft's archives keep beyond OTF2's own fields. docs/formats.md says where each appears. Each
 * keeps its name and meaning for ever; the lists only grow. Readers go by the names. */
#pragma once

#include <otf2/otf2.h>

#define WEFT_PROPERTY_FORMAT "WEFT::FORMAT"
#define WEFT_ARCHIVE_FORMAT "1"

/* Of an archive that was unpacked from summary timing. */
#define WEFT_PROPERTY_TIMES "WEFT::TIMES"
#define WEFT_TIMES_RECONSTRUCTED "reconstructed"

/* Between the name of a property and its number, from the second of that name on one owner. Some
 * readers of OTF2 take a name only once. */
#define WEFT_PROPERTY_REPEAT "::"

/* Properties of a rank's location group. */
#define WEFT_PROPERTY_STOPPED "weft::stopped"
#define WEFT_PROPERTY_DAMAGED "weft::damaged"
#define WEFT_PROPERTY_UNTRACED "weft::untraced"
#define WEFT_PROPERTY_NEIGHBOURS "weft::neighbours"
#define WEFT_PROPERTY_OMITTED "weft::omitted"

/* The name that Score-P gives its own time. */
#define WEFT_STALL_REGION_NAME "TRACE BUFFER FLUSH"

/* X(id, name, type, description) */
#define WEFT_ATTRIBUTES(X)                                                                         \
    X(SITE, "weft::site", CALLING_CONTEXT, "Where the program made the call")                      \
    X(TYPE_SIZE, "weft::type_size", UINT64,                                                        \
      "The bytes of one element; if absent, as in the last call from that site")                   \
    X(SOURCE, "weft::source", INT32, "The source that was asked for; -1 for any")                  \
    X(TAG, "weft::tag", INT32, "The tag that was asked for; -1 for any")                           \
    X(PEER, "weft::peer", INT32, "The other rank")                                                 \
    X(COMMUNICATOR, "weft::communicator", COMM, "The communicator")                                \
    X(CAPACITY, "weft::capacity", UINT64, "The bytes that a receive had room for")                 \
    X(OPERATION, "weft::operation", UINT8, "The operation of a collective")                        \
    X(ROOT, "weft::root", UINT32, "The root of a collective")                                      \
    X(NEIGHBOURHOOD, "weft::neighbourhood", UINT8, "The collective is among neighbours")           \
    X(REPEATS, "weft::repeats", UINT32, "How many consecutive ones the record stands for")         \
    X(ERROR, "weft::error", INT32, "The MPI error class that the call returned")                   \
    X(POLLS, "weft::polls", UINT64, "How many fruitless polls the call stands for")                \
    X(POLLED_TIME, "weft::polled_time", UINT64, "The ticks spent inside those")                    \
    X(SKIPPED, "weft::skipped", UINT8, "The receive was posted during a pause")                    \
    X(FILE, "weft::file", IO_HANDLE, "The open file")                                              \
    X(SHARED_POINTER, "weft::shared_pointer", UINT8, "The access is at the shared pointer")        \
    X(SHARED_START, "weft::shared_start", UINT64, "The byte that that pointer was set to")         \
    X(OFFSET, "Offset", UINT64, "The byte of the file at which the access begins")                 \
    X(SEND_MODE, "weft::send_mode", UINT8, "The mode of a persistent send")                        \
    X(WHENCE, "weft::whence", UINT8, "From where a seek counts")                                   \
    X(CALLER, "weft::caller", UINT32, "The row of the calling path")                               \
    X(REGION, "weft::region", REGION, "The region that the path ends in")                          \
    X(STATE, "weft::state", UINT8, "1: during pauses, 2: working between polls")                   \
    X(LAST, "weft::last", UINT8, "The thread was last on this path")                               \
    X(FURTHER_POLLS, "weft::further_polls", UINT64, "Fruitless polls beyond the first of a run")   \
    X(TIME, "weft::time", UINT64, "Exclusive ticks")                                               \
    X(MARGIN, "weft::margin", UINT64, "Those before MPI_Init returned or from MPI_Finalize on")    \
    X(EVENTS, "weft::events", UINT64, "The events that a trace would have")                        \
    X(BYTES, "weft::bytes", UINT64, "Bytes in all")                                                \
    X(WINDOW, "weft::window", RMA_WIN, "The window")                                               \
    X(BEGUN, "weft::begun", UINT64, "The count with those that are unrecorded or incomplete")

/* X(id, name, type) */
#define WEFT_PARAMETERS(X)                                                                         \
    X(MARKER, "weft::marker", STRING)                                                              \
    X(VIEW, "weft::view", STRING)                                                                  \
    X(SHARE, "weft::share", UINT64)                                                                \
    X(SKIPPED_SENDS, "weft::skipped_sends", UINT64)                                                \
    X(SKIPPED_RECEIVES, "weft::skipped_receives", UINT64)                                          \
    X(SKIPPED_COLLECTIVES, "weft::skipped_collectives", UINT64)                                    \
    X(ALIVE, "weft::alive", UINT64)                                                                \
    X(DECLARATION, "weft::declaration", STRING)                                                    \
    X(TASK_BEGIN, "weft::task_begin", INT64)                                                       \
    X(TASK_END, "weft::task_end", INT64)                                                           \
    X(DEPEND_IN, "weft::depend_in", UINT64)                                                        \
    X(DEPEND_OUT, "weft::depend_out", UINT64)                                                      \
    X(DEPEND_SET, "weft::depend_set", UINT64)                                                      \
    X(FILE_ARGUMENT, "weft::file_argument", INT64)                                                 \
    X(DELETED_FILE, "weft::deleted_file", STRING)                                                  \
    X(TOTALS, "weft::totals", UINT64)                                                              \
    X(TOTAL_CALLS, "weft::total_calls", UINT64)                                                    \
    X(TOTAL_SENDS, "weft::total_sends", UINT64)                                                    \
    X(TOTAL_RECEIVES, "weft::total_receives", UINT64)                                              \
    X(TOTAL_PUTS, "weft::total_puts", UINT64)                                                      \
    X(TOTAL_GETS, "weft::total_gets", UINT64)                                                      \
    X(TOTAL_COLLECTIVES, "weft::total_collectives", UINT64)                                        \
    X(TOTAL_ACCESSES, "weft::total_accesses", UINT64)                                              \
    X(TOTAL_FORKS, "weft::total_forks", UINT64)                                                    \
    X(TOTAL_PARTS, "weft::total_parts", UINT64)                                                    \
    X(TOTAL_TASKS, "weft::total_tasks", UINT64)                                                    \
    X(TOTAL_HIDDEN, "weft::total_hidden", UINT64)                                                  \
    X(TOTAL_FORGOTTEN, "weft::total_forgotten", UINT64)

#define WEFT_DECLARE_ATTRIBUTE(id, name, type, description) WEFT_ATTRIBUTE_##id,
#define WEFT_DECLARE_PARAMETER(id, name, type) WEFT_PARAMETER_##id,

typedef enum {
    WEFT_ATTRIBUTES(WEFT_DECLARE_ATTRIBUTE) WEFT_N_ATTRIBUTES,
} WeftAttribute;

typedef enum {
    WEFT_PARAMETERS(WEFT_DECLARE_PARAMETER) WEFT_N_PARAMETERS,
} WeftParameter;

/* These and all later ones are defined only in a run that kept only totals. */
#define WEFT_FIRST_TOTALS_ATTRIBUTE WEFT_ATTRIBUTE_CALLER
#define WEFT_FIRST_TOTALS_PARAMETER WEFT_PARAMETER_TOTALS

/* The values of weft::state. */
typedef enum {
    WEFT_TOTAL_PLAIN,
    WEFT_TOTAL_PAUSED,
    WEFT_TOTAL_WORKING,
    WEFT_N_TOTAL_STATES,
} WeftTotalState;

/* Of a run of @count fruitless polls, in ticks: whether the program computed rather than waited. */
static inline bool
weft_polls_leave_time_for_work(uint64_t length, uint64_t inside, uint64_t count, double tick_s)
{
    /* Polls that follow each other faster than this leave none. */
    const double spinning_gap_s = 1e-6;

    return inside < length / 2 &&
           (double)(length - inside) * tick_s / (double)count >= spinning_gap_s;
}

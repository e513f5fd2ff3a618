/* What reading one location leaves over besides its tables: what went wrong, and the loose ends
 * that only other locations can tie up. */
#pragma once

#include "trace/archive.h"
#include "trace/event.h"
#include "trace/model.h"

/* Oddities that lose or alter data. Each kind becomes one warning. */
typedef enum {
    WEFT_ODDITY_BACKWARD_TIME,
    WEFT_ODDITY_LEFT_OUT_OF_ORDER,
    WEFT_ODDITY_STRAY_LEAVE,
    WEFT_ODDITY_NEVER_LEFT,
    WEFT_ODDITY_UNDEFINED_REGION,
    WEFT_ODDITY_UNKNOWN_PEER,
    WEFT_ODDITY_UNKNOWN_COMMUNICATOR,
    WEFT_ODDITY_UNKNOWN_RECORD,
    WEFT_ODDITY_ABSURD_TIME,
    WEFT_ODDITY_ABSURD_SIZE,
    WEFT_N_ODDITIES,
} WeftOddity;

typedef enum {
    WEFT_LOOSE_SEND, /* Posted here, and not seen to end. */
    WEFT_LOOSE_RECEIVE,
    WEFT_LOOSE_COMPLETION, /* A receive that completed here, and was not seen to be posted. */
    WEFT_LOOSE_SENT,       /* The same for a send. */
    WEFT_LOOSE_CANCELLATION,
} WeftLooseKind;

/* One half of a request that may have passed from one thread to another. */
typedef struct {
    guint64 request;
    WeftTicks time; /* from its location's start */
    WeftRow row;
    WeftLooseKind kind;
} WeftLooseEnd;

/* A location made or freed a communicator. */
typedef struct {
    WeftTicks time; /* from its location's start */
    WeftCommunicatorId communicator;
    gboolean is_end;
    WeftCommunicatorId origin; /* The one that the making was a collective on, or WEFT_NONE. */
} WeftLifeEvent;

typedef struct {
    WeftReadResult read;
    gboolean has_events;
    OTF2_TimeStamp first_time; /* The location's times count from here. */
    WeftTicks earliest;        /* Below 0 if its clock ran backwards. */
    WeftTicks latest;
    guint64 oddities[WEFT_N_ODDITIES];
    guint64 n_forks;
    gboolean has_stack_samples;
    gboolean has_skipped_receives;
    gboolean is_too_deep; /* for WEFT_MAX_NESTING, so that the reading has stopped */
    GArray *loose_ends;   /* of WeftLooseEnd; NULL for the only location of a process */
    GArray *life_events;  /* of WeftLifeEvent, or NULL */
} WeftReport;

/* Adds the warnings for @reports, one per location, and for the model's unmatched messages. */
void weft_reports_warn(const WeftReport *reports, const WeftArchive *archive, WeftModel *model);

/* OTF2 events as they pass from a reader to the builders, in batches.
 *
 * Weft's decoder and libotf2 give the same events, with mapping tables and clock offsets applied.
 * Ids are still the archive's global ones. */
#pragma once

#include <glib.h>
#include <otf2/otf2.h>

/* Each kind is the type byte of its record. */
typedef enum {
    WEFT_EVENT_UNKNOWN = 0, /* A record of a newer OTF2: only its time is known. */
    WEFT_EVENT_METRIC = 31,
    WEFT_EVENT_PROGRAM_BEGIN = 83,
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields) WEFT_EVENT_##KIND = (byte),
#include "trace/records.def"
#undef WEFT_RECORD
} WeftEventKind;

/* The field types of records.def, as libotf2 passes them. From REGION on they are references,
 * which go through the location's mapping tables. */
#define WEFT_FIELD_BYTE uint8_t
#define WEFT_FIELD_U32 uint32_t
#define WEFT_FIELD_U64 uint64_t
#define WEFT_FIELD_I64 int64_t
#define WEFT_FIELD_TIME OTF2_TimeStamp
#define WEFT_FIELD_REGION OTF2_RegionRef
#define WEFT_FIELD_COMM OTF2_CommRef
#define WEFT_FIELD_GROUP OTF2_GroupRef
#define WEFT_FIELD_STRING OTF2_StringRef
#define WEFT_FIELD_PARAMETER OTF2_ParameterRef
#define WEFT_FIELD_WINDOW OTF2_RmaWinRef
#define WEFT_FIELD_CONTEXT OTF2_CallingContextRef
#define WEFT_FIELD_GENERATOR OTF2_InterruptGeneratorRef
#define WEFT_FIELD_HANDLE OTF2_IoHandleRef
#define WEFT_FIELD_FILE OTF2_IoFileRef

/* WEFT_EACH_FIELD(n, (fields), M) is M(0, first) M(1, second) ... */
/* clang-format off */
#define WEFT_EACH_FIELD(n, fields, M) WEFT_EACH_APPLY(WEFT_EACH_##n, (M, WEFT_EACH_OPEN fields))
#define WEFT_EACH_APPLY(each, arguments) each arguments
#define WEFT_EACH_OPEN(...) __VA_ARGS__
#define WEFT_EACH_0(M, none)
#define WEFT_EACH_1(M, a) M(0, a)
#define WEFT_EACH_2(M, a, b) WEFT_EACH_1(M, a) M(1, b)
#define WEFT_EACH_3(M, a, b, c) WEFT_EACH_2(M, a, b) M(2, c)
#define WEFT_EACH_4(M, a, b, c, d) WEFT_EACH_3(M, a, b, c) M(3, d)
#define WEFT_EACH_5(M, a, b, c, d, e) WEFT_EACH_4(M, a, b, c, d) M(4, e)
#define WEFT_EACH_6(M, a, b, c, d, e, f) WEFT_EACH_5(M, a, b, c, d, e) M(5, f)
/* clang-format on */

enum {
    WEFT_EVENT_MAX_FIELDS = 6,
    /* Small enough for a batch to stay in the first-level cache. */
    WEFT_EVENT_BATCH_SIZE = 256,
};

/* An attribute of an event, or an item of its array: a metric's value or a program's argument. */
typedef struct {
    guint64 bits;                /* Zero-extended from the width of its type. */
    OTF2_AttributeRef attribute; /* OTF2_UNDEFINED_ATTRIBUTE for an item. */
    guint16 event;               /* Its event's position in the batch. */
    OTF2_Type type;
} WeftEventValue;

/* Those of one event. */
typedef struct {
    const WeftEventValue *first;
    const WeftEventValue *end;
} WeftEventValues;

typedef struct {
    OTF2_TimeStamp time;
    WeftEventKind kind;
    /* Only as many fields as the kind has are set. The structs name those of the common kinds. */
    union {
        guint64 field[WEFT_EVENT_MAX_FIELDS];
        guint64 region;
        guint64 request;
        guint64 measurement_mode;
        struct {
            guint64 peer;
            guint64 communicator;
            guint64 tag;
            guint64 bytes;
            guint64 request;
        } message;
        struct {
            guint64 operation;
            guint64 communicator;
            guint64 root;
            guint64 sent;
            guint64 received;
            guint64 request;
        } collective;
        struct {
            guint64 id;
            guint64 unwind_distance;
        } context;
        struct {
            guint64 handle;
            guint64 mode;
            guint64 flags;
            guint64 bytes;
            guint64 id;
        } access;
        struct {
            guint64 id;
            guint64 value;
        } parameter;
    };
} WeftEvent;

G_STATIC_ASSERT(sizeof(WeftEvent) == 64);

typedef struct {
    WeftEvent events[WEFT_EVENT_BATCH_SIZE];
    guint length;
    GArray *values;  /* of WeftEventValue, in the order of their events */
    double progress; /* The share of the location read so far, or 0 if that is not known. */
} WeftEventBatch;

/* Takes the batches of one location in order. */
typedef struct WeftEventSink WeftEventSink;
struct WeftEventSink {
    /* Returns FALSE to stop the reading. */
    gboolean (*take)(WeftEventSink *sink, const WeftEventBatch *batch);
};

typedef enum {
    WEFT_READ_WHOLE,
    WEFT_READ_STOPPED, /* by the sink */
    WEFT_READ_NO_FILE,
    WEFT_READ_UNREADABLE,
    WEFT_READ_CUT,
    WEFT_READ_DAMAGED,
    WEFT_READ_FOREIGN, /* An encoding that only libotf2 knows. Nothing was passed on. */
} WeftReadStatus;

/* How the two files of a location read. The sink got every event up to the trouble. */
typedef struct {
    WeftReadStatus events;
    WeftReadStatus definitions;
    int error_number; /* For WEFT_READ_UNREADABLE. */
    gboolean has_mappings;
} WeftReadResult;

WeftEventBatch *weft_event_batch_new(void);
void weft_event_batch_free(WeftEventBatch *batch);

/* Adds a value to the event that is being filled: the one after the batch's last. */
void weft_event_batch_add_value(WeftEventBatch *batch, OTF2_AttributeRef attribute, OTF2_Type type,
                                guint64 bits);

/* Hands the batch to @sink and empties it. Returns FALSE if the sink wants no more. */
gboolean weft_event_batch_flush(WeftEventBatch *batch, WeftEventSink *sink);

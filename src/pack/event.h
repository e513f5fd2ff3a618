/* An OTF2 event as plain data. It is what the converter of journals makes, what the readers of
 * archives give, and what a packed run folds. */
#pragma once

#include <stdint.h>

/* Each kind is the type byte of its record. */
typedef enum {
    WEFT_EVENT_UNKNOWN = 0, /* A record of a newer OTF2: only its time is known. */
    WEFT_EVENT_METRIC = 31,
    WEFT_EVENT_PROGRAM_BEGIN = 83,
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields) WEFT_EVENT_##KIND = (byte),
#include "pack/records.def"
#undef WEFT_RECORD
} WeftEventKind;

/* The field types of records.def, as libotf2 passes them. From REGION on they are references,
 * which go through the location's mapping tables. */
#define WEFT_FIELD_BYTE uint8_t
#define WEFT_FIELD_U32 uint32_t
#define WEFT_FIELD_U64 uint64_t
#define WEFT_FIELD_I64 int64_t
#define WEFT_FIELD_TIME uint64_t
#define WEFT_FIELD_REGION uint32_t
#define WEFT_FIELD_COMM uint32_t
#define WEFT_FIELD_GROUP uint32_t
#define WEFT_FIELD_STRING uint32_t
#define WEFT_FIELD_PARAMETER uint32_t
#define WEFT_FIELD_WINDOW uint32_t
#define WEFT_FIELD_CONTEXT uint32_t
#define WEFT_FIELD_GENERATOR uint32_t
#define WEFT_FIELD_HANDLE uint32_t
#define WEFT_FIELD_FILE uint32_t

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
#define WEFT_EACH_7(M, a, b, c, d, e, f, g) WEFT_EACH_6(M, a, b, c, d, e, f) M(6, g)
#define WEFT_EACH_9(M, a, b, c, d, e, f, g, h, i) WEFT_EACH_7(M, a, b, c, d, e, f, g) M(7, h) M(8, i)
#define WEFT_EACH_10(M, a, b, c, d, e, f, g, h, i, j) WEFT_EACH_9(M, a, b, c, d, e, f, g, h, i) M(9, j)
/* clang-format on */

enum {
    WEFT_EVENT_MAX_FIELDS = 6,
};

/* In place of an attribute. It is OTF2's undefined one. */
#define WEFT_EVENT_ITEM UINT32_MAX

/* An attribute of an event, or an item of its array: a metric's value or a program's argument. */
typedef struct {
    uint64_t bits;      /* Zero-extended from the width of its type. */
    uint32_t attribute; /* WEFT_EVENT_ITEM for an item. */
    uint16_t event;     /* Its event's position, if that is in a batch. */
    uint8_t type;       /* An OTF2_Type. */
} WeftEventValue;

/* Those of one event. */
typedef struct {
    const WeftEventValue *first;
    const WeftEventValue *end;
} WeftEventValues;

typedef struct {
    uint64_t time;
    WeftEventKind kind;
    /* Only as many fields as the kind has are set. The structs name those of the common kinds. */
    union {
        uint64_t field[WEFT_EVENT_MAX_FIELDS];
        uint64_t region;
        uint64_t request;
        uint64_t measurement_mode;
        struct {
            uint64_t peer;
            uint64_t communicator;
            uint64_t tag;
            uint64_t bytes;
            uint64_t request;
        } message;
        struct {
            uint64_t operation;
            uint64_t communicator;
            uint64_t root;
            uint64_t sent;
            uint64_t received;
            uint64_t request;
        } collective;
        struct {
            uint64_t id;
            uint64_t unwind_distance;
        } context;
        struct {
            uint64_t handle;
            uint64_t mode;
            uint64_t flags;
            uint64_t bytes;
            uint64_t id;
        } access;
        struct {
            uint64_t id;
            uint64_t value;
        } parameter;
    };
} WeftEvent;

_Static_assert(sizeof(WeftEvent) == 64, "one cache line");

/* Takes the events of one location in order. */
typedef struct WeftEventOutput WeftEventOutput;
struct WeftEventOutput {
    void (*put)(WeftEventOutput *output, const WeftEvent *event, WeftEventValues values);
};

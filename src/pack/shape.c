#include "config.h"

#include "pack/shape.h"

#include "base/memory.h"

#include <stdlib.h>

/* How a field or a value is kept. */
typedef enum {
    IN_SHAPE,
    NARROW,
    WIDE,
} Keeping;

#define KEEP_BYTE IN_SHAPE
#define KEEP_REGION IN_SHAPE
#define KEEP_CONTEXT IN_SHAPE
#define KEEP_PARAMETER IN_SHAPE
#define KEEP_GENERATOR IN_SHAPE
#define KEEP_U32 NARROW
#define KEEP_COMM NARROW
#define KEEP_GROUP NARROW
#define KEEP_STRING NARROW
#define KEEP_WINDOW NARROW
#define KEEP_HANDLE NARROW
#define KEEP_FILE NARROW
#define KEEP_U64 WIDE
#define KEEP_I64 WIDE
#define KEEP_TIME WIDE
#define LIST_FIELD(position, TYPE) .keeping[position] = KEEP_##TYPE,

typedef struct {
    bool is_known;
    uint8_t n_fields;
    uint8_t keeping[WEFT_EVENT_MAX_FIELDS];
} Layout;

static const Layout layouts[UINT8_MAX + 1] = {
    [WEFT_EVENT_METRIC] = {true, 2, {IN_SHAPE, IN_SHAPE}},
    [WEFT_EVENT_PROGRAM_BEGIN] = {true, 2, {NARROW, IN_SHAPE}},
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    [byte] = {true, n_fields, WEFT_EACH_FIELD(n_fields, fields, LIST_FIELD)},
#include "pack/records.def"
#undef WEFT_RECORD
};

/* The last field of these is a request, or an id that is used like one. */
static const bool ends_in_request[UINT8_MAX + 1] = {
    [WEFT_EVENT_MPI_ISEND] = true,
    [WEFT_EVENT_MPI_ISEND_COMPLETE] = true,
    [WEFT_EVENT_MPI_IRECV_REQUEST] = true,
    [WEFT_EVENT_MPI_IRECV] = true,
    [WEFT_EVENT_MPI_REQUEST_TEST] = true,
    [WEFT_EVENT_MPI_REQUEST_CANCELLED] = true,
    [WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST] = true,
    [WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE] = true,
    [WEFT_EVENT_RMA_PUT] = true,
    [WEFT_EVENT_RMA_GET] = true,
    [WEFT_EVENT_RMA_ATOMIC] = true,
    [WEFT_EVENT_RMA_OP_COMPLETE_BLOCKING] = true,
    [WEFT_EVENT_RMA_OP_COMPLETE_NON_BLOCKING] = true,
    [WEFT_EVENT_RMA_OP_TEST] = true,
    [WEFT_EVENT_RMA_OP_COMPLETE_REMOTE] = true,
    [WEFT_EVENT_IO_OPERATION_BEGIN] = true,
    [WEFT_EVENT_IO_OPERATION_TEST] = true,
    [WEFT_EVENT_IO_OPERATION_ISSUED] = true,
    [WEFT_EVENT_IO_OPERATION_COMPLETE] = true,
    [WEFT_EVENT_IO_OPERATION_CANCELLED] = true,
};

enum {
    /* Of OTF2's types. */
    TYPE_INT32 = 7,
    TYPE_CALLING_CONTEXT = 21,
    /* Added to the type of the value that is kept as a time. */
    TYPE_IS_TIMED = UINT8_MAX + 1,
    MOST_EVENT_BYTES = (2 + WEFT_EVENT_MAX_FIELDS) * WEFT_MAX_NUMBER_BYTES,
    MOST_VALUE_BYTES = 3 * WEFT_MAX_NUMBER_BYTES,
};

bool
weft_shape_knows(WeftEventKind kind)
{
    return layouts[(uint8_t)kind].is_known;
}

static inline uint8_t *
split_value(WeftStepParts *parts, const WeftShapeCoder *coder, const WeftEventValue *value,
            uint8_t *at)
{
    const bool is_timed = value->attribute == coder->timed_attribute && !parts->has_timed_value;

    at = weft_write_number(at, value->attribute + 1U);
    at = weft_write_number(at, value->type + (is_timed ? TYPE_IS_TIMED : 0U));
    if (is_timed) {
        parts->has_timed_value = true;
        parts->timed_value = value->bits;
    } else if (value->type == TYPE_CALLING_CONTEXT) {
        at = weft_write_number(at, value->bits);
    } else {
        parts->row[parts->n_row++] =
            value->type == TYPE_INT32 ? weft_widen(value->bits) : value->bits;
    }
    return at;
}

void
weft_step_parts_add(WeftStepParts *parts, WeftShapeCoder *coder, const WeftEvent *event,
                    WeftEventValues values)
{
    const Layout *layout = &layouts[event->kind];
    const size_t n_values = (size_t)(values.end - values.first);
    uint8_t *at = weft_bytes_reserve(&parts->shape, MOST_EVENT_BYTES + n_values * MOST_VALUE_BYTES);

    if (parts->row_capacity - parts->n_row < WEFT_EVENT_MAX_FIELDS + n_values) {
        const size_t capacity = 2 * (parts->n_row + WEFT_EVENT_MAX_FIELDS + n_values);

        parts->row = weft_reallocate(parts->row, capacity, sizeof *parts->row);
        parts->row_capacity = capacity;
    }

    uint64_t *row = parts->row + parts->n_row;
    *at++ = (uint8_t)event->kind;
    at = weft_write_number(at, n_values);
    for (unsigned i = 0, n_fields = layout->n_fields; i < n_fields; i++) {
        if (layout->keeping[i] == IN_SHAPE)
            at = weft_write_number(at, event->field[i]);
        else
            *row++ = layout->keeping[i] == NARROW ? weft_widen(event->field[i]) : event->field[i];
    }
    if (ends_in_request[event->kind]) {
        row[-1] -= coder->last_request;
        coder->last_request += row[-1];
    }
    parts->n_row = (size_t)(row - parts->row);
    for (const WeftEventValue *value = values.first; value < values.end; value++)
        at = split_value(parts, coder, value, at);
    parts->shape.length = (size_t)(at - parts->shape.data);
}

void
weft_step_parts_clear(WeftStepParts *parts)
{
    weft_bytes_clear(&parts->shape);
    free(parts->row);
    *parts = (WeftStepParts){0};
}

static size_t
read_values(WeftByteReader *shape, WeftProgressionWalk *columns, size_t n_taken,
            WeftShapedEvent *shaped)
{
    if (shaped->n_values > shaped->capacity) {
        shaped->values = weft_reallocate(shaped->values, shaped->n_values, sizeof *shaped->values);
        shaped->capacity = shaped->n_values;
    }
    for (WeftEventValue *value = shaped->values; value < shaped->values + shaped->n_values;
         value++) {
        const uint32_t attribute = (uint32_t)weft_read_number(shape) - 1;
        const uint64_t type = weft_read_number(shape);

        *value = (WeftEventValue){0, attribute, 0, (uint8_t)type};
        if (type >= TYPE_IS_TIMED) {
            shaped->timed = value;
        } else if (type == TYPE_CALLING_CONTEXT) {
            value->bits = weft_read_number(shape);
        } else {
            value->bits = columns ? weft_progression_walk_next(&columns[n_taken]) : 0;
            value->bits = type == TYPE_INT32 ? (uint32_t)value->bits : value->bits;
            n_taken++;
        }
    }
    return n_taken;
}

size_t
weft_shape_read_event(WeftByteReader *shape, WeftShapeCoder *coder, WeftProgressionWalk *columns,
                      WeftShapedEvent *shaped)
{
    WeftEvent *event = &shaped->event;
    const uint8_t kind = *shape->at++;
    const Layout *layout = &layouts[kind];
    size_t n_taken = 0;

    event->kind = kind;
    shaped->timed = NULL;
    shaped->n_values = weft_read_number(shape);
    if (!layout->is_known || shaped->n_values > weft_byte_reader_get_left(shape))
        shaped->n_values = weft_byte_reader_fail(shape);
    for (unsigned i = 0, n_fields = layout->n_fields; i < n_fields; i++) {
        if (layout->keeping[i] == IN_SHAPE) {
            event->field[i] = (uint32_t)weft_read_number(shape);
            continue;
        }

        const uint64_t value = columns ? weft_progression_walk_next(&columns[n_taken]) : 0;
        event->field[i] = layout->keeping[i] == NARROW ? (uint32_t)value : value;
        n_taken++;
    }
    if (ends_in_request[kind] && columns) {
        coder->last_request += event->field[layout->n_fields - 1];
        event->field[layout->n_fields - 1] = coder->last_request;
    }
    return shaped->n_values > 0 ? read_values(shape, columns, n_taken, shaped) : n_taken;
}

WeftShapeSize
weft_shape_measure(WeftByteReader shape)
{
    WeftShapeSize size = {0};
    WeftShapedEvent shaped = {0};

    for (; shape.at < shape.end && size.n_events < WEFT_MAX_STEP_EVENTS; size.n_events++) {
        size.n_columns += weft_shape_read_event(&shape, NULL, NULL, &shaped);
        size.n_values += shaped.n_values;
    }
    free(shaped.values);
    return shape.is_damaged || shape.at < shape.end ? (WeftShapeSize){0} : size;
}

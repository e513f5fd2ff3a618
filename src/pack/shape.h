/* A step is a few events in a row, mostly those of one call. Its shape is what says which call that
 * is: the kinds of its events, their regions, operations and attributes, and its site. All else,
 * such as peers, sizes and offsets, is a row in the table of that shape. */
#pragma once

#include "pack/event.h"
#include "pack/grammar.h"

/* For WeftShapeCoder.timed_attribute. */
#define WEFT_NO_ATTRIBUTE (WEFT_EVENT_ITEM - 1)

/* What the steps of a block have in common. */
typedef struct {
    uint32_t timed_attribute; /* Its values are ticks, and are kept as the times are. */
    uint64_t last_request;    /* Each is kept relative to the one before. */
} WeftShapeCoder;

/* A step while it is taken apart. All zeros is empty. */
typedef struct {
    WeftBytes shape;
    uint64_t *row;
    size_t n_row;
    size_t row_capacity;
    bool has_timed_value;
    uint64_t timed_value;
} WeftStepParts;

void weft_step_parts_add(WeftStepParts *parts, WeftShapeCoder *coder, const WeftEvent *event,
                         WeftEventValues values);
void weft_step_parts_clear(WeftStepParts *parts);

/* An event while it is put together. All zeros to begin with. */
typedef struct {
    WeftEvent event;
    WeftEventValue *values;
    size_t n_values;
    size_t capacity;
    WeftEventValue *timed; /* The value that is still to be filled in, or NULL. */
} WeftShapedEvent;

/* Reads the next event of @shape, with the values of the columns from @columns on, which must be
 * enough. Without columns, it gives only what the shape says. Returns how many it took. */
size_t weft_shape_read_event(WeftByteReader *shape, WeftShapeCoder *coder,
                             WeftProgressionWalk *columns, WeftShapedEvent *shaped);

typedef struct {
    uint32_t n_events; /* 0 if the shape is damaged. */
    size_t n_values;
    size_t n_columns;
} WeftShapeSize;

enum {
    WEFT_MAX_STEP_EVENTS = 32,
};

WeftShapeSize weft_shape_measure(WeftByteReader shape);

/* Whether events of that kind can be packed. */
bool weft_shape_knows(WeftEventKind kind);

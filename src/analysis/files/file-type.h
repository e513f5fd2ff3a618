/* The datatype of a file view, laid flat: which bytes of the file a rank sees. */
#pragma once

#include "trace/types.h"

enum {
    WEFT_MAX_ARRAY_DIMENSIONS = 8,
};

/* That many pieces of one length, at even distances. All is in bytes. */
typedef struct {
    guint64 offset;
    guint64 length;
    guint64 stride; /* Of no meaning for one piece. */
    guint64 count;
} WeftStripe;

static inline guint64
weft_stripe_get_end(const WeftStripe *stripe)
{
    return stripe->offset + (stripe->count - 1) * stripe->stride + stripe->length;
}

/* Joins it to the last, if that is at @first or later and it carries on from there. */
void weft_stripes_append(GArray *stripes, guint first, WeftStripe next);

typedef enum {
    WEFT_ARRAY_UNKNOWN,
    WEFT_ARRAY_BLOCK,
    WEFT_ARRAY_CYCLIC,
    WEFT_ARRAY_BLOCK_CYCLIC,
    WEFT_ARRAY_SUBARRAY,
} WeftArrayLayout;

/* An array as MPI_Type_create_subarray or MPI_Type_create_darray describes it. */
typedef struct {
    WeftArrayLayout layout;
    guint n_dimensions;
    guint64 sizes[WEFT_MAX_ARRAY_DIMENSIONS]; /* In the program's order. */
    guint64 row_bytes;                        /* along the dimension that varies fastest */
} WeftArrayShape;

typedef struct {
    GArray *stripes; /* of WeftStripe, rising */
    guint64 size;    /* Their bytes. */
    gint64 lower_bound;
    guint64 extent;
    guint64 basic_size; /* of its largest basic type */
    WeftArrayShape array;
} WeftFileType;

/* From a shape as docs/formats.md spells it. NULL if that is not valid, or too intricate. */
WeftFileType *weft_file_type_parse(const char *shape);
void weft_file_type_free(WeftFileType *type);

/* Appends where @bytes lie that start at @offset, in a view of @type from @displacement. FALSE if
 * the view has no such byte, or they take more than @most stripes; nothing is appended then. */
gboolean weft_file_type_locate(const WeftFileType *type, guint64 displacement, guint64 offset,
                               guint64 bytes, guint most, GArray *stripes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFileType, weft_file_type_free)

/* Datatypes for dummy data. Only their sizes are the program's. */
#pragma once

#include "parallel/world-mpi.h"
#include "trace/id-map.h"

typedef struct {
    int count;
    MPI_Datatype type;
} WeftElements;

/* All zeros is empty. */
typedef struct {
    WeftIdMap positions; /* by size */
    GArray *types;
} WeftDatatypes;

/* In elements of @type_size, if that is known and fits. */
WeftElements weft_datatypes_describe(WeftDatatypes *datatypes, guint64 bytes, guint32 type_size);

/* Between calls: frees them if there are many. */
void weft_datatypes_trim(WeftDatatypes *datatypes);
void weft_datatypes_clear(WeftDatatypes *datatypes);

/* The size of the widest integer that @bytes are a whole number of, and that integer. Only such
 * types can be reduced; and all ranks that agree on a size choose the same. */
guint32 weft_datatypes_find_unit(guint64 bytes);
MPI_Datatype weft_datatypes_get_integer(guint32 unit);
WeftElements weft_datatypes_describe_integers(guint64 bytes);

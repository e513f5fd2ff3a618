/* Builds a view's datatype again, with the constructors that the program used. */
#pragma once

#include "parallel/replay/view.h"
#include "parallel/world-mpi.h"

/* Both are committed, and are freed with the last. The first gives MPI_DATATYPE_NULL if that cannot
 * be done; the view then forgets its gaps. */
MPI_Datatype weft_view_type_new(WeftReplayView *view);
MPI_Datatype weft_view_type_new_basic(guint32 size);
void weft_view_type_free(MPI_Datatype type);

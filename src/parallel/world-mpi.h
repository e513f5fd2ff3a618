/* The part of world.h that needs MPI's types. */
#pragma once

#include "parallel/world.h"

#include <mpi.h>

/* The private duplicate of MPI_COMM_WORLD, for hidden calls only. */
MPI_Comm weft_world_get_comm(void);

/* Ends the whole launch, since other ranks may be waiting for this one. */
G_GNUC_NORETURN void weft_world_fail(const char *call, int code);

/* For a call that has no reason to fail. */
#define WEFT_CHECK(call)                                                                           \
    G_STMT_START                                                                                   \
    {                                                                                              \
        const int weft_code = (call);                                                              \
        if (G_UNLIKELY(weft_code != MPI_SUCCESS))                                                  \
            weft_world_fail(#call, weft_code);                                                     \
    }                                                                                              \
    G_STMT_END

#define WEFT_HIDDEN(call)                                                                          \
    G_STMT_START                                                                                   \
    {                                                                                              \
        weft_world_hide();                                                                         \
        const int weft_code = (call);                                                              \
        weft_world_reveal();                                                                       \
        if (G_UNLIKELY(weft_code != MPI_SUCCESS))                                                  \
            weft_world_fail(#call, weft_code);                                                     \
    }                                                                                              \
    G_STMT_END

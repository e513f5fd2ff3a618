/* The adapter's entry, and the wrappers that generate.awk makes. */
#include "config.h"

#include "instrument/mpi/clocks.h"
#include "instrument/mpi/collectives.h"
#include "instrument/mpi/communicators.h"
#include "instrument/mpi/files.h"
#include "instrument/mpi/messages.h"
#include "instrument/mpi/requests.h"
#include "instrument/mpi/windows.h"

#include "instrument/wrappers.inc"

static const WeftFunction wrappers[WEFT_N_MPI_FUNCTIONS] = {
#define WEFT_FUNCTION(name, role, parameters, words, arguments) (WeftFunction) wrap_##name,
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
};

const WeftFunction *
weft_adapter_open(WeftFunctionFinder find)
{
    bool has_helpers = true;

    /* The assignment to a pointer of MPI's own type checks the table against mpi.h. */
#define WEFT_FUNCTION(name, role, parameters, words, arguments)                                    \
    weft_mpi.name = (__typeof__(PMPI_##name) *)find("PMPI_" #name);
#define WEFT_HELPER(name, parameters)                                                              \
    WEFT_FUNCTION(name, , , , )                                                                    \
    has_helpers &= weft_mpi.name != NULL;
#include "instrument/functions.inc"

    return has_helpers ? wrappers : NULL;
}

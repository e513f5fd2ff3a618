/* The adapter's entry, and the wrappers that generate.awk makes. */
#include "config.h"

#include "instrument/mpi/clocks.h"
#include "instrument/mpi/collectives.h"
#include "instrument/mpi/communicators.h"
#include "instrument/mpi/files.h"
#include "instrument/mpi/messages.h"
#include "instrument/mpi/requests.h"
#include "instrument/mpi/slow/launch.h"
#include "instrument/mpi/slow/requests.h"
#include "instrument/mpi/windows.h"
#include "instrument/scratch.h"
#include "instrument/time-window.h"

#include "instrument/slowed.inc"
#include "instrument/wrappers.inc"

#define LIST_SLOWED(name) [WEFT_MPI_##name] = (WeftFunction)slow_##name,

static const WeftAdapter adapter = {
    .wrappers =
        {
#define WEFT_FUNCTION(name, role, parameters, words, arguments) (WeftFunction) wrap_##name,
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
        },
    .slowed = {WEFT_SLOWED(LIST_SLOWED)},
};

const WeftAdapter *
weft_adapter_open(WeftFunctionFinder find)
{
    bool has_helpers = true;

    /* The assignment to a pointer of MPI's own type checks the table against mpi.h. */
#define WEFT_FUNCTION(name, role, parameters, words, arguments)                                    \
    weft_mpi.name = (__typeof__(PMPI_##name) *)find("PMPI_" #name);
#if MPI_VERSION >= 4
#define WEFT_NEWER_FUNCTION(name, role, parameters, words, arguments)                              \
    weft_mpi.name = (__typeof__(PMPI_##name) *)NULL;
#else
#define WEFT_NEWER_FUNCTION(name, role, parameters, words, arguments)
#endif
#define WEFT_HELPER(name, parameters)                                                              \
    WEFT_FUNCTION(name, , , , )                                                                    \
    has_helpers &= weft_mpi.name != NULL;
#include "instrument/functions.inc"

    return has_helpers ? &adapter : NULL;
}

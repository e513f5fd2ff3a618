/* The MPI library that this process has loaded, and the adapter for it. */
#pragma once

#include "instrument/adapter.h"

/* Where a call of that name would have gone without the recorder: MPI itself, or a PMPI tool of
 * the user's. Ends the process, as the dynamic linker would, if there is no such function. */
WeftFunction weft_library_find_next(const char *name);

/* The wrappers, or NULL after telling `weft record` why there are none. */
const WeftAdapter *weft_library_open_adapter(void);

/* Ends the process as the dynamic linker would have. */
_Noreturn void weft_library_fail_to_find(const char *name);

/* As weft_library_find_next, but NULL if there is none. */
WeftFunction weft_library_find(const char *name);

/* Opens a module that lies beside the recorder, and gives one of its functions; or NULL. */
WeftFunction weft_library_open_module(const char *file, const char *name);

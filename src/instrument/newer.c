#include "config.h"

#include "instrument/newer.h"

#include "instrument/recorder.h"
#include "journal/exclusion.h"

/* They move data or make communicators, and have no wrappers. */
#define UNTRACED "isendrecv*,psend_init*,precv_init*,session_init*"

static WeftDiversion
choose(const char *symbol)
{
    static _Atomic(WeftFunction) unused;
    const bool is_profiling = *symbol == 'P';
    const char *name = symbol + is_profiling;

    if (strncasecmp(name, "MPI", strlen("MPI")) != 0)
        return (WeftDiversion){0};
    /* Open MPI 4 offers the persistent collectives under the prefix MPIX_. */
    name += strlen("MPI");
    name += *name == 'X';
    if (*name++ != '_')
        return (WeftDiversion){0};
    return weft_exclusion_has(UNTRACED, name) ? (WeftDiversion){NULL, &unused}
                                              : weft_entries_find_newer(name, is_profiling);
}

void
weft_newer_divert(void)
{
    static WeftDiverter diverter = {choose, weft_recorder_note_untraced};

    weft_imports_divert(&diverter);
}

#include "config.h"

#include "parallel/replay/functions.h"

#include <string.h>

const WeftFunctionFacts weft_functions[WEFT_N_REPLAYED] = {
    {"MPI", WEFT_FAMILY_NONE, 0},
#define WEFT_REPLAYED(name, family, traits) {"MPI_" #name, WEFT_FAMILY_##family, traits},
#include "parallel/replay/functions.def"
#undef WEFT_REPLAYED
};

WeftReplayFunction
weft_functions_find(const char *name)
{
    if (!g_str_has_prefix(name, "MPI_"))
        return WEFT_CALL_UNNAMED;

    /* The variants for large counts do the same. */
    const size_t length = strlen(name) - (g_str_has_suffix(name, "_c") ? strlen("_c") : 0);
    for (guint function = WEFT_CALL_UNNAMED + 1; function < WEFT_N_REPLAYED; function++) {
        const char *known = weft_functions[function].name;

        if (strncmp(known, name, length) == 0 && known[length] == '\0')
            return function;
    }
    return WEFT_CALL_UNNAMED;
}

WeftSendMode
weft_functions_get_send_mode(WeftReplayFunction function)
{
    if (weft_functions_has(function, WEFT_IS_BUFFERED))
        return WEFT_SEND_BUFFERED;
    if (weft_functions_has(function, WEFT_IS_SYNCHRONOUS))
        return WEFT_SEND_SYNCHRONOUS;
    return weft_functions_has(function, WEFT_IS_READY) ? WEFT_SEND_READY : WEFT_SEND_STANDARD;
}

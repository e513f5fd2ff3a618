#include "config.h"

#include "instrument/sampling/waits.h"

#include "instrument/imports.h"

#include <stdint.h>
#include <string.h>

#define EACH_WAIT(X)                                                                               \
    X(ppoll)                                                                                       \
    X(__ppoll_chk)                                                                                 \
    X(pselect)                                                                                     \
    X(epoll_pwait) X(epoll_pwait2) X(sigsuspend) X(sigwait) X(sigwaitinfo) X(sigtimedwait)

/* None has more arguments, and each of those is a pointer or an integer. */
typedef int (*Wait)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static void (*prepare)(void);

#define DEFINE_WAIT(name)                                                                          \
    static _Atomic(WeftFunction) next_##name;                                                      \
    static int before_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,      \
                             uintptr_t f)                                                          \
    {                                                                                              \
        prepare();                                                                                 \
        return ((Wait)next_##name)(a, b, c, d, e, f);                                              \
    }

EACH_WAIT(DEFINE_WAIT)

static WeftDiversion
choose(const char *wanted)
{
#define CHOOSE_WAIT(name)                                                                          \
    if (strcmp(wanted, #name) == 0)                                                                \
        return (WeftDiversion){(WeftFunction)before_##name, &next_##name};

    EACH_WAIT(CHOOSE_WAIT)
    return (WeftDiversion){0};
}

void
weft_waits_divert(void (*discard)(void))
{
    static WeftDiverter diverter = {choose};

    prepare = discard;
    weft_imports_divert(&diverter);
}

#include "config.h"

#include "instrument/farewell.h"

#include "instrument/imports.h"
#include "instrument/scratch.h"

#include <signal.h>
#include <string.h>

typedef int (*ActionSetter)(int, const struct sigaction *, struct sigaction *);
typedef sighandler_t (*HandlerSetter)(int, sighandler_t);

static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,  SIGFPE,
                              SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};

static atomic_bool is_on;
static _Atomic(WeftFunction) next_sigaction, next_signal, next_sysv_signal, next_exit;

static void take_signal(int number);

static bool
is_standing_in(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler == take_signal;
}

/* A library that has found it in place by other means may call it from a handler of its own. */
static void
take_signal(int number)
{
    if (!is_standing_in(number)) {
        weft_scratch_drain();
        return;
    }
    weft_scratch_finish();
    signal(number, SIG_DFL);
    raise(number);
}

static void
stand_in(int number)
{
    struct sigaction action;

    for (size_t i = 0; i < sizeof endings / sizeof *endings && is_on; i++) {
        if (endings[i] == number && sigaction(number, NULL, &action) == 0 &&
            action.sa_handler == SIG_DFL) {
            action = (struct sigaction){.sa_handler = take_signal};
            sigfillset(&action.sa_mask);
            sigaction(number, &action, NULL);
        }
    }
}

static int
set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    const int result = ((ActionSetter)next_sigaction)(number, action, old);

    if (result == 0 && old && old->sa_handler == take_signal)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    if (result == 0 && action)
        stand_in(number);
    return result;
}

static sighandler_t
set_handler_by(WeftFunction next, int number, sighandler_t handler)
{
    const sighandler_t old = ((HandlerSetter)next)(number, handler);

    if (old != SIG_ERR)
        stand_in(number);
    return old == take_signal ? SIG_DFL : old;
}

static sighandler_t
set_handler(int number, sighandler_t handler)
{
    return set_handler_by(next_signal, number, handler);
}

static sighandler_t
set_handler_once(int number, sighandler_t handler)
{
    return set_handler_by(next_sysv_signal, number, handler);
}

static void
exit_at_once(int status)
{
    weft_scratch_finish();
    ((void (*)(int))next_exit)(status);
}

static WeftDiversion
choose(const char *name)
{
    static const struct {
        const char *name;
        WeftDiversion diversion;
    } diversions[] = {
        {"sigaction", {(WeftFunction)set_action, &next_sigaction}},
        {"signal", {(WeftFunction)set_handler, &next_signal}},
        {"__sysv_signal", {(WeftFunction)set_handler_once, &next_sysv_signal}},
        {"_exit", {(WeftFunction)exit_at_once, &next_exit}},
        {"_Exit", {(WeftFunction)exit_at_once, &next_exit}},
    };

    for (size_t i = 0; i < sizeof diversions / sizeof *diversions; i++) {
        if (strcmp(diversions[i].name, name) == 0)
            return diversions[i].diversion;
    }
    return (WeftDiversion){0};
}

void
weft_farewell_renew(void)
{
    static WeftDiverter diverter = {choose};

    if (is_on)
        weft_imports_divert(&diverter);
}

void
weft_farewell_start(void)
{
    is_on = true;
    weft_farewell_renew();
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        stand_in(endings[i]);
}

void
weft_farewell_stop(void)
{
    for (size_t i = atomic_exchange(&is_on, false) ? sizeof endings / sizeof *endings : 0;
         i-- > 0;) {
        if (is_standing_in(endings[i]))
            signal(endings[i], SIG_DFL);
    }
}

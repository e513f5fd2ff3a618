/* Goes through the turns of all locations in an order in which they could have happened, and gives
 * each a value: a time on an ideal network, a logical step, or a mended time.
 *
 * A turn is reached a gap after the one before was left. It is left after its own length, and no
 * sooner than a lag after each turn that binds it was reached. A cycle of bonds is reported and
 * broken, so a replay always ends. */
#pragma once

#include "analysis/diagnosis/turns.h"

/* Embed it at the head of a struct with what its functions need. */
typedef struct WeftReplay WeftReplay;
struct WeftReplay {
    const WeftTurns *turns;
    /* From leaving the turn before, or from the start. Also asked for the one after the last. */
    WeftTicks (*get_gap)(WeftReplay *replay, WeftTurnId turn);
    WeftTicks (*get_length)(WeftReplay *replay, WeftTurnId turn); /* NULL for none */
    /* Whether @bond, which has another end, holds. *@lag is 0 unless this sets it. */
    gboolean (*binds)(WeftReplay *replay, const WeftBond *bond, WeftTicks *lag);
    gboolean stops_at_cycle;
    WeftProgress *progress;

    /* The results. */
    WeftStore *store;
    WeftTicks **arrivals; /* By location and turn, with one more for its end. */
    guint64 n_cycles;
    GArray *cycle; /* The first, as the WeftBond that each of its turns waits for; or NULL. */
};

void weft_replay_run(WeftReplay *replay);
void weft_replay_clear(WeftReplay *replay);

/* Whether the trace's own times agree with it: the other end came before this was left. */
gboolean weft_bond_is_kept(const WeftTurns *turns, const WeftBond *bond);

/* Whether it must hold in any run: data cannot arrive before it leaves. */
gboolean weft_bond_is_certain(const WeftTurns *turns, const WeftBond *bond);

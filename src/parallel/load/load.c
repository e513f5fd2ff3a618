#include "config.h"

#include "parallel/load/load.h"

#include "parallel/replay/pacer.h"
#include "parallel/world.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

#define NS_PER_SECOND 1e9
/* Pauses vary by this share to either side, so that they do not fall into step with a program. */
#define PAUSE_JITTER 0.5

enum {
    /* The ranks agree on going on after each batch of rounds, which lasts about this long. */
    BATCH_NS = 20000000,
    MAX_GROWTH = 4,
    PROGRESS_NS = 40000000,
    NAP_NS = 20000000,
    BINS_PER_OCTAVE = 1 << WEFT_LOAD_BIN_BITS,
};

/* What the ranks tell each other; the largest counts. */
enum {
    NEWS_SIGNAL,
    NEWS_BATCH_TIME,
    NEWS_ELAPSED,
    N_NEWS,
};

static volatile sig_atomic_t is_signalled;

static void
take_signal(int number)
{
    is_signalled = 1;
}

/* A replay cannot stop in its middle, so there the signals that allow no delay keep their meaning.
 */
static void
catch_signals(WeftLoadPattern pattern)
{
    static const int signals[] = {SIGUSR1, SIGHUP, SIGINT, SIGTERM};
    const struct sigaction action = {.sa_handler = take_signal, .sa_flags = SA_RESTART};

    for (guint i = 0; i < (pattern == WEFT_LOAD_REPLAY ? 1 : G_N_ELEMENTS(signals)); i++)
        sigaction(signals[i], &action, NULL);
}

static guint
find_bin(guint64 nanoseconds)
{
    const guint shift = g_bit_storage(nanoseconds | BINS_PER_OCTAVE) - 1 - WEFT_LOAD_BIN_BITS;

    return shift * BINS_PER_OCTAVE + (guint)(nanoseconds >> shift);
}

double
weft_load_outcome_find_latency(const WeftLoadOutcome *outcome, double share)
{
    const guint64 *bins = outcome->sums.bins;
    guint64 count = 0;
    guint bin = 0;

    for (guint i = 0; i < WEFT_LOAD_N_BINS; i++)
        count += bins[i];
    if (count == 0)
        return NAN;
    for (guint64 seen = bins[0]; (double)seen < MAX(share * (double)count, 1);)
        seen += bins[++bin];

    const int shift = MAX((int)(bin / BINS_PER_OCTAVE) - 1, 0);
    return ldexp(bin - (guint)shift * BINS_PER_OCTAVE + 0.5, shift) / NS_PER_SECOND;
}

static gboolean
do_rounds(WeftLoadTraffic *traffic, guint64 n_rounds, WeftLoadSums *sums, GError **error)
{
    for (guint64 i = 0; i < n_rounds; i++) {
        WeftLoadRound round;

        if (!weft_load_traffic_do_round(traffic, &round, error))
            return FALSE;
        sums->messages += round.messages;
        sums->bytes += round.bytes;
        if (round.latency >= 0)
            sums->bins[find_bin((guint64)round.latency)]++;
    }
    return TRUE;
}

/* Up to @end at the latest. Returns the nanoseconds that it took. */
static gint64
pass_time(double nanoseconds, gint64 end, gboolean computes)
{
    const gint64 start = weft_pacer_read_clock();
    const gint64 due = start + (gint64)MIN(nanoseconds, (double)(end - start));
    gint64 now = start;

    for (; now < due && !is_signalled; now = weft_pacer_read_clock()) {
        if (!computes)
            g_usleep((gulong)MIN(due - now, NAP_NS) / 1000);
    }
    return now - start;
}

static void
tell_progress(double seconds, guint64 rounds)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    printf(WEFT_LOAD_PROGRESS_WORD " %s %" G_GUINT64_FORMAT "\n",
           g_ascii_formatd(number, sizeof number, "%.6f", seconds), rounds);
    /* Nobody listens any more. */
    if (fflush(stdout) != 0)
        is_signalled = 1;
}

/* As in a real code, all ranks compute at once, between their stretches of traffic. If each
 * computed for a share of its own rounds, it would count its wait for the others' computation as
 * traffic. */
gboolean
weft_load_run(const WeftLoadOptions *options, WeftLoadTraffic *traffic, WeftLoadOutcome *outcome,
              GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
    const double batch_ns = BATCH_NS * (1 - options->compute);
    const gint64 duration =
        options->duration > 0 ? (gint64)(options->duration * NS_PER_SECOND) : G_MAXINT64 / 2;
    guint64 told = 0;

    catch_signals(options->pattern);
    weft_world_meet();
    if (options->tells_progress && weft_world_get_rank() == 0)
        tell_progress(0, 0);

    const gint64 start = weft_pacer_read_clock();
    for (guint64 n_rounds = 1;;) {
        const gint64 begun = weft_pacer_read_clock();

        if (!do_rounds(traffic, n_rounds, &outcome->sums, error))
            return FALSE;

        const gint64 now = weft_pacer_read_clock();
        guint64 news[N_NEWS] = {(guint64)is_signalled, (guint64)(now - begun) + 1,
                                (guint64)(now - start)};

        weft_world_combine(news, N_NEWS, WEFT_COMBINE_MAX);
        outcome->rounds += n_rounds;
        outcome->seconds = (double)news[NEWS_ELAPSED] / NS_PER_SECOND;
        outcome->was_signalled = news[NEWS_SIGNAL] != 0;
        if (options->tells_progress && weft_world_get_rank() == 0 && news[NEWS_ELAPSED] >= told) {
            tell_progress(outcome->seconds, outcome->rounds);
            told = news[NEWS_ELAPSED] + PROGRESS_NS;
        }
        if (outcome->was_signalled || news[NEWS_ELAPSED] >= (guint64)duration)
            break;

        const double batch = (double)news[NEWS_BATCH_TIME];
        const double active = batch / (1 - options->compute);
        const double jitter = g_rand_double_range(random, 1 - PAUSE_JITTER, 1 + PAUSE_JITTER);

        pass_time(active - batch, start + duration, TRUE);
        outcome->resting_seconds +=
            (double)pass_time(active * (1 / options->intensity - 1) * jitter, start + duration,
                              FALSE) /
            NS_PER_SECOND;
        n_rounds = (guint64)MAX((double)n_rounds * MIN(batch_ns / batch, MAX_GROWTH), 1);
    }
    weft_world_combine(&outcome->sums.messages, 1, WEFT_COMBINE_SUM);
    weft_world_combine(&outcome->sums.bytes, 1, WEFT_COMBINE_SUM);
    weft_world_combine(outcome->sums.bins, WEFT_LOAD_N_BINS, WEFT_COMBINE_SUM);
    return TRUE;
}

/* One value that cannot be true leaves the rest of a trace as it was. */
#include "config.h"

#include "support/script.h"
#include "trace/plausibility.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    /* More than two batches. */
    N_EVENTS = 600,
    STEP = 10,
    /* In an event file: its header and a mark, and then each Enter or Leave with its time. */
    FIRST_TIME_BYTE = 19,
    EVENT_BYTES = 15,
};

#define SECOND G_GUINT64_CONSTANT(1000000000)

/* Rank 0 has an event at every step, and rank 1 marks the ends of the run. */
static char *
write_steps(void)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint i = 0; i < N_EVENTS; i++)
        g_string_append_printf(script, "0: %u %s a\n", i * STEP, i % 2 ? "leave" : "enter");
    g_string_append_printf(script, "1: 0 enter b; %u leave b", N_EVENTS * STEP);
    return weft_script_write(2, script->str);
}

static void
shift_time(const char *folder, guint event, guint64 shift)
{
    g_autofree char *path = g_build_filename(folder, "traces", "0.evt", NULL);
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    const off_t offset = FIRST_TIME_BYTE + EVENT_BYTES * event;
    guint64 time;

    g_assert_cmpint(pread(descriptor, &time, sizeof time, offset), ==, sizeof time);
    time += shift;
    g_assert_cmpint(pwrite(descriptor, &time, sizeof time, offset), ==, sizeof time);
    close(descriptor);
}

static void
assert_only_one_moved(const char *folder, guint event, guint64 shift)
{
    shift_time(folder, event, shift);

    g_autoptr(WeftModel) model = weft_test_load(folder);
    g_autofree char *warnings = weft_test_dup_warnings(model);
    const WeftCallTable *table = &model->locations[0].calls;
    const WeftRowRange lane = weft_call_table_get_lane(table, 1);

    g_assert_cmpstr(warnings, ==,
                    "Events with an absurd time, shown at that of their neighbour: 1, first on "
                    "rank 0.\n");
    g_assert_cmpint(model->duration, ==, N_EVENTS * STEP);
    g_assert_cmpuint(lane.end - lane.first, ==, N_EVENTS / 2);
    for (guint i = 0; i < N_EVENTS; i++) {
        const WeftSpan span = weft_call_table_get_call(table, lane.first + i / 2).span;
        const guint shown = i != event ? i : i == 0 ? 1 : i - 1;

        g_assert_cmpint(i % 2 ? span.end : span.start, ==, shown * STEP);
    }
    shift_time(folder, event, -shift);
}

/* Also on both sides of where a batch ends. */
static void
test_times(void)
{
    static const guint events[] = {0, 1, 100, 253, 254, 255, 256, 257, 510, N_EVENTS - 2};
    g_autofree char *folder = write_steps();

    for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
        assert_only_one_moved(folder, events[i], 5 * SECOND);
        assert_only_one_moved(folder, events[i], G_GUINT64_CONSTANT(1) << 59);
        assert_only_one_moved(folder, events[i], G_GUINT64_CONSTANT(1) << 63);
        assert_only_one_moved(folder, events[i], -(G_GUINT64_CONSTANT(1) << 55));
    }
    assert_only_one_moved(folder, N_EVENTS - 1, G_GUINT64_CONSTANT(1) << 59);
    assert_only_one_moved(folder, N_EVENTS - 1, -(G_GUINT64_CONSTANT(1) << 59));
    assert_only_one_moved(folder, 100, -(5 * SECOND));
}

/* Nor does it spoil what is made of the trace. */
static void
test_outputs(void)
{
    static const guint events[] = {0, 100, N_EVENTS - 1};
    static const char *const lines[] = {
        "weft export $t -f -o out/traces.otf2",
        "weft export $t --from 0 --to 1s -f -o out/traces.otf2",
        "weft pack $t -f -o a.weftpack && weft unpack a.weftpack -f -o out",
        "weft pack $t --timing exact -f -o a.weftpack && weft unpack a.weftpack -f -o out",
        "weft pack a.weftpack -f -o b.weftpack && weft unpack b.weftpack -f -o out",
    };
    const guint64 shift = G_GUINT64_CONSTANT(1) << 59;
    g_autofree char *folder = write_steps();

    for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
        shift_time(folder, events[i], shift);
        for (guint j = 0; j < G_N_ELEMENTS(lines); j++) {
            weft_test_do("t=%s; %s", folder, lines[j]);

            g_autoptr(WeftModel) model = weft_test_load("out");
            const WeftSpan span = model->locations[0].calls.span;
            g_assert_cmpuint(model->locations[0].n_events, ==, N_EVENTS);
            g_assert_cmpint(ABS(span.end - span.start - N_EVENTS * STEP), <, N_EVENTS);
            g_assert_cmpint(ABS(model->duration - N_EVENTS * STEP), <, N_EVENTS);
        }
        shift_time(folder, events[i], -shift);
    }
}

static OTF2_TimeStamp
judge_start(WeftClock clock, OTF2_TimeStamp first, OTF2_TimeStamp second)
{
    const WeftEventBatch batch = {{{.time = first}, {.time = second}, {.time = second + STEP}}, 3};

    return weft_plausible_start(&clock, &batch);
}

static gboolean
judge_end(WeftClock clock, OTF2_TimeStamp before, OTF2_TimeStamp last)
{
    const WeftEventBatch batch = {{{.time = last}}, 1};

    return weft_time_is_absurd(&clock, &batch, batch.events, before);
}

/* A run of 10 s that began an hour after its clock did. */
static void
test_declared_range(void)
{
    const OTF2_TimeStamp hour = 3600 * SECOND;
    const WeftClock clock = {SECOND, hour, 10 * SECOND};
    const WeftClock elsewhere = {SECOND, 0, 10 * SECOND};

    g_assert_cmpuint(judge_start(clock, 0, hour), ==, hour);
    g_assert_cmpuint(judge_start(clock, hour - 5 * SECOND, hour), ==, hour - 5 * SECOND);
    g_assert_cmpuint(judge_start(elsewhere, 0, hour), ==, 0);
    g_assert_true(judge_end(clock, hour + SECOND, 2 * hour));
    g_assert_true(judge_end(clock, hour + SECOND, 0));
    g_assert_false(judge_end(clock, hour + SECOND, hour + 15 * SECOND));
    g_assert_false(judge_end(elsewhere, hour + SECOND, 2 * hour));
    g_assert_false(judge_end((WeftClock){SECOND, 0, 1}, 0, hour));
}

static void
test_long_pauses_are_true(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        1, "0: 0 enter a; 86400000000000 leave a; 86400000000001 enter b; 172800000000000 leave b");

    g_assert_cmpuint(model->warnings->len, ==, 0);
    g_assert_cmpint(model->duration, ==, 2 * 86400 * SECOND);
}

static void
test_sizes(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 send 1 1 0 10; 1 send 1 1 0 9000000000000000000; 2 send 1 1 0 20; 3 begin;"
           "4 end 11 1 -1 9000000000000000000; 5 put 1 9000000000000000000 1; 6 done 1\n"
           "1: 3 recv 0 1 0 10; 3 recv 0 1 0 8; 3 recv 0 1 0 20; 3 begin; 4 end 11 1 -1 8");
    g_autofree char *warnings = weft_test_dup_warnings(model);

    g_assert_cmpuint(model->totals.messages, ==, 3);
    g_assert_cmpuint(model->totals.message_bytes, ==, 30);
    g_assert_cmpstr(warnings, ==, "Absurd sizes, counted as no bytes: 3, first on rank 0.\n");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/absurdities/times", test_times);
    g_test_add_func("/absurdities/outputs", test_outputs);
    g_test_add_func("/absurdities/declared-range", test_declared_range);
    g_test_add_func("/absurdities/long-pauses-are-true", test_long_pauses_are_true);
    g_test_add_func("/absurdities/sizes", test_sizes);
    return weft_test_finish();
}

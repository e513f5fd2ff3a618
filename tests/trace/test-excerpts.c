/* Loading a part of a run. */
#include "config.h"

#include "support/json.h"
#include "support/tangle.h"
#include "trace/collective-table.h"
#include "trace/message-table.h"
#include "trace/model-reader.h"

#define TICK_S 1e-9

enum {
    N_SEEDS = 4,
    N_CUTS = 10,
};

static gboolean
has(const WeftExcerpt *excerpt, const WeftModel *model, WeftLocationId id)
{
    return weft_excerpt_has_process(excerpt, model->locations[id].process);
}

static gboolean
begins_in(WeftSpan span, WeftTicks time)
{
    return time >= span.start && time <= span.end;
}

/* Those of @model that belong in @excerpt, seen from both ends. */
static char *
dup_traffic(const WeftModel *model, const WeftExcerpt *excerpt, WeftSpan span)
{
    GString *text = g_string_new(NULL);
    WeftMessage message;

    for (guint i = 0; i < model->n_locations * WEFT_N_END_TABLES; i++) {
        WeftMessageEnd end = {i / WEFT_N_END_TABLES, i % WEFT_N_END_TABLES, 0};

        for (; end.row < model->locations[end.location].ends[end.side].posted.length; end.row++) {
            if (weft_message_table_get(model, end, &message) && begins_in(span, message.sent) &&
                has(excerpt, model, message.sender) && has(excerpt, model, message.receiver))
                g_string_append_printf(
                    text, "%u>%u.%u %u %d-%d\n", model->locations[message.sender].process,
                    model->locations[message.receiver].process,
                    model->locations[message.receiver].thread, (guint)message.bytes,
                    (int)message.sent, (int)message.received);
        }
    }
    for (WeftRow row = 0; row < model->n_collectives; row++) {
        g_autoptr(GString) parts = g_string_new(NULL);
        WeftTicks start = WEFT_NEVER;
        WeftTicks end = -1;

        for (guint32 i = 0; i < model->collectives[row].n_ranks; i++) {
            const WeftCollectivePart part =
                weft_collective_table_get_part(model, &model->collectives[row], i);

            if (has(excerpt, model, part.location)) {
                start = MIN(start, part.span.start);
                end = MAX(end, part.span.end);
                g_string_append_printf(parts, "%d:%u ", (int)part.span.start, (guint)part.sent);
            }
        }
        if (end >= span.start && start <= span.end)
            g_string_append_printf(text, "%s\n", parts->str);
    }
    return g_string_free(text, FALSE);
}

static void
assert_stacks(const WeftModel *whole, const WeftModel *part)
{
    for (const WeftLocation *location = part->locations;
         location < part->locations + part->n_locations; location++) {
        const WeftCallTable *all =
            &whole->locations[whole->processes[location->process].first_location + location->thread]
                 .calls;

        for (WeftTicks time = all->span.start; time < MIN(all->span.end, location->calls.span.end);
             time++) {
            const WeftPath *expected = weft_call_table_find_path(all, time);
            const WeftPath *found = weft_call_table_find_path(&location->calls, time);

            if (time >= part->excerpt.start && time < part->excerpt.end) {
                g_assert_cmpuint(found->region, ==, expected->region);
                g_assert_cmpuint(found->depth, ==, expected->depth);
            } else {
                g_assert_cmpuint(found->category, ==, WEFT_CATEGORY_UNRECORDED);
            }
        }
    }
}

static void
check_cut(const char *trace, const WeftModel *whole, GRand *random)
{
    const WeftRow first = (WeftRow)g_rand_int_range(random, 0, 3);
    const WeftRowRange chosen[] = {{first, first + 2}, {5, 9}};
    g_autoptr(GArray) ranks =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *chosen), chosen, 2);
    const int from = g_rand_int_range(random, 1, WEFT_TANGLE_TICKS * 3 / 4);
    WeftReading reading = {{g_rand_boolean(random) ? ranks : NULL,
                            g_rand_int(random) % 4 ? from * TICK_S : NAN,
                            (from + g_rand_int_range(random, 1, WEFT_TANGLE_TICKS / 5)) * TICK_S}};
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftModel) part = weft_model_read_as(trace, &reading, NULL, &error);

    g_assert_no_error(error);
    g_assert_cmpuint(weft_model_count_present_ranks(part), ==, reading.excerpt.ranks ? 3 : 6);

    g_autofree char *expected =
        dup_traffic(whole, &reading.excerpt, weft_excerpt_get_span(&reading.excerpt, whole));
    g_autofree char *found = dup_traffic(part, &WEFT_WHOLE_RUN, (WeftSpan){0, WEFT_NEVER});
    g_assert_cmpstr(found, ==, expected);
    assert_stacks(whole, part);
}

static void
test_random_cuts(void)
{
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        g_autofree char *trace = weft_tangle_write(seed);
        g_autoptr(WeftModel) whole = weft_test_load(trace);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);

        for (guint i = 0; i < N_CUTS; i++) {
            if (i == N_CUTS / 2)
                weft_test_do("weft index %s 2>/dev/null", trace);
            check_cut(trace, whole, random);
        }
    }
}

/* Cut first, the one send in range would pair with the receive of the earlier one. */
static void
test_matched_before_the_cut(void)
{
    g_autofree char *trace = weft_script_write(3, "0: 10 send 1 1 0 111; 50 send 1 1 0 222\n"
                                                  "1: 60 recv 0 1 0 0; 90 recv 0 1 0 0\n"
                                                  "2: 0 enter main; 100 leave main");
    g_autofree char *rows = weft_test_dup_output(
        "weft dump %s --table messages --ranks 0,1 --from 40ns --to 70ns | sed 1d | cut -d, -f5-7",
        trace);
    g_autofree char *facts =
        weft_test_dup_output("weft info %s --from 40ns --to 70ns --json | tr -d ' \\n'", trace);

    g_assert_cmpstr(rows, ==, "222,0.000000050,0.000000090\n");
    weft_assert_contains(facts, "\"events\":null");
    weft_assert_contains(facts, "\"unmatched_sends\":0,\"unmatched_receives\":0");
    weft_assert_contains(facts, "Onlythetimefrom0.00000004sto0.00000007s");
}

/* Ranks 0 and 2 are useful for 80 and 40 of 100 ticks. */
static void
test_efficiency(void)
{
    g_autofree char *trace = weft_script_write(
        3, "0: 0 enter work; 180 leave work; 180 enter MPI_Barrier; 300 leave MPI_Barrier\n"
           "1: 0 enter work; 300 leave work\n"
           "2: 0 enter work; 140 leave work; 140 enter MPI_Barrier; 300 leave MPI_Barrier");
    g_autofree char *text =
        weft_test_dup_output("weft report %s --ranks 0,2 --from 100ns --to 200ns --cut", trace);

    weft_assert_contains(text, "2 ranks, 100 ns");
    g_assert_true(g_regex_match_simple("Load balance +75", text, 0, 0));
}

/* Rank 0 waits from 100 until rank 1 comes at 800, which is 500 within the cut. */
static void
test_cut_inside_a_collective(void)
{
    g_autofree char *trace = weft_script_write(
        2, "0: 100 enter MPI_Barrier; 100 begin; 900 end 0 1 -1 0; 900 leave MPI_Barrier\n"
           "1: 0 enter work; 800 leave work; 800 enter MPI_Barrier; 800 begin; 900 end 0 1 -1 0; "
           "900 leave MPI_Barrier");
    g_autofree char *report =
        weft_test_dup_output("weft report %s --from 300ns --cut --json", trace);

    g_assert_cmpfloat(fabs(weft_test_get_number(report, "$.waits.collective_s") - 500 * TICK_S), <,
                      TICK_S / 2);
    weft_test_assert_text(report, "$.findings[0].kind", "imbalance");
}

static void
test_every_view(void)
{
    g_autofree char *trace = weft_tangle_write(1);

    weft_test_do("for view in timeline overview animation topology communicators matrix profile "
                 "statistics pattern io graph counters logical iterations hang; do weft export %s "
                 "--cut --ranks 1-2,4 --from 3us --to 9us --view $view --size 400x300 -o part.png "
                 "2>/dev/null || exit; done",
                 trace);
}

static void
test_nothing_left(void)
{
    g_autofree char *trace = weft_tangle_write(1);
    g_autoptr(WeftTestRun) ranks = weft_test_run("weft info %s --ranks 6-9", trace);
    g_autoptr(WeftTestRun) late = weft_test_run("weft info %s --from 1s", trace);
    g_autoptr(WeftTestRun) backwards = weft_test_run("weft info %s --from 2us --to 1us", trace);

    g_assert_cmpint(ranks->status, ==, 1);
    weft_assert_contains(ranks->err, "--ranks names none of the 6 ranks");
    g_assert_cmpint(late->status, ==, 1);
    weft_assert_contains(late->err, "leave nothing");
    g_assert_cmpint(backwards->status, ==, 2);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/excerpts/random-cuts", test_random_cuts);
    g_test_add_func("/excerpts/matched-before-the-cut", test_matched_before_the_cut);
    g_test_add_func("/excerpts/efficiency", test_efficiency);
    g_test_add_func("/excerpts/cut-inside-a-collective", test_cut_inside_a_collective);
    g_test_add_func("/excerpts/every-view", test_every_view);
    g_test_add_func("/excerpts/nothing-left", test_nothing_left);
    return weft_test_finish();
}

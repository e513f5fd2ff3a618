/* Messages and collectives. */
#include "config.h"

#include "support/script.h"
#include "trace/collective-table.h"
#include "trace/message-table.h"

enum {
    N_SEEDS = 10,
    N_RANKS = 4,
    N_THREADS = 2,
    N_ENDS = 3000,
};

/* "source>destination bytes sent-received", by sender. */
static void
assert_messages(const WeftModel *model, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    WeftMessage message;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (WeftRow row = 0; row < model->locations[id].ends[WEFT_SENDS].posted.length; row++) {
            if (weft_message_table_get(model, (WeftMessageEnd){id, WEFT_SENDS, row}, &message))
                g_string_append_printf(
                    text, "%u>%u %u %d-%d; ", model->locations[message.sender].process,
                    model->locations[message.receiver].process, (guint)message.bytes,
                    (int)message.sent, (int)message.received);
        }
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void
test_posted_order(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 0 send 1 1 7 10; 1 send 1 1 7 20\n"
                            "1: 2 post 5; 3 post 6; 8 irecv 0 1 7 999 6; 9 irecv 0 1 7 999 5");

    assert_messages(model, "0>1 10 0-9; 0>1 20 1-8; ");
    g_assert_cmpuint(model->totals.message_bytes, ==, 30);
    g_assert_cmpuint(model->warnings->len, ==, 0);
}

static void
test_communicators(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(4, "0: 0 send 0 0 0 1; 1 send 0 2 0 2; 2 recv 0 2 0 0; 3 send 1 3 0 3\n"
                            "3: 5 recv 0 3 0 0; 6 recv 3 0 0 0");

    assert_messages(model, "0>3 1 0-6; 0>0 2 1-2; 0>3 3 3-5; ");
    g_assert_cmpstr(weft_model_get_communicator_name(model, 0), ==, "Communicator 0");
}

static void
test_cancelled(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 isend 1 1 0 10 1; 1 cancel 1; 2 isend 1 1 0 20 1; 4 send 1 1 0 30\n"
           "0.1: 3 cancel 1\n"
           "1: 0 post 4; 1 cancel 4; 7 recv 0 1 0 0");

    assert_messages(model, "0>1 30 4-7; ");
    g_assert_cmpuint(model->warnings->len, ==, 0);
}

static void
test_request_passed_between_threads(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, "0: 0 send 1 1 0 10; 1 send 1 1 0 20\n"
                                                     "1: 2 post 4; 5 recv 0 1 0 0\n"
                                                     "1.1: 9 irecv 0 1 0 0 4");

    assert_messages(model, "0>1 10 0-9; 0>1 20 1-5; ");
}

static void
test_without_partner(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 5 send 1 1 1 10; 6 send 1 1 2 20; 7 send 9 1 0 1; 8 send 1 55 0 1\n"
                            "1: 0 recv 0 1 2 0; 1 recv 0 0 1 0; 2 recv 0 1 3 0");
    g_autofree char *warnings = weft_test_dup_warnings(model);

    assert_messages(model, "0>1 20 6-0; ");
    g_assert_cmpuint(model->totals.backward_messages, ==, 1);
    g_assert_cmpuint(model->totals.unmatched[WEFT_SENDS], ==, 1);
    g_assert_cmpuint(model->totals.unmatched[WEFT_RECEIVES], ==, 2);
    weft_assert_contains(warnings, "does not define, left out: 2, first on rank 0");
    weft_assert_contains(warnings, "Sends without a matching receive, not shown as messages: 1.");
}

typedef struct {
    gboolean is_send;
    guint key;     /* source, destination, communicator and tag */
    guint partner; /* 1 + its position */
} NaiveEnd;

/* End N happens at time N, and a send's size is N too. */
static GString *
make_ends(NaiveEnd *ends, GRand *random)
{
    GString *script = g_string_new(NULL);

    for (guint i = 0; i < N_ENDS; i++) {
        const guint source = g_rand_int(random) % N_RANKS;
        const guint destination = g_rand_int(random) % N_RANKS;
        const guint comm = g_rand_int(random) % 2;
        const guint tag = g_rand_int(random) % 3;
        const gboolean is_send = g_rand_boolean(random);
        const guint peer = is_send ? destination : source;

        ends[i] = (NaiveEnd){is_send, ((source * N_RANKS + destination) * 2 + comm) * 3 + tag, 0};
        g_string_append_printf(script, "%u.%u: %u %s %u %u %u %u\n", is_send ? source : destination,
                               source % 2 ? g_rand_int(random) % N_THREADS : 0, i,
                               is_send ? "send" : "recv",
                               comm == WEFT_SCRIPT_WORLD ? peer : N_RANKS - 1 - peer, comm, tag, i);
    }
    return script;
}

static guint
match_naively(NaiveEnd *ends)
{
    guint count = 0;

    for (guint send = 0; send < N_ENDS; send++) {
        for (guint receive = 0; receive < N_ENDS && ends[send].is_send && !ends[send].partner;
             receive++) {
            if (!ends[receive].is_send && !ends[receive].partner &&
                ends[receive].key == ends[send].key) {
                ends[send].partner = receive + 1;
                ends[receive].partner = send + 1;
                count++;
            }
        }
    }
    return count;
}

static void
test_random_traffic(void)
{
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree NaiveEnd *ends = g_new(NaiveEnd, N_ENDS);
        g_autoptr(GString) script = make_ends(ends, random);
        g_autoptr(WeftModel) model = weft_script_load(N_RANKS, script->str);
        const guint n_messages = match_naively(ends);
        guint n_seen = 0;

        g_assert_cmpuint(model->totals.messages, ==, n_messages);
        g_assert_cmpuint(model->totals.unmatched[WEFT_SENDS] +
                             model->totals.unmatched[WEFT_RECEIVES],
                         ==, N_ENDS - 2 * n_messages);
        for (guint i = 0; i < model->n_locations * WEFT_N_SIDES; i++) {
            WeftMessageEnd end = {i / WEFT_N_SIDES, i % WEFT_N_SIDES, 0};
            WeftMessage message;

            for (; end.row < model->locations[end.location].ends[end.side].posted.length;
                 end.row++) {
                if (weft_message_table_get(model, end, &message)) {
                    g_assert_cmpint((gint64)message.bytes, ==, message.sent);
                    g_assert_cmpint(message.received + 1, ==, ends[message.sent].partner);
                    n_seen++;
                }
            }
        }
        g_assert_cmpuint(n_seen, ==, 2 * n_messages);
    }
}

static void
test_collectives(void)
{
    /* A handle's creation; an Ibcast that ends after a later Barrier; one on each rank alone. */
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 0 begin; 1 end 17 0 -1 0; 2 ibegin 9; 3 begin; 8 end 0 0 -1 0; 9 "
                            "iend 1 0 0 0 9; 10 begin; 11 end 11 2 -1 4\n"
                            "1: 0 begin; 1 end 17 0 -1 0; 4 ibegin 9; 5 iend 1 0 0 16 9; 6 begin; "
                            "7 end 0 0 -1 0; 12 begin; 13 end 11 2 -1 4");
    g_autoptr(GString) text = g_string_new(NULL);

    for (const WeftCollective *c = model->collectives;
         c < model->collectives + model->n_collectives; c++)
        g_string_append_printf(text, "%s root %d, %u ranks, %u B, %d-%d-%d, last %u; ",
                               weft_collective_get_operation_name(c), (int)c->root, c->n_ranks,
                               (guint)c->bytes, (int)c->span.start, (int)c->last_arrival,
                               (int)c->span.end,
                               weft_collective_table_get_part(model, c, c->n_ranks - 1).location);
    g_assert_cmpstr(
        text->str, ==,
        "Bcast root 1, 2 ranks, 16 B, 2-4-9, last 1; Barrier root -1, 2 ranks, 0 B, 3-6-8, last 1; "
        "Allreduce root -1, 1 ranks, 4 B, 10-10-11, last 0; Allreduce root -1, 1 ranks, 4 B, "
        "12-12-13, last 1; ");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/matching/posted-order", test_posted_order);
    g_test_add_func("/matching/communicators", test_communicators);
    g_test_add_func("/matching/cancelled", test_cancelled);
    g_test_add_func("/matching/request-passed-between-threads",
                    test_request_passed_between_threads);
    g_test_add_func("/matching/without-partner", test_without_partner);
    g_test_add_func("/matching/random-traffic", test_random_traffic);
    g_test_add_func("/matching/collectives", test_collectives);
    return weft_test_finish();
}

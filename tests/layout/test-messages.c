/* Each state of a message in the animation, and the player's time. All traces last 10,000 ns, so a
 * trail fades in 300. */
#include "config.h"

#include "analysis/happenings.h"
#include "layout/details/details.h"
#include "layout/geometry.h"
#include "layout/memo.h"
#include "layout/tempo.h"
#include "support/scenes.h"

#include <math.h>

#define WHOLE "0: 0 enter main\n1: 0 enter main\n"
#define END "\n0: 10000 leave main\n1: 10000 leave main"
#define LATE_SENDER                                                                                \
    WHOLE "0: 3000 enter MPI_Send; 3000 send 1 1 7 8192; 4000 leave MPI_Send\n"                    \
          "1: 1000 enter MPI_Recv; 5000 recv 0 1 7 0; 5000 leave MPI_Recv" END

#define AT(name, time)                                                                             \
    g_autoptr(WeftScene) name = weft_test_lay_out_at(&weft_animation_view, &request, time)

/* Two ranks face each other across the picture. */
static double
get_progress(const WeftScene *scene, WeftSign sign)
{
    const WeftShape *from = weft_test_find_seat(scene, 0);
    const double start = from->disc.centre.x + from->disc.radius;

    g_assert_cmpuint(weft_test_count_signs(scene, sign), ==, 1);
    return (weft_test_get_place(weft_test_find_sign(scene, sign, 0)).x - start) /
           (weft_test_locate_seat(scene, 1).x - from->disc.radius - start);
}

static void
test_late_sender(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, LATE_SENDER);
    WeftRequest request = weft_test_make_request(model);
    AT(before, 500);
    AT(posted, 2000);
    AT(sending, 3500);
    AT(flying, 4500);
    AT(done, 5150);
    AT(gone, 5301);

    weft_test_assert_signs_at(before, WEFT_SIGN_POSTED, "");
    weft_test_assert_signs_at(posted, WEFT_SIGN_POSTED, "1");
    weft_test_assert_signs_at(posted, WEFT_SIGN_BLOCKED, "1");
    weft_test_assert_texts(posted, "|MPI_Recv|");
    g_assert_cmpint(weft_test_find_seat(posted, 1)->ink, ==, WEFT_CATEGORY_POINT_TO_POINT);
    g_assert_cmpint(weft_test_find_seat(posted, 0)->ink, ==, WEFT_CATEGORY_COMPUTE);

    g_assert_cmpfloat(fabs(get_progress(sending, WEFT_SIGN_SENDING) - 0.25), <, 0.02);
    weft_test_assert_signs_at(sending, WEFT_SIGN_BLOCKED, "");
    g_assert_cmpfloat(fabs(get_progress(flying, WEFT_SIGN_IN_FLIGHT) - 0.75), <, 0.02);
    weft_test_assert_signs_at(flying, WEFT_SIGN_SENDING, "");

    weft_test_assert_signs_at(done, WEFT_SIGN_COMPLETED, "1");
    weft_test_assert_signs_at(done, WEFT_SIGN_IN_FLIGHT, "");
    weft_test_assert_signs_at(gone, WEFT_SIGN_COMPLETED, "");
}

static void
test_late_receiver(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, WHOLE "0: 1000 enter MPI_Ssend; 1000 send 1 1 7 8; 4500 leave MPI_Ssend; 6000 enter "
                 "MPI_Send; 6000 send 1 1 7 1048576; 6500 leave MPI_Send\n"
                 "1: 4000 enter MPI_Recv; 4600 recv 0 1 7 0; 4600 leave MPI_Recv; 9000 enter "
                 "MPI_Recv; 9100 recv 0 1 7 0; 9100 leave MPI_Recv" END);
    WeftRequest request = weft_test_make_request(model);
    AT(held, 2000);
    AT(still_held, 3900);
    AT(taken, 4300);
    AT(buffered, 6400);

    g_assert_cmpfloat(get_progress(held, WEFT_SIGN_EARLY), ==,
                      get_progress(still_held, WEFT_SIGN_EARLY));
    weft_test_assert_signs_at(held, WEFT_SIGN_EARLY, "1");
    weft_test_assert_signs_at(held, WEFT_SIGN_BLOCKED, "0");
    g_assert_cmpfloat(get_progress(taken, WEFT_SIGN_SENDING), >,
                      get_progress(held, WEFT_SIGN_EARLY));

    /* The second send returns before its receive is posted, and is heavier. */
    weft_test_assert_signs_at(buffered, WEFT_SIGN_BLOCKED, "");
    g_assert_cmpfloat(weft_test_find_sign(buffered, WEFT_SIGN_EARLY, 0)->disc.radius, >,
                      1.5 * weft_test_find_sign(held, WEFT_SIGN_EARLY, 0)->disc.radius);
}

static void
test_requests(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, WHOLE
        "0: 5000 enter MPI_Isend; 5000 isend 1 1 1 8 1; 5000 isend 1 1 2 8 2; 5010 leave "
        "MPI_Isend; 7000 enter MPI_Waitall; 7100 sent 1; 7100 sent 2; 7100 leave MPI_Waitall\n"
        "1: 1000 enter MPI_Irecv; 1000 post 1; 1000 post 2 @source=-1 @tag=2 @communicator=1; 1010 "
        "leave MPI_Irecv; 3000 enter MPI_Waitall; "
        "6000 irecv 0 1 1 0 1; 6000 irecv 0 1 2 0 2; 6000 leave MPI_Waitall" END);
    WeftRequest request = weft_test_make_request(model);
    AT(computing, 2000);
    AT(waiting, 4000);
    AT(later, 6500);

    weft_test_assert_signs_at(computing, WEFT_SIGN_REQUESTS, "1");
    weft_test_assert_signs_at(computing, WEFT_SIGN_BLOCKED, "");
    weft_test_assert_signs_at(computing, WEFT_SIGN_WILDCARD, "1");
    weft_test_assert_signs_at(computing, WEFT_SIGN_POSTED, "1");
    weft_test_assert_texts(computing, "|Open requests|2|");
    weft_test_assert_signs_at(waiting, WEFT_SIGN_BLOCKED, "1");
    weft_test_assert_signs_at(later, WEFT_SIGN_REQUESTS, "0");
    weft_test_assert_signs_at(later, WEFT_SIGN_WILDCARD, "");
}

static void
test_blocking_wildcard(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, WHOLE "0: 3000 send 1 1 7 8; 7000 send 1 1 7 8\n"
                 "1: 1000 enter MPI_Recv @source=-1; 4000 recv 0 1 7 0; 4000 leave MPI_Recv; 5000 "
                 "enter MPI_Recv; 8000 recv 0 1 7 0; 8000 leave MPI_Recv" END);
    WeftRequest request = weft_test_make_request(model);
    request.width = 1400;
    AT(wild, 2000);
    AT(plain, 6000);

    weft_test_assert_signs_at(wild, WEFT_SIGN_WILDCARD, "1");
    weft_test_assert_signs_at(wild, WEFT_SIGN_POSTED, "");
    weft_test_assert_texts(wild, "|rank 1 waits to receive from any rank, tag 7|");
    weft_test_assert_signs_at(plain, WEFT_SIGN_WILDCARD, "");
    weft_test_assert_signs_at(plain, WEFT_SIGN_POSTED, "1");
}

/* The tags differ, so both ranks hang. Rank 2 waits for one of its two requests. */
static void
test_hang(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        4, "0: 0 enter main; 1000 enter MPI_Ssend; 1000 send 1 1 7 8\n"
           "1: 0 enter main; 2000 enter MPI_Recv @source=0 @tag=8 @communicator=1\n"
           "2: 0 enter main; 10 post 5 @source=3 @tag=1 @communicator=1; 3000 enter MPI_Wait; 3000 "
           "test 5\n"
           "3: 0 enter main; 10 post 5 @source=2 @tag=1 @communicator=1; 10000 leave main");
    WeftRequest request = weft_test_make_request(model);
    AT(end, 10000);

    weft_test_assert_signs_at(end, WEFT_SIGN_UNRECEIVED, "1");
    weft_test_assert_signs_at(end, WEFT_SIGN_POSTED, "1 2 3");
    weft_test_assert_signs_at(end, WEFT_SIGN_BLOCKED, "0 1 2");
    weft_test_assert_signs_at(end, WEFT_SIGN_REQUESTS, "2 3");
    weft_test_assert_tooltip(&request, end,
                             weft_test_get_place(weft_test_find_sign(end, WEFT_SIGN_POSTED, 0)),
                             "Receive on rank 1, without a send\nIt never completed.\nFrom: rank "
                             "0\nTag: 8\nCommunicator: world");
    g_assert_cmpuint(model->totals.unmatched[WEFT_RECEIVES], ==, 0);
}

static void
test_one_sided(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, WHOLE "0: 1000 put 1 64 1; 3000 done 1; 5000 get 1 64 2; 7000 done 2" END);
    WeftRequest request = weft_test_make_request(model);
    AT(put, 1500);
    AT(get, 5500);

    g_assert_cmpfloat(fabs(get_progress(put, WEFT_SIGN_PUT) - 0.25), <, 0.02);
    g_assert_cmpfloat(fabs(get_progress(get, WEFT_SIGN_GET) - 0.75), <, 0.02);
    weft_test_assert_texts(get, "|rank 0 gets 64 B from rank 1|");
}

static void
test_history_and_clicks(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, LATE_SENDER);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    const WeftSubject send = {WEFT_SUBJECT_MESSAGE, 0, 0, .side = WEFT_SENDS};

    request.width = 1200;
    AT(flying, 4500);
    AT(end, 9000);
    g_assert_cmpfloat(weft_test_find_text(end, "rank 1 receives 8 KiB from rank 0, tag 7").y, <,
                      weft_test_find_text(end, "rank 0 sends 8 KiB to rank 1, tag 7").y);
    weft_test_click(&request, end, weft_test_find_text(end, "rank 0 sends 8 KiB to rank 1, tag 7"));
    g_assert_true(weft_subject_equal(request.settings.selection, send));
    g_assert_cmpfloat(request.settings.playhead_s, ==, 3e-6);

    weft_test_click(&request, flying, weft_test_locate_seat(flying, 1));
    g_assert_true(
        weft_subject_equal(request.settings.selection, (WeftSubject){WEFT_SUBJECT_LOCATION, 1}));
    weft_test_set(&request, "follow-rank", "yes", NULL);
    AT(followed, 9000);
    g_assert_cmpuint(followed->stops->len, ==, 2);
    weft_test_click(&request, flying,
                    weft_test_get_place(weft_test_find_sign(flying, WEFT_SIGN_IN_FLIGHT, 0)));
    g_assert_true(weft_subject_equal(request.settings.selection, send));
}

/* A message of 2 ns in a run of 10,000. */
static void
test_paces(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, WHOLE "0: 5000 send 1 1 7 8\n1: 1000 post 1; 5002 irecv 0 1 7 0 1" END);
    WeftRequest request = weft_test_make_request(model);
    g_auto(WeftTempo) even = weft_tempo_begin(&request);
    AT(trail, 5100);

    g_assert_cmpfloat(fabs(weft_tempo_to_playing(&even, 2500) - 5), <, 1e-9);
    weft_test_assert_signs_at(trail, WEFT_SIGN_COMPLETED, "1");

    /* The start, three events and the end make four stretches, which play equally long. */
    weft_test_set(&request, "pace", "events", NULL);
    g_auto(WeftTempo) tempo = weft_tempo_begin(&request);
    g_assert_cmpfloat(weft_tempo_to_ticks(&tempo, tempo.seconds * 0.25), ==, 1000);
    g_assert_cmpfloat(weft_tempo_to_ticks(&tempo, tempo.seconds * 0.5), ==, 5000);
    g_assert_cmpfloat(weft_tempo_to_playing(&tempo, 5002), ==, tempo.seconds * 0.75);
    g_assert_cmpfloat(tempo.seconds / 4, >=, 0.4);

    AT(between_ticks, 5000.5);
    g_assert_cmpfloat(fabs(get_progress(between_ticks, WEFT_SIGN_IN_FLIGHT) - 0.25), <, 0.02);
}

typedef struct {
    WeftTicks sent;
    WeftTicks posted;
    WeftTicks received;
} Planned;

enum {
    N_PLANNED = 400,
    N_RANKS = 5,
};

/* Each has a tag of its own, and some take most of the run. */
static char *
plan_run(GRand *random, Planned *planned)
{
    GString *script = g_string_new(NULL);
    guint peers[N_PLANNED][2];

    for (guint i = 0; i < N_PLANNED; i++) {
        planned[i].sent = g_rand_int_range(random, 1, 9000);
        planned[i].posted = MAX(planned[i].sent + g_rand_int_range(random, -90, 90), 1);
        planned[i].received = MAX(planned[i].sent, planned[i].posted) +
                              g_rand_int_range(random, 1, i % 40 ? 60 : 900);
        peers[i][0] = (guint)g_rand_int_range(random, 0, N_RANKS);
        peers[i][1] = (guint)g_rand_int_range(random, 0, N_RANKS);
    }
    for (guint rank = 0; rank < N_RANKS; rank++)
        g_string_append_printf(script, "%u: 0 enter main\n", rank);
    for (int time = 1; time < 10000; time++) {
        for (guint i = 0; i < N_PLANNED; i++) {
            if (planned[i].sent == time)
                g_string_append_printf(script, "%u: %d send %u 1 %u 8\n", peers[i][0], time,
                                       peers[i][1], i);
            if (planned[i].posted == time)
                g_string_append_printf(script, "%u: %d post %u\n", peers[i][1], time, i);
            if (planned[i].received == time)
                g_string_append_printf(script, "%u: %d irecv %u 1 %u 0 %u\n", peers[i][1], time,
                                       peers[i][0], i, i);
        }
    }
    for (guint rank = 0; rank < N_RANKS; rank++)
        g_string_append_printf(script, "%u: 10000 leave main\n", rank);
    return g_string_free(script, FALSE);
}

static void
assert_next(const WeftScope *scope, const Planned *planned, WeftTicks now, int direction)
{
    g_autoptr(GArray) found =
        weft_happenings_find(scope, (WeftRowRange){0, N_RANKS}, now, direction, 7);

    for (guint i = 0; i < found->len; i++) {
        const WeftTicks time = g_array_index(found, WeftHappening, i).time;
        guint n_nearer = 0;
        guint n_as_near = 0;

        for (guint j = 0; j < 3 * N_PLANNED; j++) {
            const WeftTicks other = j % 3 == 0   ? planned[j / 3].sent
                                    : j % 3 == 1 ? planned[j / 3].posted
                                                 : planned[j / 3].received;

            n_nearer += direction > 0 ? other > now && other < time : other <= now && other > time;
            n_as_near += other == time;
        }
        g_assert_true(n_nearer <= i && i < n_nearer + n_as_near);
    }
    g_assert_cmpuint(found->len, ==, 7);
}

/* Also shows that a frame is the same whatever was laid out before. */
static void
test_against_naive(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Planned planned[N_PLANNED];
    g_autofree char *script = plan_run(random, planned);
    g_autoptr(WeftModel) model = weft_script_load(N_RANKS, script);
    g_autoptr(WeftMemo) memo = weft_memo_new();
    WeftRequest request = weft_test_make_request(model);
    g_auto(WeftScope) scope =
        weft_scope_begin(model, (WeftSpan){0, model->duration}, &request.settings.filter, NULL);

    for (guint round = 0; round < 200; round++) {
        const WeftTicks now = g_rand_int_range(random, 500, 8500);
        guint n_flying = 0;
        guint n_early = 0;

        for (const Planned *one = planned; one < planned + N_PLANNED; one++) {
            n_flying += MAX(one->sent, one->posted) <= now && now < one->received;
            n_early += one->sent <= now && now < one->posted;
        }
        request.settings.pace = round / 20 % 2 ? WEFT_PACE_EVENTS : WEFT_PACE_TIME;
        request.memo = memo;
        AT(played, (double)now);
        request.memo = NULL;
        AT(fresh, (double)now);
        g_assert_cmpuint(weft_test_count_signs(played, WEFT_SIGN_IN_FLIGHT), ==, n_flying);
        g_assert_cmpuint(weft_test_count_signs(played, WEFT_SIGN_EARLY), ==, n_early);
        g_assert_cmpuint(played->shapes->len, ==, fresh->shapes->len);
        for (guint i = 0; i < n_flying; i++)
            g_assert_cmpfloat(
                weft_test_get_place(weft_test_find_sign(played, WEFT_SIGN_IN_FLIGHT, i)).x, ==,
                weft_test_get_place(weft_test_find_sign(fresh, WEFT_SIGN_IN_FLIGHT, i)).x);
        assert_next(&scope, planned, now, 1);
        assert_next(&scope, planned, now, -1);
    }
}

static void
test_probe(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, WHOLE "0: 3000 enter MPI_Send; 3000 send 1 1 7 8; 3100 leave MPI_Send\n"
                                  "1: 1000 enter MPI_Probe; 4000 leave MPI_Probe; 4100 enter "
                                  "MPI_Recv; 4200 recv 0 1 7 0; 4200 leave MPI_Recv" END);
    WeftRequest request = weft_test_make_request(model);
    AT(found, 3500);
    AT(probing, 2000);

    weft_test_assert_signs_at(probing, WEFT_SIGN_BLOCKED, "1");
    weft_test_assert_signs_at(probing, WEFT_SIGN_POSTED, "1");
    weft_test_assert_signs_at(found, WEFT_SIGN_BLOCKED, "");

    g_autoptr(WeftDetails) details = weft_details_new(model);
    weft_details_describe(details, (WeftSubject){WEFT_SUBJECT_LOCATION, 1}, 2000);
    g_autofree char *text = weft_details_dup_text(details);
    g_assert_nonnull(strstr(text, "There for: 1.00 µs\nWaits for: rank 0"));
}

static void
test_queue(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, WHOLE "0: 1000 send 1 1 7 8; 1100 send 1 1 8 8\n"
                                  "1: 8000 recv 0 1 7 0; 8100 recv 0 1 8 0" END);
    WeftRequest request = weft_test_make_request(model);
    AT(scene, 5000);
    const WeftShape *first = weft_test_find_sign(scene, WEFT_SIGN_EARLY, 0);
    const WeftShape *second = weft_test_find_sign(scene, WEFT_SIGN_EARLY, 1);

    g_assert_cmpfloat(first->disc.centre.x - second->disc.centre.x, >,
                      first->disc.radius + second->disc.radius);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/messages/late-sender", test_late_sender);
    g_test_add_func("/messages/late-receiver", test_late_receiver);
    g_test_add_func("/messages/requests", test_requests);
    g_test_add_func("/messages/blocking-wildcard", test_blocking_wildcard);
    g_test_add_func("/messages/hang", test_hang);
    g_test_add_func("/messages/one-sided", test_one_sided);
    g_test_add_func("/messages/history-and-clicks", test_history_and_clicks);
    g_test_add_func("/messages/probe", test_probe);
    g_test_add_func("/messages/queue", test_queue);
    g_test_add_func("/messages/paces", test_paces);
    g_test_add_func("/messages/against-naive", test_against_naive);
    return weft_test_finish();
}

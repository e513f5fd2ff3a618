/* Each collective in the animation. Rank R of four arrives at 1,000 × (R + 1), and all leave at
 * 8,000. */
#include "config.h"

#include "layout/geometry.h"
#include "support/scenes.h"

#define AT(name, time)                                                                             \
    g_autoptr(WeftScene) name = weft_test_lay_out_at(&weft_animation_view, &request, time)

typedef struct {
    const char *name;
    OTF2_CollectiveOp operation;
    int root;
    const char *blocked; /* at 3,500, before the last has come */
    const char
        *inwards; /* The ways that carry something at 4,100: "from>to", with h for the hub. */
    const char *outwards; /* At 7,900. */
} Case;

#define TO_HUB "0>h 1>h 2>h 3>h"
#define FROM_HUB "h>0 h>1 h>2 h>3"
#define FROM_ROOT "3>0 3>1 3>2"
#define TO_ROOT "0>1 2>1 3>1"
#define ALL_PAIRS "0>1 0>2 0>3 1>0 1>2 1>3 2>0 2>1 2>3 3>0 3>1 3>2"

static const Case cases[] = {
    {"Barrier", OTF2_COLLECTIVE_OP_BARRIER, -1, "0 1 2", TO_HUB, FROM_HUB},
    {"Bcast", OTF2_COLLECTIVE_OP_BCAST, 3, "0 1 2", FROM_ROOT, FROM_ROOT},
    {"Scatter", OTF2_COLLECTIVE_OP_SCATTER, 3, "0 1 2", FROM_ROOT, FROM_ROOT},
    {"Scatterv", OTF2_COLLECTIVE_OP_SCATTERV, 1, "", "1>0 1>2 1>3", "1>0 1>2 1>3"},
    {"Gather", OTF2_COLLECTIVE_OP_GATHER, 1, "1", TO_ROOT, TO_ROOT},
    {"Gatherv", OTF2_COLLECTIVE_OP_GATHERV, 1, "1", TO_ROOT, TO_ROOT},
    {"Reduce", OTF2_COLLECTIVE_OP_REDUCE, 1, "1", TO_HUB, "h>1"},
    {"Allreduce", OTF2_COLLECTIVE_OP_ALLREDUCE, -1, "0 1 2", TO_HUB, FROM_HUB},
    {"Allgather", OTF2_COLLECTIVE_OP_ALLGATHER, -1, "0 1 2", TO_HUB, FROM_HUB},
    {"Allgatherv", OTF2_COLLECTIVE_OP_ALLGATHERV, -1, "0 1 2", TO_HUB, FROM_HUB},
    {"Alltoall", OTF2_COLLECTIVE_OP_ALLTOALL, -1, "0 1 2", ALL_PAIRS, ALL_PAIRS},
    {"Alltoallv", OTF2_COLLECTIVE_OP_ALLTOALLV, -1, "0 1 2", ALL_PAIRS, ALL_PAIRS},
    {"Alltoallw", OTF2_COLLECTIVE_OP_ALLTOALLW, -1, "0 1 2", ALL_PAIRS, ALL_PAIRS},
    {"Reduce_scatter", OTF2_COLLECTIVE_OP_REDUCE_SCATTER, -1, "0 1 2", TO_HUB, FROM_HUB},
    {"Reduce_scatter_block", OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, -1, "0 1 2", TO_HUB,
     FROM_HUB},
    {"Scan", OTF2_COLLECTIVE_OP_SCAN, -1, "", "1>2", "2>3"},
    {"Exscan", OTF2_COLLECTIVE_OP_EXSCAN, -1, "", "1>2", "2>3"},
};

/* Rank R sends and receives 256 to the power of R bytes. */
static WeftModel *
load(const char *start, OTF2_CollectiveOp operation, int root, const char *before,
     const char *attributes)
{
    g_autoptr(GString) script = g_string_new(start);

    for (int rank = 0; rank < 4; rank++)
        g_string_append_printf(script,
                               "\n%d: 0 enter main; %d enter MPI_Barrier; %s%d begin; 8000 end %u "
                               "1 %d %d %d %s; 8000 leave MPI_Barrier; 10000 leave main",
                               rank, 1000 * (rank + 1), rank == 0 ? before : "", 1000 * (rank + 1),
                               operation, root, 1 << 8 * rank, 1 << 8 * rank, attributes);
    return weft_script_load(4, script->str);
}

static char
name_end(const WeftScene *scene, WeftPoint point)
{
    const WeftShape *hub = weft_test_find_sign(scene, WEFT_SIGN_HUB, 0);

    if (hub && weft_point_distance(hub->disc.centre, point) < 2 * hub->disc.radius)
        return 'h';
    return (char)('0' + weft_test_find_nearest(scene, point));
}

static int
compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Each way that is not yet a trail must have its cargo. */
static void
assert_ways(const WeftScene *scene, const char *expected)
{
    g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if ((shape->kind == WEFT_SHAPE_LINE || shape->kind == WEFT_SHAPE_CURVE) &&
            shape->subject.kind == WEFT_SUBJECT_COLLECTIVE && shape->sign == WEFT_SIGN_NONE)
            g_ptr_array_add(ways, g_strdup_printf("%c>%c", name_end(scene, shape->line.from),
                                                  name_end(scene, shape->line.to)));
    }
    g_assert_cmpuint(weft_test_count_signs(scene, WEFT_SIGN_CARGO), ==, ways->len);
    g_ptr_array_sort(ways, compare_texts);
    g_ptr_array_add(ways, NULL);

    g_autofree char *found = g_strjoinv(" ", (char **)ways->pdata);
    g_assert_cmpstr(found, ==, expected);
}

static void
test_kind(gconstpointer data)
{
    const Case *one = data;
    g_autoptr(WeftModel) model = load("", one->operation, one->root, "", "");
    WeftRequest request = weft_test_make_request(model);
    g_autofree char *state = g_strdup_printf("|%s on world: 3 of 4 have come|", one->name);
    g_autofree char *root = one->root < 0 ? g_strdup("") : g_strdup_printf("%d", one->root);
    AT(before, 900);
    AT(waiting, 3500);
    AT(early, 4100);
    AT(late, 7900);
    AT(after, 8100);

    g_assert_cmpuint(weft_test_count_signs(before, WEFT_SIGN_OUTLINE), ==, 0);
    g_assert_cmpuint(weft_test_count_signs(waiting, WEFT_SIGN_OUTLINE), ==, 1);
    weft_test_assert_signs_at(waiting, WEFT_SIGN_ARRIVED, "0 1 2");
    weft_test_assert_signs_at(waiting, WEFT_SIGN_MISSING, "3");
    weft_test_assert_signs_at(waiting, WEFT_SIGN_BLOCKED, one->blocked);
    weft_test_assert_signs_at(waiting, WEFT_SIGN_LAST, "3");
    weft_test_assert_signs_at(waiting, WEFT_SIGN_ROOT, root);
    weft_test_assert_texts(waiting, state);
    weft_test_assert_texts(waiting, "|Collectives show the logical flow of data.|");
    weft_test_assert_signs_at(early, WEFT_SIGN_BLOCKED, "");
    assert_ways(early, one->inwards);
    assert_ways(late, one->outwards);
    weft_test_assert_signs_at(after, WEFT_SIGN_ARRIVED, "");
    assert_ways(after, "");
    g_assert_cmpuint(weft_test_count_signs(after, WEFT_SIGN_DELIVERED), ==,
                     (strlen(one->outwards) + 1) / 4);
}

/* How many inks the cargo has shortly before the end. */
static guint
count_inks(OTF2_CollectiveOp operation, int root)
{
    g_autoptr(WeftModel) model = load("", operation, root, "", "");
    WeftRequest request = weft_test_make_request(model);
    AT(scene, 7900);
    guint64 inks = 0;

    for (guint i = 0; i < weft_test_count_signs(scene, WEFT_SIGN_CARGO); i++)
        inks |= G_GUINT64_CONSTANT(1) << weft_test_find_sign(scene, WEFT_SIGN_CARGO, i)->ink;
    return (guint)__builtin_popcountll(inks);
}

static void
test_cargo(void)
{
    g_autoptr(WeftModel) model = load("", OTF2_COLLECTIVE_OP_GATHERV, 0, "", "");
    WeftRequest request = weft_test_make_request(model);
    AT(scene, 5000);

    g_assert_cmpuint(count_inks(OTF2_COLLECTIVE_OP_BCAST, 3), ==, 1);
    g_assert_cmpuint(count_inks(OTF2_COLLECTIVE_OP_SCATTER, 3), ==, 3);
    g_assert_cmpuint(count_inks(OTF2_COLLECTIVE_OP_ALLREDUCE, -1), ==, 1);
    g_assert_cmpuint(count_inks(OTF2_COLLECTIVE_OP_REDUCE_SCATTER, -1), ==, 4);
    for (guint i = 1; i < 3; i++)
        g_assert_cmpfloat(weft_test_find_sign(scene, WEFT_SIGN_CARGO, i)->disc.radius, >,
                          weft_test_find_sign(scene, WEFT_SIGN_CARGO, i - 1)->disc.radius);
}

static void
test_listed_counts(void)
{
    g_autoptr(WeftModel) model = load("", OTF2_COLLECTIVE_OP_ALLTOALLV, -1,
                                      "1000 share 0 @repeats=2; 1000 share 64; 1000 share 0; ", "");
    WeftRequest request = weft_test_make_request(model);
    AT(scene, 1500);

    assert_ways(scene, "0>2");
}

/* Rank 0 is not a neighbour of the last, and does not wait for it. */
static void
test_neighbourhood(void)
{
    g_autoptr(WeftModel) line =
        load("grid 1: 4", OTF2_COLLECTIVE_OP_ALLTOALL, -1, "", "@neighbourhood=1");
    g_autoptr(WeftModel) star = load("graph 0: 1 1 2\ngraph 3: 1 0", OTF2_COLLECTIVE_OP_ALLGATHER,
                                     -1, "", "@neighbourhood=1");
    WeftRequest request = weft_test_make_request(line);
    AT(waiting, 3500);
    AT(on_line, 5000);

    weft_test_assert_signs_at(waiting, WEFT_SIGN_BLOCKED, "2");
    assert_ways(on_line, "0>1 1>0 1>2 2>1 2>3 3>2");
    weft_test_assert_texts(on_line, "|Neighbor_alltoall|");
    request.model = star;
    AT(on_star, 5000);
    assert_ways(on_star, "0>1 0>2 3>0");
}

static void
test_non_blocking(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 enter main; 1000 ibegin 1; 3000 enter MPI_Wait; 8000 iend 11 1 -1 8 1; 8000 leave "
           "MPI_Wait; 10000 leave main\n"
           "1: 0 enter main; 5000 ibegin 1; 7000 iend 11 1 -1 8 1; 10000 leave main");
    WeftRequest request = weft_test_make_request(model);
    AT(computing, 2000);
    AT(waiting, 4000);

    weft_test_assert_texts(computing, "|Iallreduce|");
    g_assert_cmpfloat(weft_test_find_sign(computing, WEFT_SIGN_OUTLINE, 0)->dash, >, 0);
    weft_test_assert_signs_at(computing, WEFT_SIGN_REQUESTS, "0");
    weft_test_assert_signs_at(computing, WEFT_SIGN_BLOCKED, "");
    weft_test_assert_signs_at(waiting, WEFT_SIGN_BLOCKED, "0");
}

/* The even and the odd ranks have the same middle. */
static void
test_at_once(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        4, "comm 1: 0 2\ncomm 1: 1 3\n0: 0 begin; 4000 end 0 4 -1 0\n2: 2000 begin; 4000 end 0 4 "
           "-1 0\n"
           "1: 1000 begin; 9000 end 11 5 -1 8\n3: 8000 begin; 9000 end 11 5 -1 8; 10000 enter a");
    WeftRequest request = weft_test_make_request(model);
    AT(both, 1500);
    AT(one, 7000);
    const WeftShape *first = weft_test_find_sign(both, WEFT_SIGN_HUB, 0);
    const WeftShape *second = weft_test_find_sign(both, WEFT_SIGN_HUB, 1);

    g_assert_cmpfloat(weft_point_distance(first->disc.centre, second->disc.centre), >,
                      4 * first->disc.radius);
    g_assert_cmpint(first->ink, !=, second->ink);
    g_assert_cmpuint(weft_test_count_signs(both, WEFT_SIGN_OUTLINE), ==, 2);
    g_assert_cmpfloat(weft_point_distance(weft_test_find_sign(one, WEFT_SIGN_HUB, 0)->disc.centre,
                                          second->disc.centre),
                      ==, 0);
}

static void
test_across_groups(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(4, "0: 0 begin; 9000 end 8 3 -1 8\n1: 0 begin; 9000 end 8 3 -1 8\n2: 0 "
                            "begin; 9000 end 8 3 -1 8\n3: 0 begin; 9000 end 8 3 -1 8");
    WeftRequest request = weft_test_make_request(model);
    AT(scene, 4000);

    assert_ways(scene, "0>1 0>3 1>0 1>2 2>1 2>3 3>0 3>2");
}

/* It counts as no collective, since nobody completed it. */
static void
test_hang(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        3, "0: 0 enter MPI_Allreduce; 0 begin @operation=11 @communicator=1 @root=-1\n"
           "1: 0 enter main; 10000 leave main\n2: 500 enter MPI_Allreduce; 500 begin @operation=11 "
           "@communicator=1 @root=-1");
    WeftRequest request = weft_test_make_request(model);
    AT(end, 10000);

    weft_test_assert_signs_at(end, WEFT_SIGN_BLOCKED, "0 2");
    weft_test_assert_signs_at(end, WEFT_SIGN_MISSING, "1");
    weft_test_assert_signs_at(end, WEFT_SIGN_LAST, "");
    assert_ways(end, "0>h 2>h");
    g_assert_cmpuint(model->totals.collectives, ==, 0);
}

/* By its clock, rank 0 leaves the first barrier before rank 1 comes. */
static void
test_one_after_another(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 0 enter main; 1000 enter MPI_Barrier; 1000 begin; 3990 end 0 1 -1 "
                            "0; 3990 leave MPI_Barrier; "
                            "4100 enter MPI_Bcast; 4100 begin; 7000 end 1 1 1 0 8; 7000 leave "
                            "MPI_Bcast; 10000 leave main\n"
                            "1: 0 enter main; 4000 enter MPI_Barrier; 4000 begin; 4010 end 0 1 -1 "
                            "0; 4010 leave MPI_Barrier; "
                            "6000 enter MPI_Bcast; 6000 begin; 7000 end 1 1 1 8 0; 7000 leave "
                            "MPI_Bcast; 10000 leave main");
    WeftRequest request = weft_test_make_request(model);
    AT(skewed, 2000);
    AT(between, 4050);
    AT(next, 4150);

    weft_test_assert_signs_at(skewed, WEFT_SIGN_BLOCKED, "0");
    weft_test_assert_texts(between, "|Barrier is over|");
    g_assert_cmpuint(weft_test_count_signs(next, WEFT_SIGN_HUB), ==, 0);
    g_assert_cmpuint(weft_test_count_signs(next, WEFT_SIGN_DELIVERED), ==, 0);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    for (const Case *one = cases; one < cases + G_N_ELEMENTS(cases); one++) {
        g_autofree char *path = g_strconcat("/collectives/kind/", one->name, NULL);

        g_test_add_data_func(path, one, test_kind);
    }
    g_test_add_func("/collectives/cargo", test_cargo);
    g_test_add_func("/collectives/listed-counts", test_listed_counts);
    g_test_add_func("/collectives/neighbourhood", test_neighbourhood);
    g_test_add_func("/collectives/non-blocking", test_non_blocking);
    g_test_add_func("/collectives/at-once", test_at_once);
    g_test_add_func("/collectives/across-groups", test_across_groups);
    g_test_add_func("/collectives/one-after-another", test_one_after_another);
    g_test_add_func("/collectives/hang", test_hang);
    return weft_test_finish();
}

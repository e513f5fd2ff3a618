/* Where the topology view seats the ranks, and what it draws between them. */
#include "config.h"

#include "layout/geometry.h"
#include "layout/stage/camera.h"
#include "layout/stage/embedding.h"
#include "support/scenes.h"

#include <math.h>

#define RUN "\n0: 0 enter main; 10000 leave main"
#define AT(name, time)                                                                             \
    g_autoptr(WeftScene) name = weft_test_lay_out_at(&weft_topology_view, &request, time)

static WeftPoint
get_step(const WeftScene *scene, WeftLocationId from, WeftLocationId to)
{
    return weft_point_move(weft_test_locate_seat(scene, to), weft_test_locate_seat(scene, from),
                           -1);
}

static double
get_distance(const WeftScene *scene, WeftLocationId from, WeftLocationId to)
{
    return weft_point_distance(weft_test_locate_seat(scene, to),
                               weft_test_locate_seat(scene, from));
}

static void
assert_step(const WeftScene *scene, WeftLocationId from, WeftLocationId to, WeftPoint step)
{
    g_assert_cmpfloat(weft_point_distance(get_step(scene, from, to), step), <, 1e-6);
}

static void
assert_apart(const WeftScene *scene, guint32 n_ranks)
{
    for (guint32 a = 0; a < n_ranks; a++) {
        g_assert_true(weft_box_contains(scene->stage, weft_test_locate_seat(scene, a)));
        for (guint32 b = 0; b < a; b++)
            g_assert_cmpfloat(get_distance(scene, a, b), >,
                              weft_shape_get_bounds(weft_test_find_seat(scene, a)).width);
    }
}

/* The grid is on the reversed world, so world rank 5 is at (0, 0). */
static void
test_plane(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        6, "grid 0: 2 3p\n3: 0 enter main; 1000 send 5 1 0 8; 10000 leave main\n5: 5000 recv 3 1 0 "
           "0; 6000 send 1 1 0 100\n1: 8000 recv 5 1 0 0");
    WeftRequest request = weft_test_make_request(model);
    AT(leaving, 1100);
    AT(astray, 7000);
    const double pitch = get_distance(leaving, 5, 4);

    assert_step(leaving, 5, 3, (WeftPoint){2 * pitch, 0});
    assert_step(leaving, 5, 2, (WeftPoint){0, pitch});
    weft_test_assert_texts(leaving, "|2×3 grid, periodic in dimension 1|");
    weft_test_assert_texts(leaving, "|(1, 2)|");
    weft_test_assert_tooltip(&request, leaving, weft_test_locate_seat(leaving, 4),
                             "rank 4\nHost: host2\nCoordinates: (0, 1)\nEvents: 0");

    /* Seven edges, and a stub at both ends of both rows. The message leaves by one of those. */
    g_assert_cmpuint(weft_test_count_signs(leaving, WEFT_SIGN_EDGE), ==, 7 + 4);
    g_assert_cmpfloat(weft_test_get_place(weft_test_find_sign(leaving, WEFT_SIGN_EARLY, 0)).x, >,
                      weft_test_locate_seat(leaving, 3).x);
    AT(entering, 4000);
    g_assert_cmpfloat(weft_test_get_place(weft_test_find_sign(entering, WEFT_SIGN_EARLY, 0)).x, <,
                      weft_test_locate_seat(entering, 5).x);

    /* The diagonal is marked, as an edge of the range and while it is used. */
    weft_test_assert_signs_at(leaving, WEFT_SIGN_STRAY, "1");
    weft_test_assert_signs_at(astray, WEFT_SIGN_STRAY, "1 1");
    weft_test_assert_texts(leaving, "|Off the topology|1|");
}

static void
test_lines(void)
{
    g_autoptr(WeftModel) line = weft_script_load(5, "grid 1: 1 5 1" RUN);
    g_autoptr(WeftModel) ring = weft_script_load(5, "grid 1: 5p" RUN);
    WeftRequest request = weft_test_make_request(line);
    AT(straight, 0);

    assert_step(straight, 0, 4, (WeftPoint){4 * get_distance(straight, 0, 1), 0});
    g_assert_cmpuint(weft_test_count_signs(straight, WEFT_SIGN_EDGE), ==, 4);
    request.model = ring;
    AT(round, 0);
    g_assert_cmpfloat(fabs(get_distance(round, 0, 4) - get_distance(round, 0, 1)), <, 0.1);
    g_assert_cmpuint(weft_test_count_signs(round, WEFT_SIGN_EDGE), ==, 5);
}

static void
test_space(void)
{
    g_autoptr(WeftModel) model = weft_script_load(12, "grid 1: 3 2 2" RUN);
    WeftRequest request = weft_test_make_request(model);
    AT(usual, 0);

    g_assert_true(usual->can_turn);
    assert_apart(usual, 12);
    assert_step(usual, 6, 7, get_step(usual, 0, 1));
    g_assert_cmpuint(weft_test_count_signs(usual, WEFT_SIGN_EDGE), ==, 8 + 6 + 6);

    /* From the front the last dimension is hidden, and from the side the first. */
    weft_test_set(&request, "turn", "0", "tilt", "0", NULL);
    AT(front, 0);
    assert_step(front, 0, 1, (WeftPoint){0, 0});
    g_assert_cmpuint(weft_scene_pick(front, weft_test_locate_seat(front, 1)).location, ==, 0);
    weft_test_set(&request, "turn", "90", NULL);
    AT(side, 0);
    assert_step(side, 0, 4, (WeftPoint){0, 0});

    weft_test_set(&request, "layout", "slices", NULL);
    AT(slices, 0);
    assert_apart(slices, 12);
    weft_test_assert_texts(slices, "|(*, *, 0)|(*, *, 1)|");
}

static void
test_slices(void)
{
    g_autoptr(WeftModel) model = weft_script_load(36, "grid 1: 2 3 2 3" RUN);
    WeftRequest request = weft_test_make_request(model);
    AT(scene, 0);

    assert_apart(scene, 36);
    weft_test_assert_texts(scene, "|(0, *, 0, *)|(0, *, 1, *)|(1, *, 0, *)|(1, *, 1, *)|");
}

static void
test_sub_grids(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        7,
        "comm 1: 0 1 2 3 4 5\ncomm 4: 0 1 2\ncomm 4: 3 4 5\ngrid 4: 2 3\ngrid 5: 3\ngrid 6: 3" RUN);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    AT(whole, 0);
    const WeftShape *outline =
        weft_test_find_shape(whole, WEFT_SHAPE_POLYGON, WEFT_SUBJECT_COMMUNICATOR, 1);

    assert_apart(whole, 7);
    weft_test_assert_texts(whole, "|Not in the grid|");
    weft_test_click(&request, whole, *weft_scene_get_points(whole, outline));
    g_assert_cmpuint(model->communicators[request.settings.filter.communicator].archive_id, ==, 6);

    AT(row, 0);
    weft_test_assert_signs_at(row, WEFT_SIGN_RANK, "3 4 5");
    weft_test_assert_texts(row, "|(1, 2)|");
}

/* The chain 0, 3, 1, 4, 2: declared, and then only talked along. */
static void
test_graphs(void)
{
    static const char *const scripts[] = {
        "graph 0: 1 3\ngraph 3: 1 1\ngraph 1: 1 4\ngraph 4: 1 2" RUN,
        "0: 0 send 3 1 0 8\n3: 1 recv 0 1 0 0; 2 send 1 1 0 8\n1: 3 recv 3 1 0 0; 4 send 4 1 0 "
        "8\n4: 5 recv 1 1 0 0; 6 send 2 1 0 8\n2: 9000 recv 4 1 0 0",
    };

    for (guint i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autoptr(WeftModel) model = weft_script_load(5, scripts[i]);
        WeftRequest request = weft_test_make_request(model);
        AT(scene, 0);

        assert_apart(scene, 5);
        g_assert_true(get_distance(scene, 0, 3) < get_distance(scene, 0, 1) &&
                      get_distance(scene, 0, 1) < get_distance(scene, 0, 4) &&
                      get_distance(scene, 0, 4) < get_distance(scene, 0, 2));
        weft_test_assert_texts(scene, i ? "|Placed by traffic, since no topology is declared|"
                                        : "graph of 4 edges|");

        weft_test_set(&request, "from", "5us", NULL);
        AT(later, 8000);
        assert_step(later, 0, 2, get_step(scene, 0, 2));
    }
}

/* A mesh of 40 by 25 whose vertices are numbered out of order. */
static void
test_large_graph(void)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(WeftGraphEdge));
    double length = 0;

    for (guint32 i = 0; i < 1000; i++) {
        if (i % 40 < 39)
            g_array_append_vals(edges, &(WeftGraphEdge){i * 371 % 1000, (i + 1) * 371 % 1000}, 1);
        if (i < 960)
            g_array_append_vals(edges, &(WeftGraphEdge){i * 371 % 1000, (i + 40) * 371 % 1000}, 1);
    }

    g_autoptr(GArray) embedding = weft_embedding_make(1000, edges);
    const WeftPoint *points = &g_array_index(embedding, WeftPoint, 0);
    for (guint i = 0; i < edges->len; i++)
        length += weft_point_distance(points[g_array_index(edges, WeftGraphEdge, i).from],
                                      points[g_array_index(edges, WeftGraphEdge, i).to]);
    g_assert_cmpfloat(length / edges->len, <, 1.3);
    for (guint i = 0; i < 1000 * 1000; i++)
        g_assert_true(i / 1000 == i % 1000 ||
                      weft_point_distance(points[i / 1000], points[i % 1000]) >= 1);
}

static void
test_hardware_and_shades(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        4, "0: 0 enter main; 1 send 1 1 0 1024; 2 send 2 1 0 2048; 10000 leave main\n"
           "1: 0 enter MPI_Recv; 8000 recv 0 1 0 0; 8000 leave MPI_Recv; 10000 send 3 1 0 1024\n"
           "2: 0 enter MPI_Recv; 4000 recv 0 1 0 0; 4000 leave MPI_Recv\n3: 10000 recv 1 1 0 0");
    WeftRequest request = weft_test_make_request(model);

    weft_test_set(&request, "layout", "hardware", "shade", "wait", NULL);
    AT(waits, 9000);
    assert_apart(waits, 4);
    g_assert_cmpfloat(get_distance(waits, 0, 1), <, get_distance(waits, 1, 2));
    weft_test_assert_texts(waits, "|host0|host1|");
    weft_test_assert_texts(waits, "|Inside nodes|1 KiB|Between nodes|3 KiB|");
    g_assert_cmpuint(weft_test_count_signs(waits, WEFT_SIGN_TRAFFIC), ==, 2);
    g_assert_cmpint(weft_test_find_seat(waits, 0)->ink, ==, weft_ink_for_heat(0));
    g_assert_cmpint(weft_test_find_seat(waits, 1)->ink, ==, weft_ink_for_heat(1));
    g_assert_cmpint(weft_test_find_seat(waits, 2)->ink, ==, weft_ink_for_heat(0.5));

    weft_test_set(&request, "shade", "time", NULL);
    AT(times, 9000);
    g_assert_cmpint(weft_test_find_seat(times, 1)->ink, ==, weft_ink_for_heat(0.2));
    weft_test_set(&request, "shade", "bytes", NULL);
    AT(bytes, 9000);
    g_assert_cmpint(weft_test_find_seat(bytes, 1)->ink, ==, weft_ink_for_heat(1.0 / 3));
}

/* Each of 900 ranks sends to the one below it. */
static void
test_bundles_and_zoom(void)
{
    g_autoptr(GString) script = g_string_new("grid 1: 30 30" RUN);

    for (guint rank = 1; rank < 900; rank++) {
        if (rank < 870)
            g_string_append_printf(script, "\n%u: 5000 send %u 1 0 8", rank, rank + 30);
        if (rank > 30)
            g_string_append_printf(script, "\n%u: 6000 recv %u 1 0 0", rank, rank - 30);
    }

    g_autoptr(WeftModel) model = weft_script_load(900, script->str);
    WeftRequest request = weft_test_make_request(model);
    AT(dense, 5100);
    const WeftShape *bundle;
    guint64 count = 0;
    g_assert_cmpuint(weft_test_count_signs(dense, WEFT_SIGN_EARLY), ==, 0);
    for (guint i = 0; (bundle = weft_test_find_sign(dense, WEFT_SIGN_BUNDLE, i)); i++) {
        count += weft_scene_get_set(dense, bundle->subject)->total.count;
        g_assert_true(bundle->kind == WEFT_SHAPE_DISC || bundle->line.to.y > bundle->line.from.y);
    }
    g_assert_cmpuint(count, ==, 869);

    const WeftPoint fixed = weft_test_locate_seat(dense, 400);
    weft_camera_zoom(&request.settings.topology_camera, dense->stage, 4, fixed);
    AT(near, 5100);
    g_assert_cmpfloat(weft_point_distance(weft_test_locate_seat(near, 400), fixed), <, 1e-6);
    g_assert_cmpfloat(fabs(get_distance(near, 400, 401) - 4 * get_distance(dense, 400, 401)), <,
                      1e-6);
    g_assert_cmpuint(weft_test_count_signs(near, WEFT_SIGN_BUNDLE), ==, 0);
    g_assert_cmpuint(weft_test_count_signs(near, WEFT_SIGN_EARLY), >, 20);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/topologies/plane", test_plane);
    g_test_add_func("/topologies/lines", test_lines);
    g_test_add_func("/topologies/space", test_space);
    g_test_add_func("/topologies/slices", test_slices);
    g_test_add_func("/topologies/sub-grids", test_sub_grids);
    g_test_add_func("/topologies/graphs", test_graphs);
    g_test_add_func("/topologies/large-graph", test_large_graph);
    g_test_add_func("/topologies/hardware-and-shades", test_hardware_and_shades);
    g_test_add_func("/topologies/bundles-and-zoom", test_bundles_and_zoom);
    return weft_test_finish();
}

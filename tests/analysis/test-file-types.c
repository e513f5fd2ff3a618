/* The bytes of a file view, against a list of them that is made one by one. */
#include "config.h"

#include "analysis/files/file-type.h"
#include "support/support.h"

enum {
    ELEMENT = 4,
    DISPLACEMENT = 100,
    N_TILES = 3,
    MANY_STRIPES = 1 << 16,
};

typedef struct {
    char *shape;
    GArray *bytes; /* The offset of each, as guint64. */
    guint64 extent;
} Naive;

static void
clear_naive(Naive *naive)
{
    g_free(naive->shape);
    g_array_unref(naive->bytes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Naive, clear_naive)

static guint
draw(GRand *random, guint least, guint most)
{
    return (guint)g_rand_int_range(random, (gint32)least, (gint32)most + 1);
}

static void
add_copy(Naive *type, const Naive *item, guint64 position)
{
    for (guint i = 0; i < item->bytes->len; i++)
        g_array_append_vals(
            type->bytes,
            &(guint64){position * item->extent + g_array_index(item->bytes, guint64, i)}, 1);
}

static void
draw_vector(GRand *random, Naive *type, const Naive *item)
{
    const guint count = draw(random, 1, 4);
    const guint length = draw(random, 1, 3);
    const guint stride = length + draw(random, 0, 2);

    type->shape = g_strdup_printf("vector(%u %u %u;;%s)", count, length, stride, item->shape);
    type->extent = ((guint64)(count - 1) * stride + length) * item->extent;
    for (guint i = 0; i < count * length; i++)
        add_copy(type, item, i / length * stride + i % length);
}

static void
draw_indexed(GRand *random, Naive *type, const Naive *item)
{
    const guint lengths[] = {draw(random, 1, 3), draw(random, 1, 3)};
    const guint second = lengths[0] + draw(random, 0, 3);

    type->shape =
        g_strdup_printf("indexed(2 %u %u 0 %u;;%s)", lengths[0], lengths[1], second, item->shape);
    type->extent = (second + lengths[1]) * item->extent;
    for (guint i = 0; i < lengths[0] + lengths[1]; i++)
        add_copy(type, item, i < lengths[0] ? i : second + i - lengths[0]);
}

/* Of two dimensions, in either order: a rectangle, or the share of one of 2 x 2 ranks. */
static void
draw_array(GRand *random, Naive *type, const Naive *item)
{
    const guint sizes[] = {draw(random, 5, 7), draw(random, 5, 7)};
    const guint lengths[] = {draw(random, 1, 3), draw(random, 1, 3)};
    const guint starts[] = {draw(random, 0, 1), draw(random, 0, 1)};
    const guint order = draw(random, 0, 1);
    const gboolean is_dealt = g_rand_boolean(random);

    type->shape = is_dealt ? g_strdup_printf("darray(4 %u 2 %u %u 1 1 %u %u 2 2 %u;;%s)",
                                             2 * starts[0] + starts[1], sizes[0], sizes[1],
                                             lengths[0], lengths[1], order, item->shape)
                           : g_strdup_printf("subarray(2 %u %u %u %u %u %u %u;;%s)", sizes[0],
                                             sizes[1], lengths[0], lengths[1], starts[0], starts[1],
                                             order, item->shape);
    type->extent = item->extent * sizes[0] * sizes[1];
    for (guint i = 0; i < sizes[0] * sizes[1]; i++) {
        const guint place[] = {order ? i % sizes[0] : i / sizes[1],
                               order ? i / sizes[0] : i % sizes[1]};
        gboolean is_own = TRUE;

        for (guint axis = 0; axis < 2; axis++)
            is_own &= is_dealt ? place[axis] / lengths[axis] % 2 == starts[axis]
                               : place[axis] - starts[axis] < lengths[axis];
        if (is_own)
            add_copy(type, item, i);
    }
}

static Naive
draw_type(GRand *random, guint depth)
{
    static void (*const constructors[])(GRand *, Naive *,
                                        const Naive *) = {draw_vector, draw_indexed, draw_array};
    Naive type = {.bytes = g_array_new(FALSE, FALSE, sizeof(guint64))};

    if (depth == 0) {
        type.shape = g_strdup_printf("%d", ELEMENT);
        for (; type.extent < ELEMENT; type.extent++)
            g_array_append_val(type.bytes, type.extent);
        return type;
    }

    g_auto(Naive) item = draw_type(random, depth - 1);
    constructors[draw(random, 0, G_N_ELEMENTS(constructors) - 1)](random, &type, &item);
    return type;
}

static void
test_seeded(void)
{
    for (guint seed = 0; seed < 600; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(Naive) naive = draw_type(random, seed % 4);
        g_auto(Naive) view = {.bytes = g_array_new(FALSE, FALSE, sizeof(guint64))};
        g_autoptr(WeftFileType) type = weft_file_type_parse(naive.shape);
        g_autoptr(GArray) stripes = g_array_new(FALSE, FALSE, sizeof(WeftStripe));

        for (guint tile = 0; tile < N_TILES; tile++)
            add_copy(&view, &naive, tile);

        const guint first = draw(random, 0, view.bytes->len - 1);
        const guint end = draw(random, first + 1, view.bytes->len);
        guint next = first;
        g_assert_nonnull(type);
        g_assert_true(weft_file_type_locate(
            type, DISPLACEMENT, DISPLACEMENT + g_array_index(view.bytes, guint64, first),
            end - first, MANY_STRIPES, stripes));
        for (guint i = 0; i < stripes->len; i++) {
            const WeftStripe stripe = g_array_index(stripes, WeftStripe, i);

            for (guint64 byte = 0; byte < stripe.count * stripe.length; byte++, next++) {
                g_assert_cmpuint(next, <, end);
                g_assert_cmpuint(stripe.offset + byte / stripe.length * stripe.stride +
                                     byte % stripe.length,
                                 ==, DISPLACEMENT + g_array_index(view.bytes, guint64, next));
            }
        }
        g_assert_cmpuint(next, ==, end);
    }
}

static void
test_refused(void)
{
    static const char *const shapes[] = {
        "",
        "0",
        "-4",
        "vector(",
        "vector(2 1 2;;)",
        "vector(2 1 -2;;4)",
        "vector(2 3 1;;4)",
        "vector(;;4)",
        "other(1;;4)",
        "4 4",
        "indexed(2 1 1 5 0;;4)",
        "indexed(1000000000000;;4)",
        "subarray(9;;4)",
        "darray(0 0 1 0 1 0 0 0;;4)",
        "resized(;0 0;4)",
        "contiguous(1000000000000;;contiguous(1000000000000;;8))",
        "vector(900000 1 3;;indexed(2 1 2 0 2;;4))",
    };

    for (guint i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(WeftFileType) type = weft_file_type_parse(shapes[i]);

        g_assert_cmpstr(type ? shapes[i] : NULL, ==, NULL);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/file-types/seeded", test_seeded);
    g_test_add_func("/file-types/refused", test_refused);
    return weft_test_finish();
}

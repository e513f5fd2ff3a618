/* What is folded unfolds to what it was, and what repeats takes no room. */
#include "config.h"

#include "pack/body-writer.h"
#include "pack/definition.h"
#include "pack/packer.h"
#include "pack/unfolder.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    N_SEEDS = 200,
    MAX_VALUES = 3,
    TIMED_ATTRIBUTE = 2,
    TYPE_UINT64 = 4,
    TYPE_INT32 = 7,
    TYPE_CALLING_CONTEXT = 21,
};

typedef struct {
    WeftEvent event;
    WeftEventValue values[MAX_VALUES];
    guint n_values;
} Event;

/* Of any number of bits. */
static guint64
draw_number(GRand *random)
{
    const guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);

    return bits >> g_rand_int_range(random, 0, 64);
}

/* Loops in loops, with few different numbers so that they often look alike, and partial passes. */
static void
draw_loops(GRand *random, guint depth, GArray *numbers)
{
    const guint start = numbers->len;

    for (int n_left = g_rand_int_range(random, 1, 5); n_left > 0; n_left--) {
        const guint64 number =
            g_rand_int_range(random, 0, 20) ? g_rand_int(random) % 3 : draw_number(random);

        if (depth > 0 && g_rand_boolean(random))
            draw_loops(random, depth - 1, numbers);
        else
            g_array_append_val(numbers, number);
    }

    const guint n_more = g_rand_int(random) % MAX(5 * (numbers->len - start), 1);
    for (guint i = 0; i < n_more; i++)
        g_array_append_vals(numbers, &(guint64){g_array_index(numbers, guint64, start + i)}, 1);
}

/* Returns the bytes that they take. */
static gsize
assert_sequence(const GArray *numbers)
{
    WeftSequence sequence = {0};
    WeftBytes bytes = {0};

    for (guint i = 0; i < numbers->len; i++)
        weft_sequence_add(&sequence, g_array_index(numbers, guint64, i));
    weft_sequence_write(&sequence, &bytes);

    WeftByteReader reader = weft_byte_reader_of(bytes.data, bytes.length);
    WeftWalk walk = weft_walk_read(&reader);
    const gsize length = bytes.length;

    g_assert_true(!reader.is_damaged && reader.at == reader.end);
    for (guint i = 0; i < numbers->len; i++)
        g_assert_cmpuint(weft_walk_next(&walk), ==, g_array_index(numbers, guint64, i));
    weft_walk_clear(&walk);
    weft_sequence_clear(&sequence);
    weft_bytes_clear(&bytes);
    return length;
}

static void
test_sequences(void)
{
    for (guint32 seed = 0; seed < 10 * N_SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));

        draw_loops(random, seed % 5, numbers);
        draw_loops(random, seed % 3, numbers);
        assert_sequence(numbers);
    }
}

/* Each level is two of the one before, and a number of its own. */
static void
test_deep_sequence(void)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint64 level = 0; level < 18; level++) {
        g_autofree guint64 *copy = g_new(guint64, numbers->len + 1);

        for (guint i = 0; i < numbers->len; i++)
            copy[i] = g_array_index(numbers, guint64, i);
        g_array_append_vals(numbers, copy, numbers->len);
        g_array_append_val(numbers, level);
    }
    g_assert_cmpuint(assert_sequence(numbers), <, 400);
}

static gsize
measure_nest(guint n_outer)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint outer = 0; outer < n_outer; outer++) {
        for (guint middle = 0; middle < 7; middle++) {
            for (guint64 inner = 0; inner < 15; inner++)
                g_array_append_vals(numbers, &(guint64){inner % 3}, 1);
            g_array_append_vals(numbers, &(guint64){3}, 1);
        }
        g_array_append_vals(numbers, (guint64[]){4, 0}, 2);
    }
    return assert_sequence(numbers);
}

static void
test_nested_loops(void)
{
    g_assert_cmpuint(measure_nest(10), <, 40);
    g_assert_cmpuint(measure_nest(10000), ==, measure_nest(10));
}

#define DRAW_BYTE g_rand_int(random) % 3
#define DRAW_U32 (guint32) draw_number(random)
#define DRAW_U64 draw_number(random)
#define DRAW_I64 0 - draw_number(random)
#define DRAW_TIME DRAW_U64
#define DRAW_REGION (guint32)(g_rand_int(random) % 4 - 1)
#define DRAW_CONTEXT DRAW_REGION
#define DRAW_PARAMETER DRAW_REGION
#define DRAW_GENERATOR DRAW_REGION
#define DRAW_COMM DRAW_U32
#define DRAW_GROUP DRAW_U32
#define DRAW_STRING DRAW_U32
#define DRAW_WINDOW DRAW_U32
#define DRAW_HANDLE DRAW_U32
#define DRAW_FILE DRAW_U32
#define DRAW_FIELD(position, TYPE) event->field[position] = DRAW_##TYPE;

static const struct {
    WeftEventKind kind;
    guint n_fields;
} kinds[] = {
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields) {WEFT_EVENT_##KIND, n_fields},
#include "pack/records.def"
#undef WEFT_RECORD
};

static void
draw_fields(GRand *random, WeftEvent *event)
{
    switch (event->kind) {
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    case WEFT_EVENT_##KIND:                                                                        \
        WEFT_EACH_FIELD(n_fields, fields, DRAW_FIELD) break;
#include "pack/records.def"
#undef WEFT_RECORD
    default:
        g_assert_not_reached();
    }
}

static GArray *
draw_events(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GArray *events = g_array_new(FALSE, FALSE, sizeof(Event));
    guint64 time = draw_number(random);

    while (events->len < 600) {
        Event drawn = {{time, kinds[g_rand_int(random) % G_N_ELEMENTS(kinds)].kind}};
        static const guint8 types[] = {TYPE_UINT64, TYPE_INT32, TYPE_CALLING_CONTEXT};

        if (events->len > 8 && g_rand_int(random) % 3 > 0) {
            drawn = g_array_index(events, Event, events->len - 1 - seed % 8);
            drawn.event.time = time;
        } else {
            drawn.n_values = g_rand_int(random) % (MAX_VALUES + 1);
            for (guint i = 0; i < drawn.n_values; i++)
                drawn.values[i] = (WeftEventValue){DRAW_U32, g_rand_int(random) % 4 - 1, 0,
                                                   types[g_rand_int(random) % 3]};
        }
        draw_fields(random, &drawn.event);
        g_array_append_val(events, drawn);
        /* So large an interval also runs backwards. */
        time += g_rand_boolean(random) ? draw_number(random) : 0;
    }
    return events;
}

static WeftBlockList
fold(const GArray *events, gboolean is_exact, gsize memory)
{
    WeftBlockList list = {0};
    WeftPacker *packer =
        weft_packer_new(&(WeftPackerOptions){is_exact, memory, TIMED_ATTRIBUTE}, &list);

    for (guint i = 0; i < events->len; i++) {
        const Event *event = &g_array_index(events, Event, i);

        weft_packer_add(packer, &event->event,
                        (WeftEventValues){event->values, event->values + event->n_values}, NULL);
    }
    weft_packer_end_block(packer);
    weft_packer_free(packer);
    return list;
}

static void
assert_event(const WeftUnfolded *found, const Event *expected, gboolean is_exact)
{
    g_assert_cmpint(found->event.kind, ==, expected->event.kind);
    g_assert_true(!is_exact || found->event.time == expected->event.time);
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (kinds[i].kind == found->event.kind)
            g_assert_cmpint(memcmp(found->event.field, expected->event.field,
                                   kinds[i].n_fields * sizeof(guint64)),
                            ==, 0);
    }
    g_assert_cmpint(found->values.end - found->values.first, ==, expected->n_values);
    for (guint i = 0; i < expected->n_values; i++) {
        const WeftEventValue *value = &found->values.first[i];

        g_assert_cmpuint(value->attribute, ==, expected->values[i].attribute);
        g_assert_cmpuint(value->type, ==, expected->values[i].type);
        if (is_exact || value->attribute != TIMED_ATTRIBUTE)
            g_assert_cmpuint(value->bits, ==, expected->values[i].bits);
    }
}

static void
test_events(void)
{
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        const gboolean is_exact = seed % 3 > 0;
        g_autoptr(GArray) events = draw_events(seed);
        WeftBlockList list = fold(events, is_exact, seed % 2 ? 20000 : G_MAXSIZE);
        guint n_found = 0;

        g_assert_cmpint(list.n_blocks > 1, ==, seed % 2);
        for (gsize block = 0; block < list.n_blocks; block++) {
            WeftBytes piece = {0};
            WeftPack pack;

            weft_piece_write(&list.blocks[block], is_exact, &piece);
            g_assert_cmpint(
                weft_pack_open_piece(&pack, weft_byte_reader_of(piece.data, piece.length)), ==,
                WEFT_PACK_OPENED);

            WeftUnfolder *unfolder = weft_unfolder_new(&pack, 0);
            for (const WeftUnfolded *found; (found = weft_unfolder_next(unfolder));) {
                g_assert_cmpuint(n_found, <, events->len);
                assert_event(found, &g_array_index(events, Event, n_found++), is_exact);
            }
            g_assert_false(weft_unfolder_is_damaged(unfolder));
            weft_unfolder_free(unfolder);
            weft_pack_clear(&pack);
            weft_bytes_clear(&piece);
        }
        g_assert_cmpuint(n_found, ==, events->len);
        weft_block_list_clear(&list);
    }
}

/* Calls that last 1,000 and 3,000 ticks in turn, 500 apart. */
static void
test_statistics(void)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    WeftBytes piece = {0};
    WeftPack pack;

    for (guint64 call = 0, time = 0; call < 1000; call++, time += 500) {
        g_array_append_vals(events, &(Event){{time, WEFT_EVENT_ENTER}}, 1);
        time += call % 2 ? 3000 : 1000;
        g_array_append_vals(events, &(Event){{time, WEFT_EVENT_LEAVE}}, 1);
    }

    WeftBlockList list = fold(events, FALSE, G_MAXSIZE);
    weft_piece_write(list.blocks, FALSE, &piece);
    weft_pack_open_piece(&pack, weft_byte_reader_of(piece.data, piece.length));

    WeftUnfolder *unfolder = weft_unfolder_new(&pack, 0);
    g_assert_null(weft_unfolder_next(unfolder)->statistic);

    const WeftStatistic call = *weft_unfolder_next(unfolder)->statistic;
    const WeftStatistic gap = *weft_unfolder_next(unfolder)->statistic;
    g_assert_cmpfloat(fabs(call.mean - 2000), <, 2);
    g_assert_true(call.least <= 1002 && call.least > 900 && call.most >= 2995 && call.most < 3300);
    g_assert_cmpfloat(fabs(call.deviation - 1000), <, 50);
    g_assert_true(fabs(gap.mean - 500) < 0.5 && gap.deviation == 0);
    weft_unfolder_free(unfolder);
    weft_pack_clear(&pack);
    weft_bytes_clear(&piece);
    weft_block_list_clear(&list);
}

static const char *const texts[] = {
    "",           "0",   "007", "rank 12", "rank 13", "12345678901234567890", "100000000000",
    "two\nlines", "\n9", "-10", "\xff",    "rank 12",
};

typedef struct {
    WeftDefinitionSink sink;
    guint n_taken;
} TextCheck;

static void
check_text(WeftDefinitionSink *sink, const WeftDefinition *definition)
{
    g_assert_cmpuint(definition->field[0], ==, G_MAXUINT32 - ((TextCheck *)sink)->n_taken);
    g_assert_cmpstr(definition->text, ==, texts[((TextCheck *)sink)->n_taken++]);
}

static void
test_texts(void)
{
    WeftDefinitionPacker *packer = weft_definition_packer_new();
    TextCheck check = {{check_text}};
    WeftBytes bytes = {0};

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        weft_definition_packer_add(
            packer, &(WeftDefinition){WEFT_DEFINITION_STRING, {G_MAXUINT32 - i}, texts[i]});
    g_assert_true(weft_definition_packer_finish(packer, &bytes));
    g_assert_true(
        weft_definitions_unfold(weft_byte_reader_of(bytes.data, bytes.length), &check.sink));
    g_assert_cmpuint(check.n_taken, ==, G_N_ELEMENTS(texts));
    weft_bytes_clear(&bytes);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/folding/sequences", test_sequences);
    g_test_add_func("/folding/deep-sequence", test_deep_sequence);
    g_test_add_func("/folding/nested-loops", test_nested_loops);
    g_test_add_func("/folding/events", test_events);
    g_test_add_func("/folding/statistics", test_statistics);
    g_test_add_func("/folding/texts", test_texts);
    return g_test_run();
}

/* A packed run that is damaged, or that would unfold without end, is refused. */
#include "config.h"

#include "pack/container.h"
#include "pack/definition.h"
#include "pack/unfolder.h"
#include "support/script.h"
#include "trace/model-reader.h"

#include <stdio.h>
#include <string.h>

enum {
    N_MUTATIONS = 20000,
    MAX_EVENTS = 10000,
};

static GBytes *
pack_run(const char *timing)
{
    GString *script = g_string_new("grid 1: 2p 2\n");
    char *bytes;
    gsize length;

    for (guint rank = 0; rank < 4; rank++) {
        for (guint at = 0; at < 900; at += 100)
            g_string_append_printf(
                script,
                "%u: %u enter MPI_Sendrecv @tag=-1; %u send %u 1 0 %u; %u recv %u 1 0 %u; %u leave "
                "MPI_Sendrecv\n",
                rank, at, at, rank ^ 1, at % 300, at + 20 + rank, rank ^ 1, at % 300, at + 30);
    }

    g_autofree char *text = g_string_free(script, FALSE);
    g_autofree char *folder = weft_script_write(4, text);
    weft_test_do("weft pack %s -o run.weftpack --timing %s", folder, timing);
    g_assert_true(g_file_get_contents("run.weftpack", &bytes, &length, NULL));
    return g_bytes_new_take(bytes, length);
}

static void
assert_refused(const char *bytes, gsize length)
{
    g_autoptr(GError) error = NULL;
    FILE *file = fopen("bad.weftpack", "wbe");

    g_assert_true(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
    g_assert_null(weft_model_read("bad.weftpack", NULL, &error));
    weft_assert_contains(error->message, "“bad.weftpack”");
}

/* A few bits of zstd's frames mean nothing, so each byte is changed in all. */
static void
test_every_byte(gconstpointer timing)
{
    g_autoptr(GBytes) run = pack_run(timing);
    const gsize length = g_bytes_get_size(run);
    g_autofree char *bytes = g_malloc0(length + 1);

    memcpy(bytes, g_bytes_get_data(run, NULL), length);
    for (gsize at = 0; at < length; at++) {
        assert_refused(bytes, at);
        bytes[at] = (char)~bytes[at];
        assert_refused(bytes, length);
        bytes[at] = (char)~bytes[at];
    }
    bytes[length] = 1;
    assert_refused(bytes, length + 1);
}

static void
ignore_definition(WeftDefinitionSink *sink, const WeftDefinition *definition)
{
}

static void
ignore_event(WeftUnfoldedOutput *output, const WeftUnfolded *unfolded)
{
}

/* The body and the times with no checksum to guard them, as a file made to be wrong would have. */
static void
make_piece(GBytes *run, WeftBytes *piece)
{
    WeftByteReader file = weft_byte_reader_of(g_bytes_get_data(run, NULL), g_bytes_get_size(run));
    WeftBytes body = {0};

    g_assert_cmpint(weft_container_read_body(&file, &body), ==, WEFT_PACK_OPENED);
    weft_bytes_put_part(piece, body.data, body.length);
    weft_bytes_put(piece, file.at, weft_byte_reader_get_left(&file));
    weft_bytes_clear(&body);
}

static gboolean
unfolds(const WeftBytes *piece)
{
    WeftPack pack;
    gboolean is_whole =
        weft_pack_open_piece(&pack, weft_byte_reader_of(piece->data, piece->length)) ==
            WEFT_PACK_OPENED &&
        pack.n_events < MAX_EVENTS &&
        weft_definitions_unfold(pack.definitions, &(WeftDefinitionSink){ignore_definition});

    pack.are_times_compressed = true;
    for (gsize i = 0; is_whole && i < pack.n_locations; i++)
        is_whole = weft_unfolder_pour(&pack, i, &(WeftUnfoldedOutput){ignore_event});
    weft_pack_clear(&pack);
    return is_whole;
}

static void
test_wrong_bodies(gconstpointer timing)
{
    g_autoptr(GBytes) run = pack_run(timing);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    WeftBytes piece = {0};
    guint n_refused = 0;

    make_piece(run, &piece);
    g_assert_true(unfolds(&piece));
    for (guint i = 0; i < N_MUTATIONS; i++) {
        guint8 *byte = &piece.data[g_rand_int(random) % piece.length];
        const guint8 original = *byte;

        *byte = (guint8)(i % 2 ? g_rand_int(random) : original + 1U);
        n_refused += !unfolds(&piece);
        *byte = original;
    }
    g_assert_cmpuint(n_refused, >, N_MUTATIONS / 10);
    weft_bytes_clear(&piece);
}

static void
assert_complaint(const char *line, const char *part)
{
    g_autoptr(WeftTestRun) run = weft_test_run("%s", line);

    g_assert_cmpint(run->status, ==, 1);
    g_assert_cmpstr(run->out, ==, "");
    weft_assert_contains(run->err, part);
}

static void
test_messages(void)
{
    g_bytes_unref(pack_run("exact"));
    assert_complaint("head -c -5 run.weftpack >cut && weft info cut", "“cut” is cut short");
    assert_complaint("(printf 'WEFTPACK\\2'; tail -c +10 run.weftpack) >new && weft info new",
                     "“new” was packed by a newer Weft");
    assert_complaint("(head -c -6 run.weftpack; printf 123456) >bad && weft unpack bad -o out",
                     "“bad” is damaged");
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    assert_complaint("weft pack bad -o again", "“bad” is damaged");

    /* Four ranks, nine calls, four events. */
    assert_complaint("WEFT_MAX_EVENTS=143 weft info run.weftpack", "144 events");
    weft_test_do("WEFT_MAX_EVENTS=144 weft info run.weftpack");
}

/* A few bytes that stand for a million million events. */
static void
test_endless_run(void)
{
    static const guint8 shape[] = {3, WEFT_EVENT_LEAVE, 0, 0};
    const guint64 n_events = G_GUINT64_CONSTANT(1000000000000);
    WeftSlotTally tallies[] = {{{0, 0}}, {{0, 1, 1}}};
    WeftBlock block = {.n_events = n_events, .n_shapes = 1, .tallies = tallies, .n_tallies = 2};
    WeftFoldedLocation location = {.list = {&block, 1}};
    WeftBytes head = {0};
    gsize n_zeros;

    weft_bytes_put(&block.shapes, shape, sizeof shape);
    weft_bytes_put_number(&block.rows, n_events);
    weft_bytes_put(&block.rows, (guint8[]){1, 0, 0}, 3);
    weft_container_write_head(&(WeftFoldedRun){false, "", {0}, &location, 1}, &head, &n_zeros);
    g_assert_true(g_file_set_contents("endless", (char *)head.data, (gssize)head.length, NULL));

    assert_complaint("ulimit -t 2 && weft info endless", "1000000000000 events");
    assert_complaint("ulimit -t 2 && weft unpack endless -o out", "past the limit of 2000000000");
    weft_bytes_clear(&head);
    weft_bytes_clear(&block.shapes);
    weft_bytes_clear(&block.rows);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_data_func("/damage/every-byte/summary", "summary", test_every_byte);
    g_test_add_data_func("/damage/every-byte/exact", "exact", test_every_byte);
    g_test_add_data_func("/damage/wrong-bodies/summary", "summary", test_wrong_bodies);
    g_test_add_data_func("/damage/wrong-bodies/exact", "exact", test_wrong_bodies);
    g_test_add_func("/damage/messages", test_messages);
    g_test_add_func("/damage/endless-run", test_endless_run);
    return weft_test_finish();
}

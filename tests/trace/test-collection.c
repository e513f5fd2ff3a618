/* The tree through which a launch is collected, on made-up entries. */
#include "config.h"

#include "support/support.h"
#include "trace/collection/mailbox.h"
#include "trace/collection/plan.h"
#include "trace/collection/tree.h"
#include "trace/error.h"

enum {
    N_MEMBERS = 150,
    N_HOSTS = 7,
    N_WORDS = 40,
    WORDS_PER_MEMBER = 5,
};

typedef struct {
    WeftTreePlan *plan;
    WeftTransport *mailbox;
    WeftTreePlace *places;
    WeftTree *tree;
    guint failing; /* a member, or N_MEMBERS */
} Launch;

static guint
get_member(const Launch *launch, guint position)
{
    return g_array_index((GArray *)launch->plan->shares->pdata[0], guint, position);
}

/* The launcher has dealt the ranks to the hosts in turn. */
static Launch
begin_launch(guint32 fan_out, gboolean is_threaded)
{
    guint64 hosts[N_MEMBERS];

    for (guint member = 0; member < N_MEMBERS; member++)
        hosts[member] = member % N_HOSTS;

    Launch launch = {weft_tree_plan_new(hosts, N_MEMBERS, fan_out, 1), weft_mailbox_new(),
                     g_new(WeftTreePlace, N_MEMBERS), .failing = N_MEMBERS};
    for (guint position = 0; position < N_MEMBERS; position++)
        launch.places[position] = launch.plan->places[get_member(&launch, position)];
    launch.tree = weft_tree_new(launch.mailbox, launch.places, N_MEMBERS, is_threaded);
    return launch;
}

static void
clear_launch(Launch *launch)
{
    weft_tree_free(launch->tree);
    g_free(launch->places);
    weft_transport_free(launch->mailbox);
    weft_tree_plan_free(launch->plan);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, clear_launch)

/* A member's words differ, since 7 and the number of words have no common divisor. */
static guint32
get_word(guint member, guint position)
{
    return (member * member + 7 * position) % N_WORDS;
}

static gboolean
contribute(gpointer data, guint position, WeftBundle *bundle, GError **error)
{
    const Launch *launch = data;
    const guint member = get_member(launch, position);

    if (member == launch->failing) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED, "member %u fails", member);
        return FALSE;
    }
    for (guint i = 0; i < WORDS_PER_MEMBER; i++)
        weft_bundle_add(bundle, &(WeftBundleEntry){.bytes = &(guint32){get_word(member, i)},
                                                   .size = sizeof(guint32),
                                                   .rank = member});
    return TRUE;
}

/* As one collector would meet them, going through the members in order. */
static GArray *
list_words(void)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(guint32));
    gboolean is_met[N_WORDS] = {0};

    for (guint i = 0; i < N_MEMBERS * WORDS_PER_MEMBER; i++) {
        const guint32 word = get_word(i / WORDS_PER_MEMBER, i % WORDS_PER_MEMBER);

        if (!is_met[word])
            g_array_append_val(words, word);
        is_met[word] = TRUE;
    }
    return words;
}

static guint32
read_word(const WeftBundle *bundle, WeftEntryId id)
{
    return *(const guint32 *)weft_bundle_get(bundle, id).bytes;
}

/* The root answers each word with its square. */
static void
assert_answered(Launch *launch, const WeftBundle *merged)
{
    g_auto(WeftBytes) answers = {0};
    GError *error = NULL;

    for (WeftEntryId id = 0; id < weft_bundle_get_length(merged); id++) {
        g_auto(WeftBytes) answer = {0};

        weft_bytes_put_number(&answer, (guint64)read_word(merged, id) * read_word(merged, id));
        weft_bytes_put_part(&answers, answer.data, answer.length);
    }
    g_assert_true(weft_tree_scatter(launch->tree, &answers, &error));
    for (guint position = 0; position < N_MEMBERS; position++) {
        g_autofree WeftByteReader *own = weft_tree_dup_answers(launch->tree, position);

        for (guint i = 0; i < WORDS_PER_MEMBER; i++) {
            const guint64 word = get_word(get_member(launch, position), i);

            g_assert_cmpuint(weft_read_number(&own[i]), ==, word * word);
        }
    }
}

static void
test_any_tree(void)
{
    static const guint32 fan_outs[] = {2, 3, 8, N_MEMBERS};
    g_autoptr(GArray) words = list_words();

    for (guint i = 0; i < 2 * G_N_ELEMENTS(fan_outs); i++) {
        g_auto(Launch) launch = begin_launch(fan_outs[i / 2], i % 2 == 1);
        g_auto(WeftBundle) merged = {0};

        g_assert_true(weft_tree_gather(launch.tree, contribute, &launch, &merged, NULL));
        g_assert_cmpuint(merged.n_processes, ==, N_MEMBERS);
        g_assert_cmpuint(weft_bundle_get_length(&merged), ==, words->len);

        WeftEntryId *order = weft_bundle_sort(&merged);
        for (guint at = 0; at < words->len; at++)
            g_assert_cmpuint(read_word(&merged, order[at]), ==, g_array_index(words, guint32, at));
        free(order);
        assert_answered(&launch, &merged);
    }
}

static void
test_failure(void)
{
    for (guint failing = 0; failing < N_MEMBERS; failing += N_MEMBERS / 4) {
        g_auto(Launch) launch = begin_launch(3, TRUE);
        g_auto(WeftBundle) merged = {0};
        g_autoptr(GError) error = NULL;
        g_autofree char *expected = g_strdup_printf("member %u fails", failing);

        launch.failing = failing;
        g_assert_false(weft_tree_gather(launch.tree, contribute, &launch, &merged, &error));
        g_assert_false(weft_tree_scatter(launch.tree, NULL, &error));
        g_assert_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED);
        g_assert_cmpstr(error->message, ==, expected);
    }
}

/* 512 hosts of 64 ranks have two levels of 8 within a host, and three between them. */
static void
test_shape(void)
{
    const guint n_hosts = 512;
    const guint n_members = n_hosts * 64;
    g_autofree guint64 *hosts = g_new(guint64, n_members);
    guint n_crossings = 0;
    gsize most_children = 0;

    for (guint member = 0; member < n_members; member++)
        hosts[member] = member % n_hosts;

    g_autoptr(WeftTreePlan) plan = weft_tree_plan_new(hosts, n_members, 8, 4);
    for (guint member = 1; member < n_members; member++) {
        g_assert_cmpuint(plan->places[member].parent, !=, WEFT_NO_ADDRESS);
        n_crossings += hosts[(guint32)plan->places[member].parent] != hosts[member];
        most_children = MAX(most_children, plan->places[member].n_children);
    }
    g_assert_cmpuint(plan->places[0].n_children, ==, 5 * 7);
    g_assert_cmpuint(most_children, ==, 4 * 7);
    g_assert_cmpuint(n_crossings, ==, n_hosts - 1);
    for (guint process = 0; process < 4; process++)
        g_assert_cmpuint(((GArray *)plan->shares->pdata[process])->len, ==, n_members / 4);
}

static void
test_cut_bundle(void)
{
    g_auto(WeftBundle) bundle = {.n_processes = 1};
    g_auto(WeftBytes) bytes = {0};
    const WeftEntryId name =
        weft_bundle_add(&bundle, &(WeftBundleEntry){.bytes = "name", .size = 4});

    weft_bundle_add(&bundle, &(WeftBundleEntry){1, 1, {name}, "x", 1});
    weft_bundle_write(&bundle, &bytes);
    for (gsize length = 0; length <= bytes.length; length++) {
        g_auto(WeftBundle) other = {0};
        WeftByteReader reader = weft_byte_reader_of(bytes.data, length);
        WeftEntryMap map;

        g_assert_cmpint(weft_bundle_merge(&other, &reader, &map), ==, length == bytes.length);
        free(map.ids);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/collection/any-tree", test_any_tree);
    g_test_add_func("/collection/failure", test_failure);
    g_test_add_func("/collection/shape", test_shape);
    g_test_add_func("/collection/cut-bundle", test_cut_bundle);
    return weft_test_finish();
}

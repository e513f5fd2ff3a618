/* Following a message from call to call, and the source around a call site. */
#include "config.h"

#include "layout/details/details.h"
#include "layout/details/source.h"
#include "support/script.h"

/* Events have the very times of the calls around them, and one call begins as another ends. */
#define REQUESTS                                                                                   \
    "0: 0 enter MPI_Isend; 0 isend 0 0 7 2048 1; 100 leave MPI_Isend; 100 enter MPI_Wait; "        \
    "300 sent 1; 300 leave MPI_Wait; 300 enter MPI_Send; 300 send 1 1 8 1; 400 leave MPI_Send\n"   \
    "1: 50 enter MPI_Irecv; 50 post 1; 60 leave MPI_Irecv; 60 enter MPI_Irecv; 60 post 2; "        \
    "70 leave MPI_Irecv; 200 enter MPI_Waitall; 600 irecv 1 0 7 0 1; 600 irecv 0 1 8 0 2; "        \
    "600 leave MPI_Waitall; 600 enter MPI_Barrier; 700 leave MPI_Barrier"

static WeftDetails *
describe(const WeftModel *model, WeftSubject subject)
{
    WeftDetails *details = weft_details_new(model);

    weft_details_describe(details, subject, 0);
    return details;
}

static void
assert_links(const WeftDetails *details, const char *expected)
{
    g_autoptr(GString) texts = g_string_new(NULL);

    for (guint i = 0; i < details->links->len; i++)
        g_string_append_printf(texts, "%s|", g_array_index(details->links, WeftLink, i).text);
    g_assert_cmpstr(texts->str, ==, expected);
}

static void
test_wait_to_request(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, REQUESTS);
    g_autoptr(WeftDetails) wait = describe(model, weft_subject_for_time(model, 1, 400, 0));
    g_autoptr(WeftDetails) barrier = describe(model, weft_subject_for_time(model, 1, 650, 0));

    assert_links(wait, "2 KiB from rank 0, tag 7|Request started in MPI_Irecv|1 B from rank 0, tag "
                       "8|Request started in MPI_Irecv|");
    g_assert_cmpint(weft_subject_get_call(model, wait->backward).span.start, ==, 50);
    g_assert_cmpint(
        weft_subject_get_call(model, g_array_index(wait->links, WeftLink, 3).subject).span.start,
        ==, 60);
    assert_links(barrier, "");
}

static void
test_along_a_message(void)
{
    static const char *const titles[] = {"MPI_Isend", "Message from rank 0 to rank 1",
                                         "Message from rank 0 to rank 1", "MPI_Waitall"};
    g_autoptr(WeftModel) model = weft_script_load(2, REQUESTS);
    WeftSubject subject = weft_subject_for_time(model, 0, 50, 0);

    for (guint i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_autoptr(WeftDetails) details = describe(model, subject);
        g_autofree char *text = weft_details_dup_text(details);

        g_assert_cmpstr(details->title, ==, titles[i]);
        g_assert_cmpuint(subject.location, ==, i / 2);
        if (i == 1) {
            weft_assert_contains(text, "To: rank 1 (local rank 0)\nSize: 2 KiB\nTag: 7\n");
            assert_links(
                details,
                "Other end: the receive on rank 1|Sent in MPI_Isend|Send completed in MPI_Wait|"
                "Receive posted in MPI_Irecv|Received in MPI_Waitall|On #0: all ranks, reordered|");
        }
        subject = details->forward;
    }
}

static void
test_source(void)
{
    weft_test_do(
        "mkdir -p moved/src moved/trace && seq -f '\tline %%g' 20 > moved/src/a.c && mkfifo pipe");

    g_autoptr(WeftSourceExcerpt) excerpt =
        weft_excerpt_read("/gone/project/src/a.c", 18, "moved/trace");
    g_assert_cmpuint(excerpt->first_line, ==, 13);
    g_assert_cmpuint(excerpt->lines->len, ==, 8);
    g_assert_cmpstr(excerpt->lines->pdata[5], ==, "line 18");
    g_assert_null(weft_excerpt_read("moved/src/a.c", 21, NULL));
    g_assert_null(weft_excerpt_read("pipe", 1, "."));
    g_assert_null(weft_excerpt_read("/bin/sh", 1, "."));
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/details/wait-to-request", test_wait_to_request);
    g_test_add_func("/details/along-a-message", test_along_a_message);
    g_test_add_func("/details/source", test_source);
    return weft_test_finish();
}

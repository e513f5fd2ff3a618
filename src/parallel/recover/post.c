#include "config.h"

#include "parallel/recover/post.h"

#include "parallel/world-mpi.h"
#include "trace/collection/mailbox.h"
#include "trace/collection/squad.h"

enum {
    ENVELOPE_TAG = 1,
    CONTENT_TAG = 2,
    /* MPI counts in ints. */
    MAX_PIECE_BYTES = 1 << 30,
    /* Waiting in MPI would take the core from a rank that has work. */
    MAX_NAP_US = 1000,
};

typedef struct {
    guint64 from;
    guint64 to;
    guint64 size;
} Envelope;

/* A message on its way, and what it lies in. */
typedef struct {
    MPI_Request request;
    GBytes *bytes;
} Sending;

typedef struct {
    WeftTransport transport;
    WeftTransport *arrived; /* for this rank's members */
    GQueue sendings;
} Post;

static void
start_sending(Post *post, GBytes *bytes, int rank, int tag)
{
    for (gsize at = 0, size = g_bytes_get_size(bytes); at < size; at += MAX_PIECE_BYTES) {
        Sending *sending = g_new(Sending, 1);

        sending->bytes = g_bytes_ref(bytes);
        WEFT_HIDDEN(MPI_Isend((const char *)g_bytes_get_data(bytes, NULL) + at,
                              (int)MIN(size - at, MAX_PIECE_BYTES), MPI_BYTE, rank, tag,
                              weft_world_get_comm(), &sending->request));
        g_queue_push_tail(&post->sendings, sending);
    }
}

static void
end_sendings(Post *post, gboolean waits)
{
    for (Sending *sending; (sending = g_queue_peek_head(&post->sendings));) {
        int is_done = TRUE;

        WEFT_HIDDEN(waits ? MPI_Wait(&sending->request, MPI_STATUS_IGNORE)
                          : MPI_Test(&sending->request, &is_done, MPI_STATUS_IGNORE));
        if (!is_done)
            return;
        g_bytes_unref(sending->bytes);
        g_free(g_queue_pop_head(&post->sendings));
    }
}

static gboolean
send_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to, GBytes *letter,
            GError **error)
{
    Post *post = (Post *)transport;
    const guint32 rank = weft_squad_get_process(to);

    if (rank == (guint32)weft_world_get_rank())
        return post->arrived->send(post->arrived, from, to, letter, error);

    g_autoptr(GBytes) envelope =
        g_bytes_new(&(Envelope){from, to, g_bytes_get_size(letter)}, sizeof(Envelope));
    start_sending(post, envelope, (int)rank, ENVELOPE_TAG);
    start_sending(post, letter, (int)rank, CONTENT_TAG);
    g_bytes_unref(letter);
    end_sendings(post, FALSE);
    return TRUE;
}

static void
take_in(Post *post, int rank)
{
    Envelope envelope;

    WEFT_HIDDEN(MPI_Recv(&envelope, sizeof envelope, MPI_BYTE, rank, ENVELOPE_TAG,
                         weft_world_get_comm(), MPI_STATUS_IGNORE));

    char *content = g_malloc(envelope.size);
    for (gsize at = 0; at < envelope.size; at += MAX_PIECE_BYTES)
        WEFT_HIDDEN(MPI_Recv(content + at, (int)MIN(envelope.size - at, MAX_PIECE_BYTES), MPI_BYTE,
                             rank, CONTENT_TAG, weft_world_get_comm(), MPI_STATUS_IGNORE));

    post->arrived->send(post->arrived, envelope.from, envelope.to,
                        g_bytes_new_take(content, envelope.size), NULL);
}

static GBytes *
receive_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to, GError **error)
{
    Post *post = (Post *)transport;
    const int rank = (int)weft_squad_get_process(from);

    for (gulong nap_us = 1; !weft_mailbox_has_letter(post->arrived, from, to);
         nap_us = MIN(2 * nap_us, MAX_NAP_US)) {
        int has_come = FALSE;

        end_sendings(post, FALSE);
        WEFT_HIDDEN(
            MPI_Iprobe(rank, ENVELOPE_TAG, weft_world_get_comm(), &has_come, MPI_STATUS_IGNORE));
        if (has_come)
            take_in(post, rank);
        else
            g_usleep(nap_us);
    }
    return post->arrived->receive(post->arrived, from, to, error);
}

static void
free_post(WeftTransport *transport)
{
    Post *post = (Post *)transport;

    end_sendings(post, TRUE);
    weft_transport_free(post->arrived);
    g_free(post);
}

WeftTransport *
weft_post_new(void)
{
    Post *post = g_new(Post, 1);

    *post = (Post){{send_letter, receive_letter, free_post}, weft_mailbox_new(), G_QUEUE_INIT};
    return &post->transport;
}

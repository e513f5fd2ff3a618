/* The MPI program that `weft index` becomes under a launcher. It is built once for each MPI. */
#include "config.h"

#include "command/guest.h"
#include "command/indexing.h"
#include "command/installation.h"
#include "parallel/world-mpi.h"

enum {
    /* MPI counts in an int. */
    PIECE_BYTES = 1 << 28,
};

static void
post(GArray *requests, guint8 *bytes, guint64 size, guint32 rank, gboolean is_send)
{
    for (guint64 done = 0; done < size; done += PIECE_BYTES) {
        const int count = (int)MIN(size - done, PIECE_BYTES);
        MPI_Request request;

        if (is_send)
            WEFT_CHECK(MPI_Isend(bytes + done, count, MPI_BYTE, (int)rank, 0, weft_world_get_comm(),
                                 &request));
        else
            WEFT_CHECK(MPI_Irecv(bytes + done, count, MPI_BYTE, (int)rank, 0, weft_world_get_comm(),
                                 &request));
        g_array_append_val(requests, request);
    }
}

static void
swap(WeftCrew *crew, const WeftPile *const *outgoing, WeftPile *incoming)
{
    g_autofree guint64 *sent = g_new0(guint64, crew->size);
    g_autofree guint64 *received = g_new0(guint64, crew->size);
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MPI_Request));

    for (guint32 rank = 0; rank < crew->size; rank++)
        sent[rank] = outgoing[rank] ? outgoing[rank]->size : 0;
    WEFT_CHECK(
        MPI_Alltoall(sent, 1, MPI_UINT64_T, received, 1, MPI_UINT64_T, weft_world_get_comm()));
    /* Each starts with its next neighbour, so that not all turn to one rank at once. */
    for (guint32 step = 1; step < crew->size; step++) {
        const guint32 from = (crew->rank + crew->size - step) % crew->size;
        const guint32 to = (crew->rank + step) % crew->size;

        if (received[from] > 0)
            post(requests, weft_pile_extend(&incoming[from], received[from]), received[from], from,
                 FALSE);
        if (outgoing[to])
            post(requests, outgoing[to]->bulk.bytes, sent[to], to, TRUE);
    }
    for (guint i = 0; i < requests->len; i++)
        WEFT_CHECK(MPI_Wait(&g_array_index(requests, MPI_Request, i), MPI_STATUS_IGNORE));
}

int
main(int argc, char **argv)
{
    static const WeftCommand command = {"index", "TRACE", "index", "", .reads_traces = TRUE};
    g_auto(WeftIndexing) indexing = {0};
    g_autoptr(GError) error = NULL;

    weft_installation_set_up_locale();
    if (!weft_indexing_parse(&indexing, &command, argv))
        return WEFT_EXIT_USAGE;
    weft_world_start(TRUE);
    weft_guest_share_host(weft_world_count_on_host());

    WeftCrew crew = {weft_world_get_rank(), weft_world_get_size(), swap};
    weft_indexing_build(&indexing, &crew, &(WeftWatch){0}, &error);

    /* The others are gone by the time of the report, which so may have the whole host. A rank that
     * failed sooner than rank 0 had spoken would get that killed. */
    const int status = weft_world_conclude(error);
    if (status != 0 || crew.rank > 0)
        return crew.rank == 0 ? status : 0;
    weft_guest_settle(NULL);
    return weft_indexing_conclude(&indexing);
}

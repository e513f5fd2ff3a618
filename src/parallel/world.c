#include "config.h"

#include "parallel/world-mpi.h"

#include "parallel/guard.h"
#include "trace/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEAST_LARGEST_TAG = 32767,
    WORDS_AT_ONCE = 1 << 20,
};

/* Like MPI's own state, it is the process's. */
static struct {
    MPI_Comm comm;
    int rank;
    int size;
    int largest_tag;
    guint n_on_host;
    void (*hide)(bool is_hidden); /* The recorder's, if that is preloaded. */
    guint n_hidings;
} world;

void
weft_world_hide(void)
{
    if (world.n_hidings++ == 0 && world.hide)
        world.hide(true);
}

void
weft_world_reveal(void)
{
    if (--world.n_hidings == 0 && world.hide)
        world.hide(false);
}

void
weft_world_fail(const char *call, int code)
{
    char cause[MPI_MAX_ERROR_STRING] = "";
    g_autofree char *function = g_strndup(call, strcspn(call, "("));
    int length = 0;

    /* MPICH's text for a code is a stack of many lines. */
    MPI_Error_class(code, &code);
    MPI_Error_string(code, cause, &length);
    weft_guard_announce(_("%s failed on rank %d: %s."), function, world.rank, g_strstrip(cause));
    _exit(EXIT_FAILURE);
}

static guint
count_on_host(void)
{
    MPI_Comm host;
    int n_ranks = 1;

    WEFT_HIDDEN(MPI_Comm_split_type(world.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    MPI_Comm_size(host, &n_ranks);
    WEFT_HIDDEN(MPI_Comm_free(&host));
    return (guint)n_ranks;
}

void
weft_world_start(gboolean asks_for_threads)
{
    void *hide = dlsym(RTLD_DEFAULT, "weft_recorder_hide");
    const int *largest_tag = NULL;
    int answer = 0;

    memcpy(&world.hide, &hide, sizeof hide);
    if (asks_for_threads)
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &answer);
    else
        MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &answer);
    world.largest_tag = answer ? *largest_tag : LEAST_LARGEST_TAG;
    weft_guard_start((WeftRank)world.rank);
    WEFT_HIDDEN(MPI_Comm_dup(MPI_COMM_WORLD, &world.comm));
    world.n_on_host = count_on_host();
}

int
weft_world_conclude(const GError *error)
{
    g_autofree char *complaint = error ? g_strdup(error->message) : NULL;

    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        complaint = g_strdup_printf(_("Cannot write the output: %s."), g_strerror(errno));
    if (complaint && world.rank == 0)
        weft_guard_print("", complaint);
    WEFT_HIDDEN(MPI_Comm_free(&world.comm));
    MPI_Finalize();
    weft_guard_stop();
    return complaint ? EXIT_FAILURE : EXIT_SUCCESS;
}

MPI_Comm
weft_world_get_comm(void)
{
    return world.comm;
}

WeftRank
weft_world_get_rank(void)
{
    return (WeftRank)world.rank;
}

guint32
weft_world_get_size(void)
{
    return (guint32)world.size;
}

gint32
weft_world_get_largest_tag(void)
{
    return world.largest_tag;
}

gboolean
weft_world_is_crowded(void)
{
    return world.n_on_host > sysconf(_SC_NPROCESSORS_ONLN);
}

guint
weft_world_count_on_host(void)
{
    return world.n_on_host;
}

/* Some MPIs compare unsigned numbers as if they were signed, so they are given such. */
static void
flip_signs(guint64 *numbers, gsize count)
{
    for (gsize i = 0; i < count; i++)
        numbers[i] ^= (guint64)G_MININT64;
}

void
weft_world_combine(guint64 *numbers, gsize count, WeftCombination combination)
{
    const gboolean is_max = combination == WEFT_COMBINE_MAX;
    MPI_Op operation = is_max ? MPI_MAX : combination == WEFT_COMBINE_SUM ? MPI_SUM : MPI_BOR;

    flip_signs(numbers, is_max ? count : 0);
    for (gsize first = 0; first < count; first += WORDS_AT_ONCE)
        WEFT_HIDDEN(MPI_Allreduce(MPI_IN_PLACE, numbers + first,
                                  (int)MIN(count - first, WORDS_AT_ONCE),
                                  is_max ? MPI_INT64_T : MPI_UINT64_T, operation, world.comm));
    flip_signs(numbers, is_max ? count : 0);
}

gboolean
weft_world_any(gboolean is_so)
{
    guint64 number = is_so != FALSE;

    weft_world_combine(&number, 1, WEFT_COMBINE_OR);
    return number != 0;
}

void
weft_world_meet(void)
{
    WEFT_HIDDEN(MPI_Barrier(world.comm));
}

void
weft_world_gather(gconstpointer own, gpointer all, gsize size)
{
    WEFT_HIDDEN(MPI_Allgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, world.comm));
}

char *
weft_world_dup_shared_text(const char *text, WeftRank root)
{
    const gboolean is_root = root == (WeftRank)world.rank;
    int size = is_root && text ? (int)strlen(text) + 1 : 0;

    WEFT_HIDDEN(MPI_Bcast(&size, 1, MPI_INT, (int)root, world.comm));
    if (size == 0)
        return NULL;

    char *copy = is_root ? g_strdup(text) : g_malloc((gsize)size);
    WEFT_HIDDEN(MPI_Bcast(copy, size, MPI_CHAR, (int)root, world.comm));
    return copy;
}

gboolean
weft_world_agree(GError **error)
{
    guint64 from_end = *error ? (guint64)(world.size - world.rank) : 0;

    weft_world_combine(&from_end, 1, WEFT_COMBINE_MAX);
    if (from_end == 0)
        return TRUE;

    g_autofree char *message = weft_world_dup_shared_text(
        *error ? (*error)->message : NULL, (WeftRank)((guint64)world.size - from_end));
    g_clear_error(error);
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_FAILED, message);
    return FALSE;
}

static void
free_letter(gpointer letter)
{
    if (letter)
        g_array_unref(letter);
}

WeftMail *
weft_mail_new(void)
{
    WeftMail *mail = g_ptr_array_new_with_free_func(free_letter);

    g_ptr_array_set_size(mail, world.size);
    return mail;
}

void
weft_mail_add(WeftMail *mail, WeftRank rank, gconstpointer words, gsize size)
{
    if (!mail->pdata[rank])
        mail->pdata[rank] = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_array_append_vals(mail->pdata[rank], words, (guint)(size / sizeof(guint64)));
}

WeftMail *
weft_world_take_mail(WeftMail *mail)
{
    g_autoptr(WeftMail) outgoing = mail;
    WeftMail *incoming = weft_mail_new();
    g_autofree int *lengths = g_new0(int, 2 * (gsize)world.size);
    int *their_lengths = lengths + world.size;
    g_autofree MPI_Request *requests = g_new(MPI_Request, 2 * (gsize)world.size);
    int n_requests = 0;

    for (int rank = 0; rank < world.size; rank++)
        lengths[rank] = outgoing->pdata[rank] ? (int)((GArray *)outgoing->pdata[rank])->len : 0;
    WEFT_HIDDEN(MPI_Alltoall(lengths, 1, MPI_INT, their_lengths, 1, MPI_INT, world.comm));
    for (int rank = 0; rank < world.size; rank++) {
        if (their_lengths[rank] > 0) {
            GArray *letter = g_array_new(FALSE, FALSE, sizeof(guint64));

            incoming->pdata[rank] = g_array_set_size(letter, (guint)their_lengths[rank]);
            WEFT_HIDDEN(MPI_Irecv(letter->data, their_lengths[rank], MPI_UINT64_T, rank, 0,
                                  world.comm, &requests[n_requests++]));
        }
        if (outgoing->pdata[rank] && lengths[rank] > 0)
            WEFT_HIDDEN(MPI_Isend(((GArray *)outgoing->pdata[rank])->data, lengths[rank],
                                  MPI_UINT64_T, rank, 0, world.comm, &requests[n_requests++]));
    }
    for (int i = 0; i < n_requests; i++)
        WEFT_HIDDEN(MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
    return incoming;
}

#ifdef __SANITIZE_ADDRESS__
/* MPI leaks from modules that it has unloaded by then, and that cannot be suppressed by name. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);

int
__lsan_is_turned_off(void)
{
    return 1;
}
#endif

#include "config.h"

#include "trace/collection/folder-post.h"

#include "base/hash.h"
#include "journal/folder.h"
#include "journal/reader.h"
#include "trace/error.h"
#include "trace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* Whoever takes part shares a lock on this. */
#define BUSY_NAME "busy.lock"

enum {
    FILE_MODE = 0666,
    BEATS_PER_PATIENCE = 8,
    /* A nap is a share of the wait so far, so that a short wait ends soon and a long one is cheap.
     */
    NAP_SHARE = 8,
    MIN_NAP_US = 200,
    MAX_NAP_US = 250000,
    CHECK_US = 20000,
    /* Of the patience: the time for a rank whose program has gone to become `weft`. */
    STARTING_SHARE = 5,
    /* A rank may be converting a long journal, which is then not done twice. */
    DISBANDING_US = 60 * G_USEC_PER_SEC,
};

typedef struct {
    WeftTransport transport;
    WeftRoster roster;
    WeftPatience patience;
    int folder;
    int busy;
    GHashTable *counts; /* Of the letters to and from each peer, so that no name comes twice. */
    gint64 waited_us;
    GThread *heart;
    GAsyncQueue *stop;
} Post;

static char *
dup_beat_name(WeftTreeAddress rank)
{
    return g_strdup_printf("alive-%u", (guint)rank);
}

static char *
dup_letter_name(Post *post, WeftTreeAddress from, WeftTreeAddress to)
{
    gpointer peer = GUINT_TO_POINTER(from == post->roster.rank ? to : from);
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(post->counts, peer));

    g_hash_table_insert(post->counts, peer, GUINT_TO_POINTER(count + 1));
    return g_strdup_printf("letter-%u-%u-%u", (guint)from, (guint)to, count);
}

/* A length needs no room on a full disk, and no common clock. */
static gpointer
beat(gpointer data)
{
    Post *post = data;
    g_autofree char *name = dup_beat_name(post->roster.rank);
    const guint64 interval = (guint64)post->patience.patience_us / BEATS_PER_PATIENCE;
    off_t n_beats = 0;

    do {
        const int file = openat(post->folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, FILE_MODE);

        if (file >= 0) {
            n_beats += ftruncate(file, n_beats + 1) == 0;
            close(file);
        }
    } while (!g_async_queue_timeout_pop(post->stop, interval));
    if (n_beats > 0)
        unlinkat(post->folder, name, 0);
    return NULL;
}

/* NFS believes what it has cached of a file or folder until that is opened. */
static off_t
measure_afresh(const Post *post, const char *name)
{
    const int file = openat(post->folder, name, O_RDONLY | O_CLOEXEC);
    struct stat status;
    const gboolean is_there = file >= 0 && fstat(file, &status) == 0 && status.st_nlink > 0;

    if (file >= 0)
        close(file);
    return is_there ? status.st_size : -1;
}

static gboolean
give_up(const Post *post, GError **error)
{
    weft_roster_abandon(&post->roster);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                _("The ranks could not reach each other through “%s”."), post->roster.folder);
    return FALSE;
}

static gboolean
send_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to, GBytes *taken,
            GError **error)
{
    Post *post = (Post *)transport;
    g_autoptr(GBytes) letter = taken;
    g_autofree char *name = dup_letter_name(post, from, to);
    g_autofree char *draft = g_strconcat(name, ".new", NULL);
    gsize size;
    gconstpointer bytes = g_bytes_get_data(letter, &size);
    const guint64 checksum = weft_hash_bytes(WEFT_HASH_START, bytes, size);
    const int descriptor =
        openat(post->folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, FILE_MODE);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");

    if (!file)
        return give_up(post, error);

    const gboolean is_written =
        fwrite(&checksum, sizeof checksum, 1, file) == 1 && fwrite(bytes, 1, size, file) == size;
    return (fclose(file) == 0 && is_written &&
            renameat(post->folder, draft, post->folder, name) == 0) ||
           give_up(post, error);
}

/* NULL if it is damaged. */
static GBytes *
read_letter(int descriptor)
{
    FILE *file = fdopen(descriptor, "rb");
    struct stat status;
    guint64 checksum = 0;
    const gboolean has_head =
        file && fstat(descriptor, &status) == 0 && fread(&checksum, sizeof checksum, 1, file) == 1;
    const gsize size = has_head ? (gsize)status.st_size - sizeof checksum : 0;
    g_autofree guint8 *bytes = g_try_malloc(size);
    const gboolean is_whole = bytes && fread(bytes, 1, size, file) == size &&
                              weft_hash_bytes(WEFT_HASH_START, bytes, size) == checksum;

    if (file)
        fclose(file);
    return is_whole ? g_bytes_new_take(g_steal_pointer(&bytes), size) : NULL;
}

static void
nap(Post *post, gint64 waited_us)
{
    const gint64 start = g_get_monotonic_time();

    g_usleep((gulong)CLAMP(waited_us / NAP_SHARE, MIN_NAP_US, MAX_NAP_US));
    post->waited_us += g_get_monotonic_time() - start;
    if (post->patience.notify && post->waited_us >= post->patience.notice_us) {
        post->patience.notify(post->patience.data);
        post->patience.notify = NULL;
    }
}

static gboolean
is_abandoned(int folder)
{
    return fstatat(folder, WEFT_ABANDONED_NAME, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0;
}

/* A program that ends by _exit or exec has nobody to say so. */
static gboolean
has_program_gone(const Post *post, WeftTreeAddress rank)
{
    char journal[PATH_MAX];

    return weft_roster_find_journal(&post->roster, rank, journal) && !weft_journal_is_live(journal);
}

/* Returns its descriptor, or -1 if it will not come. */
static int
await_letter(Post *post, const char *name, WeftTreeAddress from)
{
    g_autofree char *beats = dup_beat_name(from);
    const gint64 start = g_get_monotonic_time();
    gint64 last_sign = start;
    gint64 last_life = start;
    gint64 last_check = start;
    off_t n_beats = -1;

    for (;;) {
        const gint64 now = g_get_monotonic_time();
        const gboolean has_folder = measure_afresh(post, ".") >= 0;
        const int descriptor = openat(post->folder, name, O_RDONLY | O_CLOEXEC);

        if (descriptor >= 0 || errno != ENOENT || !has_folder)
            return descriptor;
        if (now - last_check >= CHECK_US) {
            const off_t n_seen = measure_afresh(post, beats);

            last_check = now;
            last_sign = n_seen > n_beats ? now : last_sign;
            n_beats = MAX(n_beats, n_seen);
            last_life = n_beats < 0 && has_program_gone(post, from) ? last_life : now;
            if (now - last_sign > post->patience.patience_us ||
                now - last_life > post->patience.patience_us / STARTING_SHARE ||
                is_abandoned(post->folder))
                return -1;
        }
        nap(post, now - start);
    }
}

static GBytes *
receive_letter(WeftTransport *transport, WeftTreeAddress from, WeftTreeAddress to, GError **error)
{
    Post *post = (Post *)transport;
    g_autofree char *name = dup_letter_name(post, from, to);
    const int descriptor = await_letter(post, name, from);
    GBytes *letter = descriptor < 0 ? NULL : read_letter(descriptor);

    if (letter)
        unlinkat(post->folder, name, 0);
    else
        give_up(post, error);
    return letter;
}

static void
free_post(WeftTransport *transport)
{
    Post *post = (Post *)transport;

    g_async_queue_push(post->stop, post);
    if (post->heart)
        g_thread_join(post->heart);
    g_async_queue_unref(post->stop);
    g_hash_table_unref(post->counts);
    close(post->busy);
    close(post->folder);
    g_free(post);
}

WeftTransport *
weft_folder_post_new(const WeftRoster *roster, WeftPatience patience)
{
    const int folder = open(roster->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const int busy = openat(folder, BUSY_NAME, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);

    /* In this order, since whoever disbands them does the two the other way round. */
    if (busy < 0 || (flock(busy, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        is_abandoned(folder)) {
        close(busy);
        close(folder);
        return NULL;
    }

    Post *post = g_new(Post, 1);
    *post = (Post){{send_letter, receive_letter, free_post},
                   *roster,
                   patience,
                   folder,
                   busy,
                   g_hash_table_new(NULL, NULL),
                   .stop = g_async_queue_new()};
    post->heart = g_thread_try_new("heart", beat, post, NULL);
    return &post->transport;
}

void
weft_folder_post_disband(const char *journals_folder)
{
    g_autoptr(GPtrArray) trees = weft_files_list(journals_folder, "", WEFT_TREE_SUFFIX);
    const gint64 end = g_get_monotonic_time() + DISBANDING_US;

    for (guint i = 0; i < trees->len; i++) {
        g_autofree char *path = g_build_filename(trees->pdata[i], BUSY_NAME, NULL);
        WeftRoster roster = {0};

        g_strlcpy(roster.folder, trees->pdata[i], sizeof roster.folder);
        weft_roster_abandon(&roster);

        const int busy = open(path, O_RDWR | O_CLOEXEC);
        if (busy < 0)
            continue;
        while (flock(busy, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
               g_get_monotonic_time() < end)
            g_usleep(CHECK_US);
        close(busy);
    }
}

#include "config.h"

#include "trace/launches.h"

#include "base/hash.h"
#include "journal/folder.h"
#include "journal/reader.h"
#include "trace/collection/staging.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/types.h"

#include <glib/gi18n.h>

enum {
    /* Where journals differ on the number of ranks, one that claims more than this is damaged. */
    MAX_RANKS_PER_JOURNAL = 1024,
};

typedef struct {
    const char *path;
    const WeftJournalHeader *header;
} Journal;

GPtrArray *
weft_launches_list_files(const char *journals_folder, const char *owner, const char *suffix)
{
    g_autofree char *start = g_strconcat(journals_folder, "/", owner, NULL);
    char *slash = strrchr(start, '/');

    *slash = '\0';

    GPtrArray *paths = weft_files_list(start, slash + 1, suffix);
    g_autoptr(GPtrArray) hosts = *owner ? NULL : weft_files_list(start, "", WEFT_HOST_SUFFIX);
    for (guint i = 0; hosts && i < hosts->len; i++) {
        g_autoptr(GPtrArray) inner = weft_files_list(hosts->pdata[i], "", suffix);

        for (guint j = 0; j < inner->len; j++)
            g_ptr_array_add(paths, g_steal_pointer(&inner->pdata[j]));
    }
    return paths;
}

static void
free_launch(gpointer data)
{
    WeftLaunch *launch = data;

    for (guint32 rank = 0; launch->journals && rank < launch->world_size; rank++)
        g_free(launch->journals[rank]);
    g_free(launch->journals);
    g_free(launch->hosts);
    g_free(launch->staging);
    g_free(launch);
}

static int
compare_launches(gconstpointer left, gconstpointer right)
{
    return WEFT_COMPARE((*(WeftLaunch *const *)left)->start, (*(WeftLaunch *const *)right)->start);
}

static GPtrArray *
read_seals(const char *journals_folder)
{
    g_autoptr(GPtrArray) trees = weft_files_list(journals_folder, "", WEFT_TREE_SUFFIX);
    GPtrArray *launches = g_ptr_array_new_with_free_func(free_launch);

    for (guint i = 0; i < trees->len; i++) {
        g_autofree char *staging = g_build_filename(trees->pdata[i], WEFT_STAGING_NAME, NULL);
        WeftSeal seal;

        if (weft_staging_read_seal(staging, &seal)) {
            WeftLaunch *launch = g_new(WeftLaunch, 1);

            *launch = (WeftLaunch){seal.key, seal.world_size, seal.start, TRUE,
                                   g_steal_pointer(&staging)};
            g_ptr_array_add(launches, launch);
        }
        weft_registry_clear(&seal.omissions);
    }
    g_ptr_array_sort(launches, compare_launches);
    return launches;
}

GPtrArray *
weft_launches_find_staged(const char *journals_folder)
{
    g_autoptr(GPtrArray) launches = read_seals(journals_folder);
    guint64 n_ranks = 0;

    if (launches->len == 0)
        return NULL;
    for (guint i = 0; i < launches->len; i++)
        n_ranks += ((const WeftLaunch *)launches->pdata[i])->world_size;

    g_autoptr(GPtrArray) paths = weft_launches_list_files(journals_folder, "", WEFT_JOURNAL_SUFFIX);
    return n_ranks == paths->len ? g_steal_pointer(&launches) : NULL;
}

static int
compare_starts(gconstpointer left, gconstpointer right)
{
    const WeftJournalHeader *a = ((const Journal *)left)->header;
    const WeftJournalHeader *b = ((const Journal *)right)->header;

    if ((a->is_without_mpi != 0) != (b->is_without_mpi != 0))
        return a->is_without_mpi ? 1 : -1;
    return WEFT_COMPARE(weft_journal_header_get_start(a), weft_journal_header_get_start(b));
}

static WeftLaunch *
begin_launch(const WeftJournalHeader *header, const GPtrArray *staged)
{
    const guint32 world_size = weft_journal_header_get_world_size(header);
    WeftLaunch *launch = g_new(WeftLaunch, 1);

    *launch = (WeftLaunch){header->launch,
                           world_size,
                           weft_journal_header_get_start(header),
                           !header->is_without_mpi,
                           .journals = g_new0(char *, world_size),
                           .hosts = g_new0(guint64, world_size)};
    for (guint i = 0; i < staged->len && !launch->staging; i++) {
        const WeftLaunch *other = staged->pdata[i];

        if (other->key == launch->key && other->world_size == world_size &&
            other->start == launch->start)
            launch->staging = g_strdup(other->staging);
    }
    return launch;
}

/* Not every launcher names its launches. Then a rank that is taken begins the next. */
static void
add_journal(GPtrArray *launches, const Journal *journal, const GPtrArray *staged)
{
    const WeftJournalHeader *header = journal->header;
    const guint32 rank = weft_journal_header_get_rank(header);
    WeftLaunch *launch = NULL;

    for (guint i = launches->len; i-- > 0 && !launch;) {
        WeftLaunch *other = launches->pdata[i];

        if (other->key == header->launch &&
            other->world_size == weft_journal_header_get_world_size(header) &&
            !other->journals[rank])
            launch = other;
    }
    if (!launch) {
        launch = begin_launch(header, staged);
        g_ptr_array_add(launches, launch);
    }
    launch->journals[rank] = g_strdup(journal->path);
    launch->hosts[rank] = weft_hash_text(WEFT_HASH_START, header->host);
}

static guint64
find_most_ranks(const WeftReadHeader *headers, guint count)
{
    guint32 earlier = 0;

    for (guint i = 0; i < count; i++) {
        if (!headers[i].is_read || headers[i].header.is_without_mpi)
            continue;
        if (earlier != 0 && headers[i].header.world_size != earlier)
            return (guint64)count * MAX_RANKS_PER_JOURNAL;
        earlier = headers[i].header.world_size;
    }
    return G_MAXUINT64;
}

GPtrArray *
weft_launches_find(const char *journals_folder, const WeftSquad *squad, GPtrArray *notes,
                   GError **error)
{
    g_autoptr(GPtrArray) paths = weft_launches_list_files(journals_folder, "", WEFT_JOURNAL_SUFFIX);
    g_autoptr(GArray) journals = g_array_new(FALSE, FALSE, sizeof(Journal));
    g_autoptr(GPtrArray) staged = read_seals(journals_folder);
    g_autofree WeftReadHeader *headers = weft_squad_read_headers(squad, paths);
    const guint64 most_ranks = find_most_ranks(headers, paths->len);

    for (guint i = 0; i < paths->len; i++) {
        const Journal journal = {paths->pdata[i], &headers[i].header};
        WeftFailure failure;

        if (headers[i].is_read &&
            weft_journal_header_get_world_size(journal.header) <= most_ranks) {
            g_array_append_val(journals, journal);
        } else if (headers[i].is_read || headers[i].failure == WEFT_FAILURE_NOT_A_JOURNAL) {
            g_ptr_array_add(notes,
                            g_strdup_printf(_("The journal “%s” is damaged."), journal.path));
        } else {
            weft_fail(&failure, headers[i].failure, headers[i].error_number, journal.path);
            weft_failure_to_error(&failure, error);
            return NULL;
        }
    }
    g_array_sort(journals, compare_starts);

    GPtrArray *launches = g_ptr_array_new_with_free_func(free_launch);
    for (guint i = 0; i < journals->len; i++)
        add_journal(launches, &g_array_index(journals, Journal, i), staged);
    return launches;
}

const WeftLaunch *
weft_launches_get_latest(const GPtrArray *launches)
{
    guint last = launches->len - 1;

    while (((const WeftLaunch *)launches->pdata[0])->has_mpi &&
           !((const WeftLaunch *)launches->pdata[last])->has_mpi)
        last--;
    return launches->pdata[last];
}

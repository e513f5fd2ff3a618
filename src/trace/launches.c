#include "config.h"

#include "trace/launches.h"

#include "journal/folder.h"
#include "journal/reader.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/types.h"

#include <glib/gi18n.h>

typedef struct {
    const char *path;
    WeftJournalHeader header;
} Journal;

gboolean
weft_failure_to_error(const WeftFailure *failure, GError **error)
{
    const char *cause =
        failure->error_number ? g_strerror(failure->error_number) : _("the OTF2 library failed");

    switch (failure->kind) {
    case WEFT_FAILURE_UNREADABLE:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("Cannot read “%s”: %s."),
                    failure->path, cause);
        break;
    case WEFT_FAILURE_UNWRITABLE:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write “%s”: %s."),
                    failure->path, cause);
        break;
    case WEFT_FAILURE_NOT_A_JOURNAL:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED, _("The journal “%s” is damaged."),
                    failure->path);
        break;
    case WEFT_FAILURE_NEWER_FORMAT:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("The journal “%s” needs a newer version of Weft."), failure->path);
        break;
    }
    return FALSE;
}

static void
free_launch(gpointer data)
{
    WeftLaunch *launch = data;

    for (guint32 rank = 0; rank < launch->world_size; rank++)
        g_free(launch->journals[rank]);
    g_free(launch->journals);
    g_free(launch);
}

static int
compare_starts(gconstpointer left, gconstpointer right)
{
    const WeftJournalHeader *a = &((const Journal *)left)->header;
    const WeftJournalHeader *b = &((const Journal *)right)->header;

    if ((a->is_without_mpi != 0) != (b->is_without_mpi != 0))
        return a->is_without_mpi ? 1 : -1;
    return WEFT_COMPARE(a->start_time + (guint64)a->realtime_offset,
                        b->start_time + (guint64)b->realtime_offset);
}

/* Not every launcher names its launches. Then a rank that is taken begins the next. */
static void
add_journal(GPtrArray *launches, const Journal *journal)
{
    const WeftJournalHeader *header = &journal->header;
    guint32 world_size = header->rank < 0 ? 1 : header->world_size;
    guint32 rank = (guint32)MAX(header->rank, 0);
    WeftLaunch *launch = NULL;

    for (guint i = launches->len; i-- > 0 && !launch;) {
        WeftLaunch *other = launches->pdata[i];

        if (other->key == header->launch && other->world_size == world_size &&
            !other->journals[rank])
            launch = other;
    }
    if (!launch) {
        launch = g_new(WeftLaunch, 1);
        *launch = (WeftLaunch){header->launch, world_size, g_new0(char *, world_size),
                               !header->is_without_mpi};
        g_ptr_array_add(launches, launch);
    }
    launch->packing = MAX(launch->packing, (WeftJournalPacking)header->packing);
    launch->journals[rank] = g_strdup(journal->path);
}

GPtrArray *
weft_launches_find(const char *journals_folder, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) paths = weft_files_list(journals_folder, "", WEFT_JOURNAL_SUFFIX);
    g_autoptr(GArray) journals = g_array_new(FALSE, FALSE, sizeof(Journal));

    for (guint i = 0; i < paths->len; i++) {
        Journal journal = {.path = paths->pdata[i]};
        WeftFailure failure;

        if (weft_journal_read_header(journal.path, &journal.header, &failure)) {
            g_array_append_val(journals, journal);
        } else if (failure.kind == WEFT_FAILURE_NOT_A_JOURNAL) {
            g_ptr_array_add(notes,
                            g_strdup_printf(_("The journal “%s” is damaged."), journal.path));
        } else {
            weft_failure_to_error(&failure, error);
            return NULL;
        }
    }
    g_array_sort(journals, compare_starts);

    GPtrArray *launches = g_ptr_array_new_with_free_func(free_launch);
    for (guint i = 0; i < journals->len; i++)
        add_journal(launches, &g_array_index(journals, Journal, i));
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

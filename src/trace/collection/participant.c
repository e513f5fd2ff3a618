#include "config.h"

#include "trace/collection/participant.h"

#include "journal/folder.h"
#include "journal/reader.h"
#include "trace/collection/collector.h"
#include "trace/collection/staging.h"

#include <glib/gstdio.h>

struct WeftParticipant {
    WeftRoster roster;
    char *journals_folder;
    char *journal;
    WeftTreePlace place;
    WeftTransport *post;
    WeftTree *tree;
};

void
weft_participant_free(WeftParticipant *participant)
{
    g_clear_pointer(&participant->tree, weft_tree_free);
    g_clear_pointer(&participant->post, weft_transport_free);
    free(participant->place.children);
    g_free(participant->journals_folder);
    g_free(participant->journal);
    g_free(participant);
}

gboolean
weft_participant_is_root(const WeftParticipant *participant)
{
    return weft_tree_has_root(participant->tree);
}

static gboolean
is_of_roster(const WeftJournalHeader *header, const WeftRoster *roster)
{
    return !header->is_without_mpi && header->launch == roster->launch &&
           header->rank == (gint32)roster->rank && header->world_size == roster->world_size;
}

static gboolean
take_part(WeftParticipant *participant, WeftPulse pulse, WeftPatience patience)
{
    const WeftRoster *roster = &participant->roster;
    g_autofree char *staging = g_build_filename(roster->folder, WEFT_STAGING_NAME, NULL);
    const WeftCollection collection = {roster->launch,
                                       roster->world_size,
                                       roster->world_size,
                                       pulse,
                                       participant->journals_folder,
                                       staging,
                                       .journals = (const char *const *)&participant->journal,
                                       .n_members = 1};
    WeftJournalHeader header;
    WeftFailure failure;

    if (!weft_journal_read_header(participant->journal, &header, &failure) ||
        !is_of_roster(&header, roster) || !weft_roster_find_place(roster, &participant->place) ||
        !(participant->post = weft_folder_post_new(roster, patience)))
        return FALSE;
    participant->tree = weft_tree_new(participant->post, &participant->place, 1, FALSE);
    return weft_collector_run(&collection, participant->tree, NULL);
}

WeftParticipant *
weft_participant_collect(const WeftRoster *roster, const char *journal, WeftPulse pulse,
                         WeftPatience patience)
{
    g_autoptr(WeftParticipant) participant = g_new(WeftParticipant, 1);

    *participant =
        (WeftParticipant){*roster, g_path_get_dirname(roster->folder), g_strdup(journal)};
    if (take_part(participant, pulse, patience))
        return g_steal_pointer(&participant);
    weft_roster_abandon(roster);
    return NULL;
}

static gboolean
remove_own(gpointer data, guint member, WeftBundle *bundle, GError **error)
{
    const WeftParticipant *participant = data;
    const WeftRoster *roster = &participant->roster;
    g_autofree char *spent = g_strconcat(participant->journals_folder, WEFT_SPENT_SUFFIX, NULL);
    g_autofree char *journal =
        g_strconcat(spent, participant->journal + strlen(participant->journals_folder), NULL);
    WeftRoster moved;

    g_unlink(journal);
    if (weft_roster_init(&moved, spent, roster->launch, roster->rank, roster->world_size,
                         roster->fan_out))
        weft_roster_leave(&moved);
    return TRUE;
}

gboolean
weft_participant_clean_up(WeftParticipant *participant)
{
    g_auto(WeftBundle) nothing = {0};
    g_autoptr(GError) error = NULL;

    if (!weft_tree_scatter(participant->tree, NULL, &error))
        return FALSE;
    weft_tree_gather(participant->tree, remove_own, participant, &nothing, NULL);
    return TRUE;
}

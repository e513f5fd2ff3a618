#include "config.h"

#include "parallel/replay/channel-table.h"

#include "parallel/world.h"

#include <string.h>

/* What goes to a channel's leader, and what comes back. Gaps follow it. */
typedef struct {
    WeftChannelKey key;
    WeftChannelTally tally;
    WeftChannelVerdict verdict;
    guint64 n_gaps;
} Note;

/* What the leader has heard of a channel. */
typedef struct {
    WeftChannelKey key;
    guint32 n_notes;
    guint32 n_from_ended; /* of ranks whose traces end early */
    guint64 most;
    guint64 least_of_whole; /* among the other ranks */
    guint64 digest;
    WeftChannelVerdict verdict;
    GArray *gaps;
} Summary;

static guint
hash_key(gconstpointer data)
{
    const WeftChannelKey *key = data;

    return (guint)weft_id_hash(
        weft_id_hash(weft_id_hash(weft_id_pair(key->object, key->kind << 1 | key->is_destination)) +
                     weft_id_pair(key->source, key->destination)) +
        key->tag);
}

static gboolean
are_keys_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(WeftChannelKey)) == 0;
}

static void
free_channel(gpointer data)
{
    WeftSharedChannel *channel = data;

    g_clear_pointer(&channel->gaps, g_array_unref);
    g_free(channel);
}

static void
free_summary(gpointer data)
{
    Summary *summary = data;

    g_clear_pointer(&summary->gaps, g_array_unref);
    g_free(summary);
}

WeftChannelTable *
weft_channel_table_new(void)
{
    return g_hash_table_new_full(hash_key, are_keys_equal, NULL, free_channel);
}

WeftSharedChannel *
weft_channel_table_get(WeftChannelTable *table, const WeftChannelKey *key)
{
    WeftSharedChannel *channel = g_hash_table_lookup(table, key);

    if (!channel) {
        channel = g_new(WeftSharedChannel, 1);
        *channel = (WeftSharedChannel){*key, .verdict.end = G_MAXUINT64};
        g_hash_table_add(table, channel);
    }
    return channel;
}

static void
append_gaps(GArray **gaps, const WeftRowRange *more, guint64 count)
{
    if (count > 0 && !*gaps)
        *gaps = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    if (count > 0)
        g_array_append_vals(*gaps, more, (guint)count);
}

void
weft_shared_channel_add_gap(WeftSharedChannel *channel, guint64 count)
{
    const WeftRowRange gap = {channel->own.count, weft_size_add(channel->own.count, count)};
    WeftRowRange *last =
        channel->gaps ? &g_array_index(channel->gaps, WeftRowRange, channel->gaps->len - 1) : NULL;

    if (last && last->end == gap.first)
        last->end = gap.end;
    else
        append_gaps(&channel->gaps, &gap, 1);
    channel->own.count = gap.end;
}

gboolean
weft_shared_channel_is_live(WeftSharedChannel *channel)
{
    for (; channel->gaps && channel->next_gap < channel->gaps->len; channel->next_gap++) {
        const WeftRowRange *gap = &g_array_index(channel->gaps, WeftRowRange, channel->next_gap);

        if (channel->next < gap->first)
            break;
        if (channel->next < gap->end)
            return FALSE;
    }
    return channel->next < channel->verdict.limit;
}

void
weft_channel_table_rewind(WeftChannelTable *table)
{
    GHashTableIter channels;
    gpointer data;

    for (g_hash_table_iter_init(&channels, table);
         g_hash_table_iter_next(&channels, &data, NULL);) {
        WeftSharedChannel *channel = data;

        channel->next = channel->next_gap = 0;
    }
}

/* @pair is room for the list, should it have two sides. */
static WeftRankList
list_partners(WeftReplayPart *part, const WeftChannelKey *key, WeftRank pair[2])
{
    WeftCommunicatorId communicator = key->object;

    if (key->kind <= WEFT_CHANNEL_EPOCHS) {
        pair[0] = key->source;
        pair[1] = key->destination;
        return (WeftRankList){pair, 2};
    }
    if (key->kind >= WEFT_CHANNEL_FILE_LIFE)
        communicator = weft_part_get_file_communicator(part, key->object);
    else if (key->kind >= WEFT_CHANNEL_WINDOW_LIFE)
        communicator = weft_part_get_window_communicator(part, key->object);
    return weft_part_get_membership(part, communicator)->members;
}

static void
post(WeftMail *mail, WeftRank rank, Note note, const GArray *gaps)
{
    note.n_gaps = gaps ? gaps->len : 0;
    weft_mail_add(mail, rank, &note, sizeof note);
    if (gaps)
        weft_mail_add(mail, rank, gaps->data, gaps->len * sizeof(WeftRowRange));
}

/* Steps through the notes of a letter, which may be NULL. Start with *position at 0. */
static const Note *
read_note(const GArray *letter, gsize *position)
{
    if (!letter || *position >= letter->len)
        return NULL;

    const Note *note = (gconstpointer)&g_array_index(letter, guint64, *position);
    *position += (sizeof *note + note->n_gaps * sizeof(WeftRowRange)) / sizeof(guint64);
    return note;
}

static WeftMail *
send_tallies(WeftChannelTable *table, WeftReplayPart *part)
{
    WeftMail *mail = weft_mail_new();
    GHashTableIter channels;
    gpointer data;

    for (g_hash_table_iter_init(&channels, table);
         g_hash_table_iter_next(&channels, &data, NULL);) {
        const WeftSharedChannel *channel = data;
        WeftRank pair[2];
        const WeftRankList partners = list_partners(part, &channel->key, pair);

        /* Leadership is spread, so that rank 0 does not hear of everything. */
        post(mail, partners.ranks[channel->key.object % partners.length],
             (Note){channel->key, channel->own}, channel->gaps);
    }
    return weft_world_take_mail(mail);
}

static Summary *
get_summary(GHashTable *summaries, const Note *note)
{
    WeftChannelKey key = note->key;

    key.is_destination = FALSE;

    Summary *summary = g_hash_table_lookup(summaries, &key);
    if (!summary) {
        summary = g_new(Summary, 1);
        *summary = (Summary){key, .least_of_whole = G_MAXUINT64, .digest = note->tally.digest,
                             .verdict = {G_MAXUINT64, G_MAXUINT64}};
        g_hash_table_add(summaries, summary);
    }
    return summary;
}

static void
hear(Summary *summary, const Note *note, gboolean ends_early)
{
    WeftChannelVerdict *verdict = &summary->verdict;
    guint64 *least = ends_early ? &verdict->end : &summary->least_of_whole;

    summary->n_notes++;
    summary->n_from_ended += ends_early != FALSE;
    summary->most = MAX(summary->most, note->tally.count);
    *least = MIN(*least, note->tally.count);
    verdict->largest = MAX(verdict->largest, note->tally.largest);
    verdict->is_doubtful |= note->tally.digest != summary->digest;
    append_gaps(&summary->gaps, (gconstpointer)(note + 1), note->n_gaps);
}

static int
compare_gaps(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftRowRange *)a)->first, ((const WeftRowRange *)b)->first);
}

/* All members of a communicator mostly have the same. */
static void
join_gaps(GArray *gaps)
{
    WeftRowRange *all = (gpointer)gaps->data;
    guint last = 0;

    g_array_sort(gaps, compare_gaps);
    for (guint i = 1; i < gaps->len; i++) {
        if (all[i].first <= all[last].end)
            all[last].end = MAX(all[last].end, all[i].end);
        else
            all[++last] = all[i];
    }
    g_array_set_size(gaps, last + 1);
}

static void
conclude(Summary *summary, WeftReplayPart *part, const guint8 *end_early)
{
    const WeftChannelKind kind = summary->key.kind;
    WeftChannelVerdict *verdict = &summary->verdict;
    WeftRank pair[2];
    const WeftRankList partners = list_partners(part, &summary->key, pair);
    guint32 n_ended = 0;

    /* A rank that has said nothing has no operation on it. */
    for (guint32 i = 0; i < partners.length; i++)
        n_ended += end_early[partners.ranks[i]] != 0;
    if (summary->n_from_ended < n_ended)
        verdict->end = 0;
    if (summary->n_notes - summary->n_from_ended < partners.length - n_ended)
        summary->least_of_whole = 0;
    verdict->limit = MIN(verdict->end, summary->least_of_whole);
    verdict->is_doubtful |= verdict->limit < summary->most || summary->gaps;

    /* Nothing holds the place of these in a pause or after a failure. Once one is missing, nobody
     * can tell which of the rest belong together. */
    if (summary->least_of_whole < summary->most &&
        (kind == WEFT_CHANNEL_EPOCHS || kind == WEFT_CHANNEL_CHILDREN ||
         kind == WEFT_CHANNEL_FENCES || kind == WEFT_CHANNEL_FILE_CALLS))
        *verdict = (WeftChannelVerdict){0, G_MAXUINT64};
    if (summary->gaps)
        join_gaps(summary->gaps);
}

static WeftMail *
send_verdicts(const WeftMail *tallies, WeftReplayPart *part, const guint8 *end_early)
{
    g_autoptr(GHashTable) summaries =
        g_hash_table_new_full(hash_key, are_keys_equal, NULL, free_summary);
    WeftMail *mail = weft_mail_new();
    GHashTableIter all;
    gpointer summary;
    const Note *note;

    for (WeftRank rank = 0; rank < tallies->len; rank++) {
        for (gsize position = 0; (note = read_note(tallies->pdata[rank], &position));)
            hear(get_summary(summaries, note), note, end_early[rank]);
    }
    for (g_hash_table_iter_init(&all, summaries); g_hash_table_iter_next(&all, &summary, NULL);)
        conclude(summary, part, end_early);
    for (WeftRank rank = 0; rank < tallies->len; rank++) {
        for (gsize position = 0; (note = read_note(tallies->pdata[rank], &position));) {
            const Summary *concluded = get_summary(summaries, note);

            post(mail, rank, (Note){note->key, .verdict = concluded->verdict}, concluded->gaps);
        }
    }
    return weft_world_take_mail(mail);
}

gboolean
weft_channel_table_settle(WeftChannelTable *table, WeftReplayPart *part, const guint8 *end_early)
{
    g_autoptr(WeftMail) tallies = send_tallies(table, part);
    g_autoptr(WeftMail) verdicts = send_verdicts(tallies, part, end_early);
    gboolean is_whole = TRUE;
    const Note *note;

    for (WeftRank rank = 0; rank < verdicts->len; rank++) {
        for (gsize position = 0; (note = read_note(verdicts->pdata[rank], &position));) {
            WeftSharedChannel *channel = weft_channel_table_get(table, &note->key);

            channel->verdict = note->verdict;
            g_clear_pointer(&channel->gaps, g_array_unref);
            append_gaps(&channel->gaps, (gconstpointer)(note + 1), note->n_gaps);
            is_whole &= channel->own.count <= channel->verdict.limit && !channel->gaps;
        }
    }
    return is_whole;
}

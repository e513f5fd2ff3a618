#include "config.h"

#include "parallel/replay/file-needs.h"

#include "parallel/world.h"

typedef struct {
    WeftReplayView view;
    gboolean awaits_append; /* Its first access will tell how large the file was. */
    guint64 shared_read;    /* since that pointer was set */
} OpenFile;

static void
free_open_file(gpointer data)
{
    weft_replay_view_clear(&((OpenFile *)data)->view);
    g_free(data);
}

WeftFileNeeds *
weft_file_needs_new(WeftReplayPart *part)
{
    WeftFileNeeds *needs = g_new(WeftFileNeeds, 1);

    *needs = (WeftFileNeeds){part, g_new0(WeftFileReach, part->n_files),
                             g_new0(WeftFileVolume, part->n_files),
                             g_hash_table_new_full(NULL, NULL, NULL, free_open_file)};
    return needs;
}

void
weft_file_needs_free(WeftFileNeeds *needs)
{
    g_hash_table_unref(needs->open_files);
    g_free(needs->reaches);
    g_free(needs->volumes);
    g_free(needs);
}

static void
raise_to(guint64 *number, guint64 least)
{
    *number = MAX(*number, least);
}

/* No trace tells where these land; but together the ranks move the pointer by all that they read.
 */
static void
add_shared_read(OpenFile *open, WeftFileReach *reach, WeftFileVolume *volume, guint64 bytes)
{
    const WeftReplayView *view = &open->view;

    open->shared_read = weft_size_add(open->shared_read, bytes);
    raise_to(&reach->read_start_inverted, ~(guint64)0);
    raise_to(&reach->shared_start, view->displacement);
    raise_to(&volume->shared_reach,
             weft_replay_view_to_byte(view, open->shared_read - 1) + 1 - view->displacement);
}

static void
add_access(OpenFile *open, WeftFileReach *reach, WeftFileVolume *volume, const WeftAction *access)
{
    const gboolean is_shared = (access->flags & WEFT_FILE_SHARED) != 0;
    const gboolean is_read = (access->flags & WEFT_FILE_READS) != 0;
    const guint64 position = is_shared ? 0 : weft_replay_view_place(&open->view, access);
    const guint64 bytes = is_read ? access->received : access->bytes;
    guint64 *total = is_read ? &volume->read : &volume->written;

    if (open->awaits_append && access->offset != WEFT_NO_OFFSET)
        reach->appended_at = access->offset;
    open->awaits_append = FALSE;
    if (access->flags & WEFT_FILE_SHARED_ANEW)
        open->shared_read = 0;
    if (is_shared && is_read && access->offset != WEFT_NO_OFFSET)
        raise_to(&reach->shared_start, access->offset);
    if (bytes == 0)
        return;

    reach->is_read_first |= is_read && volume->written == 0;
    *total = weft_size_add(*total, bytes);

    const guint64 end =
        weft_size_add(weft_replay_view_to_byte(&open->view, weft_size_add(position, bytes - 1)), 1);
    if (is_shared && is_read) {
        add_shared_read(open, reach, volume, bytes);
    } else if (is_read) {
        raise_to(&reach->read_start_inverted, ~weft_replay_view_to_byte(&open->view, position));
        raise_to(&reach->read_end, end);
    } else if (!is_shared) {
        raise_to(&reach->write_end, end);
    }
}

static void
add_argument(OpenFile *open, WeftFileReach *reach, WeftFileVolume *volume,
             WeftReplayFunction function, const WeftAction *action)
{
    if (function == WEFT_CALL_File_seek) {
        weft_replay_view_seek(&open->view, action);
    } else if (function == WEFT_CALL_File_seek_shared && action->whence == WEFT_SEEK_FROM_START) {
        open->shared_read = 0;
    } else if (function == WEFT_CALL_File_preallocate && action->argument > 0) {
        raise_to(&reach->write_end, (guint64)action->argument);
        raise_to(&volume->written, (guint64)action->argument);
    }
    open->awaits_append &=
        function != WEFT_CALL_File_seek && function != WEFT_CALL_File_seek_shared;
}

void
weft_file_needs_add(WeftFileNeeds *needs, const WeftReplayCall *call, const WeftAction *action)
{
    const guint32 file = action->kind == WEFT_ACTION_DELETE
                             ? action->object
                             : weft_part_get_file(needs->part, action->object);
    const gpointer key = GUINT_TO_POINTER(action->object);
    WeftFileReach *reach = &needs->reaches[file];
    OpenFile *open = g_hash_table_lookup(needs->open_files, key);

    if (action->kind == WEFT_ACTION_DELETE) {
        reach->must_exist |= !reach->is_used;
        reach->is_used = TRUE;
    } else if (action->kind == WEFT_ACTION_OPEN && action->is_live) {
        open = g_new0(OpenFile, 1);
        open->awaits_append = !reach->is_used && action->flags & WEFT_FILE_APPENDS;
        reach->must_exist |= !reach->is_used && !(action->flags & WEFT_FILE_CREATES);
        reach->is_used = TRUE;
        g_hash_table_insert(needs->open_files, key, open);
    } else if (action->kind == WEFT_ACTION_CLOSE && action->is_live) {
        g_hash_table_remove(needs->open_files, key);
    } else if (open && action->kind == WEFT_ACTION_VIEW && action->is_live) {
        weft_replay_view_set(&open->view, needs->part, action);
        open->awaits_append = FALSE;
        open->shared_read = 0;
    } else if (open && action->kind == WEFT_ACTION_ACCESS) {
        open->awaits_append &= !weft_functions_has(call->function, WEFT_TAKES_OFFSET);
        add_access(open, reach, &needs->volumes[file], action);
    } else if (open && action->kind == WEFT_ACTION_ARGUMENT) {
        add_argument(open, reach, &needs->volumes[file], call->function, action);
    }
}

void
weft_file_needs_combine(WeftFileNeeds *needs)
{
    const gsize n_files = needs->part->n_files;
    const gsize n_sums = n_files * sizeof(WeftFileVolume) / sizeof(guint64);
    guint64 *sums = (gpointer)needs->volumes;

    for (gsize i = 0; i < n_sums; i++)
        sums[i] = MIN(sums[i], (guint64)G_MAXINT64 / weft_world_get_size());
    weft_world_combine(sums, n_sums, WEFT_COMBINE_SUM);
    weft_world_combine((gpointer)needs->reaches, n_files * sizeof(WeftFileReach) / sizeof(guint64),
                       WEFT_COMBINE_MAX);
}

WeftRowRange
weft_file_needs_get_content(const WeftFileNeeds *needs, guint32 file, gboolean is_unordered)
{
    const WeftFileReach *reach = &needs->reaches[file];
    const WeftFileVolume *volume = &needs->volumes[file];
    const guint64 shared_end =
        volume->shared_reach > 0 ? weft_size_add(reach->shared_start, volume->shared_reach) : 0;
    const guint64 read_end = MAX(reach->read_end, shared_end);
    const guint64 end = MAX(read_end, reach->appended_at);

    /* A file that the run fills before it reads must start empty, or its writes would cost less. */
    if (volume->read == 0 || (!is_unordered && !reach->is_read_first && !reach->must_exist &&
                              read_end <= MAX(reach->write_end, volume->written)))
        return (WeftRowRange){reach->appended_at, reach->appended_at};
    return (WeftRowRange){MIN(~reach->read_start_inverted, end), end};
}

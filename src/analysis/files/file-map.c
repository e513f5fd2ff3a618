#include "config.h"

#include "analysis/files/file-map.h"

#include "analysis/files/overlaps.h"

#define MAX_OFFSET (G_GUINT64_CONSTANT(1) << 60)

enum {
    /* Once they are spent, an access has one. */
    MAX_STRIPES = 1 << 22,
};

static const WeftFileType *
find_type(WeftFileMap *map, const WeftModel *model, const WeftFileView *view)
{
    gpointer shape = (gpointer)(guintptr)weft_model_get_name(model, view->shape);
    gpointer type = NULL;

    if (!g_hash_table_lookup_extended(map->types, shape, NULL, &type)) {
        type = weft_file_type_parse(shape);
        g_hash_table_insert(map->types, shape, type);
    }
    return type;
}

/* Other producers tell it only by the name of the call. */
static WeftPointerKind
find_pointer(const WeftModel *model, const WeftVisit *visit)
{
    const WeftCallTable *table = &model->locations[visit->location].calls;

    if (visit->access->is_shared)
        return visit->access->is_collective ? WEFT_POINTER_ORDERED : WEFT_POINTER_SHARED;
    if (table->time.length == 0 || model->n_sites > 0)
        return WEFT_POINTER_OWN;

    const WeftPath *path = weft_call_table_find_path(table, visit->span.start);
    if (!path || path->category != WEFT_CATEGORY_IO)
        return WEFT_POINTER_OWN;

    const char *name = weft_model_get_region_name(model, path->region);
    return strstr(name, "_ordered")  ? WEFT_POINTER_ORDERED
           : strstr(name, "_shared") ? WEFT_POINTER_SHARED
                                     : WEFT_POINTER_OWN;
}

static void
place(WeftFileMap *map, const WeftFileView *view, WeftVisit *visit)
{
    const WeftAccess *access = visit->access;
    const guint most = MAX_STRIPES - MIN(map->stripes->len, MAX_STRIPES - 1);

    visit->first_stripe = map->stripes->len;
    if (access->offset > MAX_OFFSET || access->bytes > MAX_OFFSET || access->bytes == 0)
        return;
    if (!visit->type || !weft_file_type_locate(visit->type, view->displacement, access->offset,
                                               access->bytes, most, map->stripes)) {
        visit->is_rough = view != NULL;
        g_array_append_vals(map->stripes, &(WeftStripe){access->offset, access->bytes, 0, 1}, 1);
    }
    visit->n_stripes = map->stripes->len - visit->first_stripe;
}

/* Score-P also records the system calls by which MPI carries an access out. */
static gboolean
is_inner(const WeftModel *model, const WeftAccess *access, const WeftAccess *outer)
{
    return outer && model->n_sites == 0 && access->file != outer->file && access->end >= 0 &&
           access->end <= outer->end && access->start < outer->end &&
           model->open_files[access->file].communicator == WEFT_NONE &&
           model->open_files[outer->file].communicator != WEFT_NONE;
}

static void
add_location(WeftFileMap *map, const WeftModel *model, WeftLocationId id,
             const guint *file_of_handle)
{
    const WeftLocation *location = &model->locations[id];
    const WeftSpan life = location->calls.span;
    g_autofree const WeftFileType **types = g_new(const WeftFileType *, location->n_views + 1);
    const WeftAccess *outer = NULL;

    for (guint32 i = 0; i < location->n_views; i++)
        types[i] = find_type(map, model, &location->views[i]);
    for (WeftRow row = 0; row < location->n_accesses; row++) {
        const WeftAccess *access = &location->accesses[row];
        const gboolean has_view = access->view != WEFT_NONE;
        WeftFile *file = &g_array_index(map->files, WeftFile, file_of_handle[access->file]);
        WeftVisit visit = {
            access,
            has_view ? types[access->view] : NULL,
            {life.start + access->start, access->end < 0 ? life.end : life.start + access->end},
            id,
            location->process,
            .rival = WEFT_NONE};

        if (is_inner(model, access, outer))
            continue;
        outer = access;
        visit.pointer = (guint8)find_pointer(model, &visit);
        place(map, has_view ? &location->views[access->view] : NULL, &visit);
        g_array_append_val(file->visits, visit);
        file->bytes += (double)access->bytes;
    }
}

static void
clear_file(gpointer file)
{
    g_array_unref(((WeftFile *)file)->visits);
}

static guint *
list_files(WeftFileMap *map, const WeftModel *model)
{
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    guint *file_of_handle = g_new(guint, model->n_open_files + 1);

    for (WeftOpenFileId id = 0; id < model->n_open_files; id++) {
        const char *name = weft_model_get_name(model, model->open_files[id].name);

        if (!g_hash_table_contains(positions, name)) {
            g_hash_table_insert(positions, (gpointer)(guintptr)name,
                                GUINT_TO_POINTER(map->files->len));
            g_array_append_vals(map->files,
                                &(WeftFile){name, g_array_new(FALSE, FALSE, sizeof(WeftVisit))}, 1);
        }
        file_of_handle[id] = GPOINTER_TO_UINT(g_hash_table_lookup(positions, name));
    }
    return file_of_handle;
}

static int
compare_visits(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftVisit *)a)->span.start, ((const WeftVisit *)b)->span.start);
}

/* Those that were only opened come last. */
static int
compare_files(gconstpointer left, gconstpointer right)
{
    const WeftFile *a = left;
    const WeftFile *b = right;

    return a->bytes != b->bytes ? WEFT_COMPARE(b->bytes, a->bytes)
                                : WEFT_COMPARE(b->visits->len > 0, a->visits->len > 0);
}

WeftFileMap
weft_file_map_build(const WeftModel *model, WeftProgress *progress)
{
    WeftFileMap map = {
        g_array_new(FALSE, FALSE, sizeof(WeftFile)), g_array_new(FALSE, FALSE, sizeof(WeftStripe)),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)weft_file_type_free)};
    g_autofree guint *file_of_handle = list_files(&map, model);

    g_array_set_clear_func(map.files, clear_file);
    for (WeftLocationId id = 0; id < model->n_locations && !weft_progress_is_cancelled(progress);
         id++)
        add_location(&map, model, id, file_of_handle);
    g_array_sort(map.files, compare_files);
    while (map.files->len > 0 && weft_file_map_get_file(&map, map.files->len - 1)->visits->len == 0)
        g_array_set_size(map.files, map.files->len - 1);
    for (guint i = 0; i < map.files->len && !weft_progress_is_cancelled(progress); i++) {
        const WeftFile *file = weft_file_map_get_file(&map, i);

        g_array_sort(file->visits, compare_visits);
        weft_overlaps_mark(&map, model, file->visits);
        map.n_visits += file->visits->len;
        map.bytes += file->bytes;
    }
    return map;
}

void
weft_file_map_clear(WeftFileMap *map)
{
    g_clear_pointer(&map->files, g_array_unref);
    g_clear_pointer(&map->stripes, g_array_unref);
    g_clear_pointer(&map->types, g_hash_table_unref);
}

WeftSubject
weft_visit_get_subject(const WeftModel *model, const WeftVisit *visit)
{
    return weft_subject_for_time(model, visit->location, visit->span.start, 0);
}

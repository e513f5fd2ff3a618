#include "config.h"

#include "trace/access-builder.h"

#include "trace/plausibility.h"

void
weft_access_builder_init(WeftAccessBuilder *builder, const WeftCatalog *catalog)
{
    *builder = (WeftAccessBuilder){catalog, g_array_new(FALSE, FALSE, sizeof(WeftAccess)),
                                   .views = g_array_new(FALSE, FALSE, sizeof(WeftFileView))};
}

static void
forget_location(WeftAccessBuilder *builder)
{
    weft_id_map_clear(&builder->pending);
    weft_id_map_clear(&builder->view_of_file);
    weft_id_map_clear(&builder->type_size_of_site);
}

void
weft_access_builder_clear(WeftAccessBuilder *builder)
{
    g_array_unref(builder->accesses);
    g_array_unref(builder->views);
    forget_location(builder);
}

void
weft_access_builder_set_view(WeftAccessBuilder *builder, guint64 shape, WeftEventValues values)
{
    const WeftCatalog *catalog = builder->catalog;
    const WeftFileView view = {
        shape, weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_OFFSET, WEFT_NO_OFFSET),
        (guint32)weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_TYPE_SIZE, 0)};

    weft_id_map_insert(&builder->view_of_file,
                       weft_global_definitions_find(
                           catalog->definitions, WEFT_DEFINED_IO_HANDLES,
                           weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_FILE,
                                                      OTF2_UNDEFINED_IO_HANDLE)),
                       builder->views->len);
    g_array_append_val(builder->views, view);
}

/* An archive leaves it out while it stays the same. */
static guint32
find_type_size(WeftAccessBuilder *builder, WeftEventValues values, WeftSiteId site)
{
    const WeftEventValue *told =
        weft_catalog_find_attribute(builder->catalog, values, WEFT_ATTRIBUTE_TYPE_SIZE);

    if (told)
        weft_id_map_insert(&builder->type_size_of_site, site, MIN(told->bits, G_MAXUINT32));

    const guint64 size = weft_id_map_lookup(&builder->type_size_of_site, site);
    return size == WEFT_ID_ABSENT ? 0 : (guint32)size;
}

static void
begin(WeftAccessBuilder *builder, const WeftEvent *event, WeftEventValues values, WeftTicks time,
      WeftSiteId site)
{
    const WeftCatalog *catalog = builder->catalog;
    const guint64 bytes = weft_plausible_bytes(event->access.bytes, builder->report);
    WeftAccess access = {
        .start = time,
        .end = -1,
        .offset =
            weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_OFFSET, WEFT_NO_OFFSET),
        .requested = bytes,
        .bytes = bytes,
        .file = weft_global_definitions_find(catalog->definitions, WEFT_DEFINED_IO_HANDLES,
                                             event->access.handle),
        .is_write = event->access.mode == OTF2_IO_OPERATION_MODE_WRITE,
        .is_collective = (event->access.flags & OTF2_IO_OPERATION_FLAG_COLLECTIVE) != 0,
        .is_shared =
            weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_SHARED_POINTER, 0) != 0,
    };
    const WeftEventValue *start =
        weft_catalog_find_attribute(catalog, values, WEFT_ATTRIBUTE_SHARED_START);

    if (access.file == WEFT_NONE ||
        (!access.is_write && event->access.mode != OTF2_IO_OPERATION_MODE_READ))
        return;
    access.view = (guint32)weft_id_map_lookup(&builder->view_of_file, access.file);
    access.type_size = find_type_size(builder, values, site);
    if (start) {
        access.has_shared_start = TRUE;
        access.offset = start->bits;
    }
    weft_id_map_insert(&builder->pending, event->access.id ^ weft_id_hash(event->access.handle),
                       builder->accesses->len);
    g_array_append_val(builder->accesses, access);
}

void
weft_access_builder_take(WeftAccessBuilder *builder, const WeftEvent *event, WeftEventValues values,
                         WeftTicks time, WeftSiteId site)
{
    if (event->kind == WEFT_EVENT_IO_OPERATION_BEGIN) {
        begin(builder, event, values, time, site);
        return;
    }

    const gboolean is_complete = event->kind == WEFT_EVENT_IO_OPERATION_COMPLETE;
    const guint64 row = weft_id_map_remove(
        &builder->pending, event->field[is_complete ? 2 : 1] ^ weft_id_hash(event->access.handle));
    if (row != WEFT_ID_ABSENT) {
        WeftAccess *access = &g_array_index(builder->accesses, WeftAccess, row);

        access->end = time;
        access->bytes = is_complete ? weft_plausible_bytes(event->field[1], builder->report) : 0;
    }
}

void
weft_access_builder_finish(WeftAccessBuilder *builder, WeftLocation *location, WeftStore *store)
{
    location->n_accesses = builder->accesses->len;
    location->accesses = weft_store_copy_array(store, WeftAccess, builder->accesses);
    location->n_views = builder->views->len;
    location->views = weft_store_copy_array(store, WeftFileView, builder->views);
    g_array_set_size(builder->accesses, 0);
    g_array_set_size(builder->views, 0);
    forget_location(builder);
}

/* An ordered access, and what its rank did at the shared pointer since its last one. */
typedef struct {
    WeftAccess *access;
    guint64 round;
    guint32 position; /* of its rank in the file's communicator */
    gboolean has_start;
    guint64 start;
    guint64 moved_before;
} Turn;

static int
compare_turns(gconstpointer left, gconstpointer right)
{
    const Turn *a = left;
    const Turn *b = right;

    if (a->access->file != b->access->file)
        return WEFT_COMPARE(a->access->file, b->access->file);
    return a->round != b->round ? WEFT_COMPARE(a->round, b->round)
                                : WEFT_COMPARE(a->position, b->position);
}

static guint32
find_position(const WeftModel *model, WeftOpenFileId file, WeftRank rank)
{
    const WeftCommunicatorId id = model->open_files[file].communicator;
    guint32 position = 0;

    while (id != WEFT_NONE && position < model->communicators[id].n_members &&
           model->members[model->communicators[id].first_member + position] != rank)
        position++;
    return position;
}

static void
list_turns(const WeftModel *model, const WeftLocation *location, GArray *turns)
{
    g_autoptr(GHashTable) next_turns = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    for (WeftAccess *access = location->accesses;
         access < location->accesses + location->n_accesses; access++) {
        if (!access->is_shared)
            continue;

        Turn *next = g_hash_table_lookup(next_turns, GUINT_TO_POINTER(access->file));
        if (!next) {
            next = g_new0(Turn, 1);
            next->position = find_position(model, access->file, location->process);
            g_hash_table_insert(next_turns, GUINT_TO_POINTER(access->file), next);
        }
        if (access->has_shared_start)
            *next = (Turn){NULL, next->round, next->position, TRUE, access->offset, 0};
        access->offset = WEFT_NO_OFFSET;
        if (access->is_collective) {
            next->access = access;
            g_array_append_val(turns, *next);
            *next = (Turn){.round = next->round + 1, .position = next->position};
        } else {
            next->moved_before += access->requested;
        }
    }
}

/* Returns where the pointer is afterwards. Every earlier access of any rank has moved it by then.
 */
static guint64
place_round(const WeftModel *model, Turn *turns, guint count, guint64 pointer)
{
    const WeftCommunicatorId id = model->open_files[turns->access->file].communicator;

    pointer = turns->has_start ? turns->start : pointer;
    if (id == WEFT_NONE || count != MAX(model->communicators[id].n_members, 1) ||
        pointer == WEFT_NO_OFFSET)
        return WEFT_NO_OFFSET;
    for (guint i = 0; i < count; i++) {
        /* The ranks' views differ. */
        if (turns[i].has_start != turns->has_start || turns[i].start != turns->start)
            return WEFT_NO_OFFSET;
        pointer += turns[i].moved_before;
    }
    for (guint i = 0; i < count; i++) {
        turns[i].access->offset = pointer;
        pointer += turns[i].access->requested;
    }
    return pointer;
}

void
weft_accesses_place_ordered(WeftModel *model)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Turn));
    guint64 pointer = WEFT_NO_OFFSET;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].n_accesses > 0)
            list_turns(model, &model->locations[id], list);
    }
    g_array_sort(list, compare_turns);

    for (guint first = 0, end = 1; first < list->len; first = end++) {
        Turn *turns = &g_array_index(list, Turn, 0);

        while (end < list->len && turns[end].access->file == turns[first].access->file &&
               turns[end].round == turns[first].round)
            end++;
        pointer = place_round(model, &turns[first], end - first,
                              turns[first].round ? pointer : WEFT_NO_OFFSET);
    }
}

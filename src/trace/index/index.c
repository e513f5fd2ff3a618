#include "config.h"

#include "trace/index/index.h"

#include "trace/assembly.h"
#include "trace/files.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#define MODEL_NAME "model"

/* An address stands where the pointer will. */
G_STATIC_ASSERT(sizeof(WeftAddress) >= sizeof(gpointer));

typedef struct {
    guint64 layout;
    WeftStamps stamps;
} Head;

/* What an empty array points to. A column reads a word there. */
static const guint64 nothing;

void
weft_index_free(WeftIndex *index)
{
    g_clear_pointer(&index->vault, weft_vault_free);
    g_clear_pointer(&index->file, g_mapped_file_unref);
    g_free(index->folder);
    g_free(index);
}

/* Another release may work things out differently, and another machine lay them out so. */
static guint64
get_layout(void)
{
    static const gsize sizes[] = {
        sizeof(WeftModel),   sizeof(WeftLocation), sizeof(WeftReport), sizeof(WeftCommunicator),
        sizeof(WeftProcess), sizeof(WeftRegion),   sizeof(WeftSeries), WEFT_N_CATEGORIES};
    guint64 layout = g_str_hash(PACKAGE_VERSION);

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++)
        layout = weft_id_hash(layout) + sizes[i];
    return layout;
}

const char *
weft_index_get_language(void)
{
    return weft_catalog_explain_reconstruction();
}

static void
to_addresses(WeftVault *vault, const WeftArray *arrays, guint count)
{
    for (const WeftArray *array = arrays; array < arrays + count; array++) {
        const guintptr address =
            array->size ? (guintptr)weft_vault_find_address(vault, weft_array_get_bytes(array)) : 0;

        memcpy(array->owner, &address, sizeof address);
    }
}

static void
from_addresses(WeftTape *tape, WeftVault *vault, const WeftArray *arrays, guint count)
{
    for (const WeftArray *array = arrays; array < arrays + count && !tape->has_failed; array++) {
        gconstpointer bytes = &nothing;

        if (array->size > 0)
            bytes =
                weft_vault_find_bytes(vault, (guintptr)weft_array_get_bytes(array), array->size);
        weft_array_point_to(array, bytes);
        tape->has_failed = !bytes;
    }
}

static void
write_location(WeftTape *tape, WeftVault *vault, const WeftLocation *location)
{
    WeftArray arrays[WEFT_MOST_ARRAYS];
    WeftLocation copy = *location;

    to_addresses(vault, arrays, weft_location_list_arrays(&copy, arrays));
    copy.series = NULL;
    weft_tape_pass(tape, &copy);
    for (guint32 i = 0; i < location->n_series; i++) {
        WeftSeries series = location->series[i];

        to_addresses(vault, arrays, weft_series_list_arrays(&series, arrays));
        weft_tape_pass(tape, &series);
    }
}

static void
read_location(WeftTape *tape, WeftVault *vault, WeftLocation *location, WeftStore *store)
{
    WeftArray arrays[WEFT_MOST_ARRAYS];
    const WeftSeries *stored = NULL;

    weft_tape_pass(tape, location);
    from_addresses(tape, vault, arrays, weft_location_list_arrays(location, arrays));
    weft_tape_pass_rows(tape, &stored, location->n_series);
    if (location->n_series > 0 && !tape->has_failed)
        location->series = weft_store_copy(store, stored, location->n_series * sizeof *stored);
    for (guint32 i = 0; i < location->n_series && !tape->has_failed; i++)
        from_addresses(tape, vault, arrays, weft_series_list_arrays(&location->series[i], arrays));
}

void
weft_index_pass_locations(WeftTape *tape, WeftVault *vault, WeftModel *model,
                          WeftRowRange locations)
{
    for (WeftRow id = locations.first; id < locations.end && !tape->has_failed; id++) {
        if (weft_tape_is_read(tape))
            read_location(tape, vault, &model->locations[id], model->store);
        else
            write_location(tape, vault, &model->locations[id]);
    }
}

static void
pass_model(WeftTape *tape, WeftVault *vault, WeftModel *model)
{
    WeftArray arrays[WEFT_MOST_ARRAYS];
    WeftModel copy = *model;

    weft_tape_pass(tape, &copy);
    if (weft_tape_is_read(tape))
        weft_model_assign(model, &copy);
    for (guint i = 0, count = weft_model_list_arrays(model, arrays); i < count; i++) {
        if (arrays[i].size > 0)
            weft_tape_pass_rows_at(tape, arrays[i].owner, arrays[i].size, 1);
        else if (weft_tape_is_read(tape))
            weft_array_point_to(&arrays[i], &nothing);
    }
    model->n_locations =
        (WeftLocationId)weft_tape_pass_count(tape, model->n_locations, sizeof(WeftLocation));
    if (weft_tape_is_read(tape))
        model->locations = weft_store_new_rows(model->store, WeftLocation, model->n_locations);
    weft_index_pass_locations(tape, vault, model, (WeftRowRange){0, model->n_locations});
    weft_tape_pass_texts(tape, model->warnings);
}

/* What the wording of the warnings depends on. */
static char *
dup_circumstances(const WeftArchive *archive)
{
    return g_strconcat(archive->stem, "\n", weft_index_get_language(), NULL);
}

int
weft_index_write(const char *folder, WeftIndexId id, WeftVault *vault, const WeftArchive *archive,
                 WeftStamps stamps, WeftModel *model, const WeftReport *reports)
{
    g_autofree char *path = g_build_filename(folder, MODEL_NAME, NULL);
    g_autofree char *circumstances = dup_circumstances(archive);
    g_autoptr(WeftSealedWriter) writer = weft_sealed_writer_new(path, id);
    WeftTape tape = {writer};

    weft_tape_pass(&tape, (&(Head){get_layout(), stamps}));
    pass_model(&tape, vault, model);
    weft_tape_pass_text(&tape, circumstances);
    weft_tape_pass_rows(&tape, &reports, model->warnings->len > 0 ? model->n_locations : 0);
    return weft_sealed_writer_seal(writer);
}

static void
reword_warnings(WeftModel *model, const WeftArchive *archive, const WeftReport *reports)
{
    g_autoptr(WeftAssembly) assembly = weft_assembly_new(archive, NULL, NULL);

    if (!assembly)
        return;
    weft_catalog_finish(assembly->catalog);
    weft_catalog_warn_of_recording(assembly->catalog);
    g_ptr_array_unref(model->warnings);
    model->warnings = g_ptr_array_ref(assembly->model->warnings);
    weft_reports_warn(reports, archive, model);
}

static WeftIndexState
read_model(const WeftArchive *archive, gboolean checks_all, WeftModel *model)
{
    WeftTape tape = weft_tape_of_file(model->index->file);
    g_autofree char *circumstances = dup_circumstances(archive);
    const WeftReport *reports = NULL;
    Head head;

    weft_tape_pass(&tape, &head);
    if (head.layout != get_layout())
        return WEFT_INDEX_OF_OTHER_VERSION;
    if (checks_all)
        weft_vault_check_all(model->index->vault);
    pass_model(&tape, model->index->vault, model);

    g_autofree char *earlier = weft_tape_pass_text(&tape, NULL);
    weft_tape_pass_rows(&tape, &reports, model->warnings->len > 0 ? model->n_locations : 0);
    if (tape.has_failed)
        return WEFT_INDEX_DAMAGED;
    if (weft_stamp_sample(archive, model).hash != head.stamps.sample.hash ||
        (checks_all && weft_stamp_take(archive, model, NULL).hash != head.stamps.all.hash))
        return WEFT_INDEX_STALE;
    if (model->warnings->len > 0 && g_strcmp0(earlier, circumstances) != 0)
        reword_warnings(model, archive, reports);
    weft_model_set_title(model, archive->title);
    return WEFT_INDEX_FRESH;
}

WeftIndexState
weft_index_open(const WeftArchive *archive, const char *folder, gboolean checks_all,
                WeftModel **result)
{
    g_autofree char *path = g_build_filename(folder, MODEL_NAME, NULL);
    g_autoptr(WeftModel) model = weft_model_new();
    WeftIndex *index = model->index = g_new0(WeftIndex, 1);
    WeftIndexState state = weft_sealed_file_open(path, &index->id, checks_all, &index->file);

    if (state == WEFT_INDEX_ABSENT && g_file_test(folder, G_FILE_TEST_IS_DIR) &&
        !g_file_test(path, G_FILE_TEST_EXISTS))
        return WEFT_INDEX_DAMAGED;
    if (state != WEFT_INDEX_FRESH)
        return state;
    index->folder = g_strdup(folder);
    index->vault = weft_vault_new(folder, index->id, 0, 1);
    state = read_model(archive, checks_all, model);
    if (state == WEFT_INDEX_FRESH)
        *result = g_steal_pointer(&model);
    return state;
}

guint64
weft_index_measure(const char *folder)
{
    g_autoptr(GPtrArray) paths = weft_files_list(folder, "", "");
    guint64 bytes = 0;

    for (guint i = 0; i < paths->len; i++) {
        struct stat status;

        bytes += stat(paths->pdata[i], &status) == 0 ? (guint64)status.st_size : 0;
    }
    return bytes;
}

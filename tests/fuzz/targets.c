#include "config.h"

#include "fuzz/targets.h"

#include "analysis/diagnosis/stored.h"
#include "analysis/files/file-type.h"
#include "analysis/prediction/scenario.h"
#include "analysis/preparation.h"
#include "analysis/sensitivity/sensitivity.h"
#include "analysis/values.h"
#include "base/cpu-set.h"
#include "fuzz/exercise.h"
#include "journal/exclusion.h"
#include "layout/settings/fields.h"
#include "layout/settings/saved-view.h"
#include "pack/container.h"
#include "support/scenes.h"
#include "trace/index/builder.h"
#include "trace/model-reader.h"
#include "trace/packed/opening.h"

#include <glib/gstdio.h>
#include <zstd.h>

#define ARCHIVE "stored/archive"
#define INDEXED "indexed"
#define VALUE "value"

/* What Weft's recorder never writes. */
static const char foreign_script[] =
    "grid 1: 2p 2\n graph 0: 1 1 2\n comm 1: 0 2\n counter 0 0 flops\n counter 5 -3 watts\n"
    "class 0 1\n instance 0 0 1\n"
    "0: 1 enter main; 2 metric 0 5 7; 3 enter MPI_Send; 4 send 1 3 7 100; 5 leave MPI_Send;"
    "6 enter MPI_Gatherv; 6 share 4; 7 begin; 8 end 3 0 0 4 16; 9 leave MPI_Gatherv; 10 off; 11 on;"
    "12 create 4; 13 get 1 8 1; 14 done 1; 15 access 0 8 -1 0; 16 accessed 8; 17 isend 2 4 0 9 1;"
    "18 test 1; 19 cancel 1; 20 destroy 4; 21 metric 1 9 9; 22 leave main\n"
    "1: 1 enter MPI_Recv; 6 recv 0 3 7 100; 7 leave MPI_Recv; 8 fork; 9 team 1; 10 acquire 1 1;"
    "11 release 1 1; 12 spawn 1 1; 12 depend 8; 13 switch 1 1; 14 complete 1 1; 15 part 1; 16 "
    "join\n"
    "2: 1 push 2 3; 2 sample 3 2; 3 pop 2; 4 sample 1 1\n";

static const char *const values[] = {"1.5 ms",
                                     "1GiB/s",
                                     "2-12:00:00",
                                     "0-7,12",
                                     "1KiB..4KiB",
                                     "85x60mm",
                                     "wait rank 1 tag:2",
                                     "step=2",
                                     "+20µs",
                                     "100 Hz",
                                     "0,1.1",
                                     "MPI_Test*",
                                     "vector(4 2 8;;4)"};

static WeftModel *
load(const char *trace)
{
    g_autoptr(GError) error = NULL;
    WeftModel *model = weft_model_read(trace, NULL, &error);

    if (!model)
        g_assert_true(error && *error->message);
    return model;
}

static void
exercise(const char *trace, guint choice)
{
    g_autoptr(WeftModel) model = load(trace);

    if (model)
        weft_fuzz_exercise(model, trace, choice);
}

static void
read_archive(const char *path, guint choice)
{
    g_autofree char *trace = g_strndup(path, (gsize)(strstr(path, "/traces") - path));

    exercise(trace, choice);
}

static void
read_journals(const char *path, guint choice)
{
    g_autofree char *trace = g_strndup(path, (gsize)(g_strrstr(path, "/journals/") - path));

    exercise(trace, choice);
}

/* The body, with its length before it, and the times after it. */
static GBytes *
unwrap_pack(const char *path)
{
    g_autoptr(GBytes) run = weft_fuzz_read_file(path);
    WeftByteReader file = weft_byte_reader_of(g_bytes_get_data(run, NULL), g_bytes_get_size(run));
    WeftBytes body = {0};
    WeftBytes piece = {0};

    g_assert_cmpint(weft_container_read_body(&file, &body), ==, WEFT_PACK_OPENED);
    weft_bytes_put_part(&piece, body.data, body.length);
    weft_bytes_put(&piece, file.at, weft_byte_reader_get_left(&file));
    weft_bytes_clear(&body);
    return g_bytes_new_with_free_func(piece.data, piece.length, free, piece.data);
}

/* What has no such body is taken as the file. */
static void
wrap_pack(const char *path, GBytes *content)
{
    WeftByteReader piece =
        weft_byte_reader_of(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    const WeftByteReader body = weft_read_part(&piece);

    if (piece.is_damaged) {
        weft_fuzz_write_file(path, content);
        return;
    }

    const size_t length = weft_byte_reader_get_left(&body);
    const size_t room = ZSTD_compressBound(length);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    WeftBytes file = {0};
    weft_bytes_put(&file, WEFT_PACK_MAGIC "\1", sizeof WEFT_PACK_MAGIC);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);

    guint8 *frame = weft_bytes_reserve(&file, room);
    file.length += ZSTD_compress2(context, frame, room, body.at, length);
    ZSTD_freeCCtx(context);
    weft_bytes_put(&file, piece.at, weft_byte_reader_get_left(&piece));

    g_autoptr(GBytes) whole = g_bytes_new_with_free_func(file.data, file.length, free, file.data);
    weft_fuzz_write_file(path, whole);
}

/* The first byte says whether the file gets a checksum that fits. */
static GBytes *
unwrap_index(const char *path)
{
    g_autoptr(GBytes) file = weft_fuzz_read_file(path);

    return g_bytes_new_from_bytes(file, WEFT_SEALED_HEADER_BYTES - 1,
                                  g_bytes_get_size(file) - WEFT_SEALED_HEADER_BYTES + 1);
}

static gboolean is_index_forged;

static void
wrap_index(const char *path, GBytes *content)
{
    gsize length;
    const guint8 *bytes = g_bytes_get_data(content, &length);
    g_autoptr(GMappedFile) original = NULL;
    WeftIndexId id = 0;

    g_assert_cmpint(weft_sealed_file_open(WEFT_FUZZ_ORIGINAL, &id, TRUE, &original), ==,
                    WEFT_INDEX_FRESH);
    is_index_forged = length > 0 && bytes[0] % 2;
    if (is_index_forged) {
        g_autoptr(WeftSealedWriter) writer = weft_sealed_writer_new(path, id);

        weft_sealed_writer_add(writer, bytes + 1, length - 1);
        g_assert_cmpint(weft_sealed_writer_seal(writer), ==, 0);
        return;
    }

    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (guint8 *)g_mapped_file_get_contents(original),
                        WEFT_SEALED_HEADER_BYTES - 1);
    g_byte_array_append(file, bytes, (guint)length);

    g_autoptr(GBytes) whole = g_byte_array_free_to_bytes(file);
    weft_fuzz_write_file(path, whole);
}

static void
parse_diagnosis(const WeftModel *model)
{
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_ref(g_new0(WeftDiagnosis, 1));

    diagnosis->model = model;
    diagnosis->parts = WEFT_DIAGNOSE_ALL;
    weft_diagnosis_recall(diagnosis, &(WeftProgress){0});
}

/* The arrays of an index are believed once its checksums fit, so a forged one is only parsed. The
 * known findings must be refused, and the diagnosis then made anew. */
static void
read_index(const char *path, guint choice)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(INDEXED, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(WeftModel) model = NULL;

    if (weft_index_open(archive, folder, TRUE, &model) != WEFT_INDEX_FRESH)
        return;
    if (!is_index_forged) {
        g_assert_cmpuint(model->totals.messages, ==, 8);
        weft_fuzz_exercise(model, INDEXED, choice);
    } else if (choice == WEFT_FUZZ_EVERYTHING) {
        weft_diagnosis_unref(weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL));
    } else if (g_regex_match_simple("/(report|waits|logical-time)$", path, 0, 0)) {
        parse_diagnosis(model);
    }
}

static const WeftDiagnosis *
get_diagnosis(void)
{
    static WeftDiagnosis *diagnosis;

    if (!diagnosis)
        diagnosis = weft_diagnosis_new(weft_test_load(ARCHIVE), WEFT_DIAGNOSE_ALL, NULL);
    return diagnosis;
}

static void
show(WeftRequest *request, guint choice)
{
    guint n_views = 0;

    request->diagnosis = get_diagnosis();
    while (weft_views[n_views])
        n_views++;
    for (guint i = 0; i < n_views; i++) {
        if (choice == WEFT_FUZZ_EVERYTHING || choice % n_views == i)
            weft_fuzz_show(weft_views[i], request);
    }
}

static void
read_value(const char *text)
{
    const WeftModel *model = get_diagnosis()->model;
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autoptr(WeftFileType) type = weft_file_type_parse(text);
    g_autoptr(GArray) stripes = g_array_new(FALSE, FALSE, sizeof(WeftStripe));
    WeftFigure figure = {&weft_timeline_view};
    double number;

    weft_values_parse_delay("", text, &number, NULL);
    weft_values_parse_rate("", text, &number, NULL);
    weft_values_parse_frequency("", text, 1, 1000, &number, NULL);
    weft_values_parse_bytes("", text, &(guint64){0}, NULL);
    weft_values_parse_count("", text, 1, 1000, &(guint32){0}, NULL);
    weft_scenario_parse_latency(&(WeftScenario){0}, "", text, NULL);
    weft_exclusion_has_mpi(text, "MPI_Send_c");
    weft_cpu_set_read(text);
    weft_speed_up_parse(&(WeftSpeedUp){0}, "", text, NULL);
    if (type)
        weft_file_type_locate(type, 4, 100, 1000, 100, stripes);
    for (guint i = 0; weft_figure_get_key(i); i++) {
        if (weft_figure_set(&figure, weft_figure_get_key(i), "", text, NULL))
            g_free(weft_figure_dup_text(&figure, weft_figure_get_key(i)));
    }
    for (guint i = 0; weft_fields_get_key(i); i++) {
        if (weft_fields_set(&request.settings, model, weft_fields_get_key(i), "", text, NULL))
            g_free(weft_fields_dup_text(&request.settings, model, weft_fields_get_key(i)));
    }
}

static void
read_saved_view(const char *path, guint choice)
{
    g_autoptr(WeftSavedView) saved = weft_saved_view_read(path, NULL);
    g_auto(WeftRequest) request = weft_test_make_request(get_diagnosis()->model);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    WeftFigure figure = {&weft_timeline_view};

    if (!saved)
        return;
    g_free(weft_saved_view_dup_trace(saved));
    weft_saved_view_apply(saved, request.model, &request.settings, &figure, warnings);
    show(&request, choice);
}

static void
read_options(const char *path, guint choice)
{
    g_autofree char *text = NULL;

    if (g_str_has_suffix(path, WEFT_SAVED_VIEW_ENDING)) {
        read_saved_view(path, choice);
    } else if (g_str_equal(path, WEFT_EXPERIMENT_FILE)) {
        g_autoptr(WeftExperiment) experiment = weft_experiment_read(".", NULL);

        if (experiment)
            weft_sensitivity_free(weft_sensitivity_new(experiment));
    } else if (g_file_get_contents(path, &text, NULL, NULL) && g_utf8_validate(text, -1, NULL)) {
        read_value(text);
    }
}

void
weft_fuzz_lay_out_samples(void)
{
    g_autofree char *foreign = weft_script_write(4, foreign_script);

    g_assert_cmpint(g_rename(foreign, "foreign"), ==, 0);
    weft_test_do(
        "cp -R '%s'/tests/data/* . && chmod -R u+w . && tar -xzf stored/journals.tar.gz && "
        "cp -R " ARCHIVE " " INDEXED " && mv version-1.experiment " WEFT_EXPERIMENT_FILE
        " && weft index --report " INDEXED " && weft pack " ARCHIVE " -o summary.weftpack && "
        "weft pack foreign -o foreign.weftpack",
        WEFT_SOURCE_FOLDER);
    /* Reading the symbols of the system's libraries would take most of the time. */
    weft_test_do("LC_ALL=C sed -i 's|/usr/lib/|/not/lib/|g' journals-*/journals/*.journal");
    for (guint i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *path = g_strdup_printf(VALUE "%u", i);

        g_assert_true(g_file_set_contents(path, values[i], -1, NULL));
    }
    /* A small file may rightly unfold into more than a fuzzer has time for. */
    g_setenv(WEFT_VARIABLE_MAX_EVENTS, "20000", TRUE);
}

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

const WeftFuzzTarget weft_fuzz_targets[] = {
    {"events",
     FILES(ARCHIVE "/traces/*", ARCHIVE "/traces.def", "foreign/traces/*", "foreign/traces.def"),
     .read = read_archive},
    {"journals", FILES("journals-*/journals/*.journal"), .read = read_journals},
    {"packed", FILES("*.weftpack"), unwrap_pack, wrap_pack, exercise},
    {"index", FILES(INDEXED "/*.weftindex/*"), unwrap_index, wrap_index, read_index},
    {"options", FILES(VALUE "*", "*" WEFT_SAVED_VIEW_ENDING, WEFT_EXPERIMENT_FILE),
     .read = read_options},
    {0},
};

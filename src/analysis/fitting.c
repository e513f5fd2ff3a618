#include "config.h"

#include "analysis/fitting.h"

#include "analysis/main-phase.h"
#include "analysis/profile.h"
#include "journal/exclusion.h"
#include "trace/text.h"

#include <math.h>

/* No two runs are the same, and definitions take room too. */
#define MARGIN 0.85
#define MESSAGE_CALLS                                                                              \
    "MPI_*send*,MPI_*recv*,MPI_*probe,MPI_Start*,MPI_Wait*,MPI_Test*,MPI_Request_*"

/* What is left out together. */
typedef struct {
    GString *names; /* NULL for OpenMP. */
    guint64 bytes;
} Part;

enum {
    OPENMP,
    MESSAGES, /* With only one side of them left out, the other would say little. */
    N_FIXED_PARTS,
};

static void
clear_part(gpointer data)
{
    Part *part = data;

    if (part->names)
        g_string_free(part->names, TRUE);
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Part *)b)->bytes, ((const Part *)a)->bytes);
}

static GArray *
list_parts(const WeftModel *model)
{
    g_autoptr(GArray) rows = weft_profile_list_regions(model);
    GArray *parts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Part)), N_FIXED_PARTS);

    g_array_set_clear_func(parts, clear_part);
    g_array_index(parts, Part, MESSAGES).names = g_string_new("," MESSAGE_CALLS);
    for (guint i = 0; i < rows->len; i++) {
        const WeftProfileRow *row = &g_array_index(rows, WeftProfileRow, i);
        const char *name = weft_model_get_region_name(model, row->region);
        const gboolean is_mpi = g_str_has_prefix(name, "MPI_");

        if (g_str_has_prefix(name, "!$omp") || g_str_has_prefix(name, "omp_")) {
            g_array_index(parts, Part, OPENMP).bytes += row->trace_bytes;
        } else if (is_mpi && weft_exclusion_has_mpi(MESSAGE_CALLS, name)) {
            g_array_index(parts, Part, MESSAGES).bytes += row->trace_bytes;
        } else if (is_mpi ? weft_exclusion_has_mpi(name, name) : weft_exclusion_has(name, name)) {
            g_array_append_vals(
                parts, &(Part){g_string_prepend_c(g_string_new(name), ','), row->trace_bytes}, 1);
        }
    }
    g_array_sort(parts, compare_parts);
    return parts;
}

/* Not if that would leave next to nothing. */
static void
add_leaving_out(GArray *fits, const WeftModel *model, double limit)
{
    g_autoptr(GArray) parts = list_parts(model);
    g_autoptr(GString) names = g_string_new(NULL);
    guint64 left = model->totals.trace_bytes;
    gboolean skips_openmp = FALSE;
    guint next = 0;

    for (; next < parts->len && (double)left > limit; next++) {
        const Part *part = &g_array_index(parts, Part, next);

        skips_openmp |= !part->names && part->bytes > 0;
        g_string_append(names, part->names ? part->names->str : "");
        left -= MIN(part->bytes, left);
    }
    if ((double)left > limit || next == parts->len || g_array_index(parts, Part, next).bytes == 0)
        return;

    g_autofree char *list = names->len > 0 ? weft_text_dup_for_shell(names->str + 1) : NULL;
    char *options =
        g_strconcat(skips_openmp ? "--no-openmp " : "", list ? "--exclude " : NULL, list, NULL);
    g_array_append_vals(fits, &(WeftFit){WEFT_FIT_LEAVING_OUT, g_strchomp(options), left}, 1);
}

static void
add_window(GArray *fits, const WeftModel *model, double limit)
{
    const WeftSpan phase = weft_main_phase_find(model);
    const double rate = (double)model->totals.trace_bytes /
                        weft_model_to_seconds(model, MAX(phase.end - phase.start, 1));
    const double exact_ms = limit / rate * 1000;
    const double digit = pow(10, MAX(floor(log10(exact_ms)) - 1, 0));
    const guint64 ms = exact_ms >= 1 ? (guint64)(floor(exact_ms / digit) * digit) : 0;

    if (ms > 0)
        g_array_append_vals(
            fits,
            &(WeftFit){WEFT_FIT_WINDOW,
                       g_strdup_printf("--duration %" G_GUINT64_FORMAT "%s",
                                       ms % 1000 ? ms : ms / 1000, ms % 1000 ? "ms" : "s"),
                       (guint64)(rate * (double)ms / 1000)},
            1);
}

static void
clear_fit(gpointer fit)
{
    g_free(((WeftFit *)fit)->options);
}

GArray *
weft_fitting_list(const WeftModel *model, guint64 size)
{
    GArray *fits = g_array_new(FALSE, FALSE, sizeof(WeftFit));
    g_autofree char *text = weft_fitting_dup_size(size);

    g_array_set_clear_func(fits, clear_fit);
    if (model->totals.trace_bytes <= size)
        return fits;
    add_leaving_out(fits, model, MARGIN * (double)size);
    add_window(fits, model, MARGIN * (double)size);
    g_array_append_vals(
        fits, &(WeftFit){WEFT_FIT_NEWEST, g_strconcat("--keep-last ", text, NULL), size}, 1);
    return fits;
}

char *
weft_fitting_dup_size(guint64 size)
{
    static const char *const units[][5] = {{"B", "kB", "MB", "GB", "TB"},
                                           {"B", "KiB", "MiB", "GiB", "TiB"}};
    const gboolean is_binary = size % 1000 != 0;
    const guint step = is_binary ? 1024 : 1000;
    guint power = 0;

    for (; size > 0 && size % step == 0 && power + 1 < G_N_ELEMENTS(*units); power++)
        size /= step;
    return g_strdup_printf("%" G_GUINT64_FORMAT "%s", size, units[is_binary][power]);
}

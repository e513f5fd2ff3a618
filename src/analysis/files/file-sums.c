#include "config.h"

#include "analysis/files/file-sums.h"

gboolean
weft_scope_has_visit(const WeftScope *scope, const WeftVisit *visit)
{
    return weft_span_overlaps(scope->span, visit->span) && scope->has_location[visit->location] &&
           weft_filter_has_communicator(scope->filter,
                                        scope->model->open_files[visit->access->file].communicator);
}

static void
add_visit(WeftFileSum *sum, const WeftFileMap *map, const WeftVisit *visit)
{
    const WeftAccess *access = visit->access;

    sum->counts[access->is_write][access->is_collective]++;
    sum->bytes[access->is_write][access->is_collective] += (double)access->bytes;
    sum->ticks[access->is_write][access->is_collective] +=
        (double)(visit->span.end - visit->span.start);
    sum->n_overlapping[access->is_collective] += visit->rival != WEFT_NONE;
    sum->n_unplaced += visit->n_stripes == 0 && access->bytes > 0;
    if (visit->n_stripes == 0)
        return;

    const WeftRowRange reach = weft_file_map_get_reach(map, visit);
    sum->reach = sum->n_placed++ == 0 ? reach
                                      : (WeftRowRange){MIN(sum->reach.first, reach.first),
                                                       MAX(sum->reach.end, reach.end)};
}

WeftFileSums
weft_file_sums_compute(const WeftScope *scope, const WeftFileMap *map)
{
    WeftFileSums sums = {g_array_new(FALSE, FALSE, sizeof(WeftFileSum))};

    for (guint i = 0; i < map->files->len && !weft_scope_is_cancelled(scope); i++) {
        WeftFileSum sum = {weft_file_map_get_file(map, i)};
        gboolean has_any = FALSE;

        for (guint j = 0; j < sum.file->visits->len &&
                          weft_file_get_visit(sum.file, j)->span.start <= scope->span.end;
             j++) {
            const WeftVisit *visit = weft_file_get_visit(sum.file, j);

            if (!weft_scope_has_visit(scope, visit))
                continue;
            has_any = TRUE;
            add_visit(&sum, map, visit);
            add_visit(&sums.all, map, visit);
            sums.sizes[visit->access->bytes > 0 ? g_bit_storage(visit->access->bytes) : 0]
                      [visit->access->is_collective]++;
            sums.n_rough += visit->is_rough;
        }
        if (has_any)
            g_array_append_val(sums.files, sum);
    }
    return sums;
}

void
weft_file_sums_clear(WeftFileSums *sums)
{
    g_clear_pointer(&sums->files, g_array_unref);
}

static void
spread(const WeftScope *scope, const WeftVisit *visit, guint n_bins, double *bytes)
{
    const double scale = n_bins / (double)MAX(scope->span.end - scope->span.start, 1);
    const double from = (double)(visit->span.start - scope->span.start) * scale;
    const double to = (double)(visit->span.end - scope->span.start) * scale;

    for (guint bin = (guint)CLAMP(from, 0, n_bins - 1); bin < n_bins && bin <= to; bin++)
        bytes[2 * bin + visit->access->is_write] +=
            (double)visit->access->bytes *
            (to > from ? MAX(MIN(to, bin + 1) - MAX(from, bin), 0) / (to - from) : 1);
}

void
weft_file_sums_spread(const WeftScope *scope, const WeftFileMap *map, guint n_bins, double *bytes)
{
    for (guint i = 0; i < map->files->len && !weft_scope_is_cancelled(scope); i++) {
        const WeftFile *file = weft_file_map_get_file(map, i);

        for (guint j = 0;
             j < file->visits->len && weft_file_get_visit(file, j)->span.start <= scope->span.end;
             j++) {
            if (weft_scope_has_visit(scope, weft_file_get_visit(file, j)))
                spread(scope, weft_file_get_visit(file, j), n_bins, bytes);
        }
    }
}

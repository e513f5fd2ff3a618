#include "config.h"

#include "analysis/patterns/streams.h"

#include "analysis/patterns/arrays.h"

/* What one rank does alone beside the others is a header, if it is no more of the file's bytes. */
#define MAX_HEADER_SHARE 0.25
/* One that opens a file alone acts for all if so much of it comes from them, or goes to them. */
#define LEAST_FUNNELLED 0.3

typedef struct {
    const WeftModel *model;
    const WeftFileMap *map;
    const WeftTurns *turns;
    const WeftWaits *waits;
    WeftRank n_accessors; /* The ranks that read or write any file at all. */
} Finder;

/* The one on which several ranks opened it, or WEFT_NONE. */
static WeftCommunicatorId
get_communicator(const WeftModel *model, const WeftVisit *visit)
{
    const WeftCommunicatorId id = model->open_files[visit->access->file].communicator;

    return id != WEFT_NONE && model->communicators[id].n_members > 1 ? id : WEFT_NONE;
}

/* Accesses with the same one may form a pattern. */
static guint64
get_key(const WeftModel *model, const WeftVisit *visit)
{
    return weft_id_pair((guint32)visit->access->is_write << 2 | visit->pointer,
                        get_communicator(model, visit) == WEFT_NONE ? WEFT_NONE
                                                                    : visit->access->file);
}

static int
compare_visits(gconstpointer left, gconstpointer right, gpointer finder)
{
    const WeftVisit *a = *(const WeftVisit *const *)left;
    const WeftVisit *b = *(const WeftVisit *const *)right;
    const guint64 keys[] = {get_key(((Finder *)finder)->model, a),
                            get_key(((Finder *)finder)->model, b)};

    return keys[0] != keys[1] ? WEFT_COMPARE(keys[0], keys[1]) : WEFT_COMPARE(a->rank, b->rank);
}

/* The visits of a rank come together, and the ranks rise. */
static void
add_visit(WeftPattern *pattern, const WeftVisit *visit)
{
    WeftPart *part =
        pattern->parts->len > 0 ? weft_pattern_get_part(pattern, pattern->parts->len - 1) : NULL;

    if (!part || part->rank != visit->rank)
        part = weft_pattern_add_part(pattern, visit->rank);
    g_array_append_val(part->visits, visit);
    part->load += visit->span.end - visit->span.start;
    pattern->span = (WeftSpan){MIN(pattern->span.start, visit->span.start),
                               MAX(pattern->span.end, visit->span.end)};
    pattern->count++;
    pattern->bytes += (double)visit->access->bytes;
    pattern->use.n_collective += visit->access->is_collective;
}

/* What a rank gets from others before it has written all, or gives them once it has begun to read.
 */
static double
measure_funnelled(const WeftModel *model, const WeftPattern *pattern)
{
    const WeftLocationId id = weft_part_get_visit(weft_pattern_get_part(pattern, 0), 0)->location;
    const WeftLocation *location = &model->locations[id];
    const gboolean is_write = pattern->use.is_write;
    const WeftSpan span = is_write ? (WeftSpan){0, pattern->span.end}
                                   : (WeftSpan){pattern->span.start, model->duration};
    const WeftSide side = is_write ? WEFT_RECEIVES : WEFT_SENDS;
    const WeftRowRange rows =
        weft_column_find_span(&location->ends[side].posted, location->calls.span.start, span);
    const WeftRowRange parts =
        weft_column_find_span(&location->parts.start, location->calls.span.start, span);
    double bytes = 0;
    WeftMessage message;

    for (WeftRow row = parts.first; row < parts.end && bytes < pattern->bytes; row++) {
        if (weft_column_get(&location->parts.root, row) == (guint64)location->process + 1)
            bytes += (double)weft_column_get(
                is_write ? &location->parts.received : &location->parts.sent, row);
    }
    for (WeftRow row = rows.first; row < rows.end && bytes < pattern->bytes; row++)
        bytes += weft_message_table_get(model, (WeftMessageEnd){id, side, row}, &message)
                     ? (double)message.bytes
                     : 0;
    return bytes;
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftPart *)a)->rank, ((const WeftPart *)b)->rank);
}

/* Those for whom it acts get parts without accesses. */
static void
add_bystanders(const WeftModel *model, WeftPattern *pattern)
{
    const WeftCommunicatorId id = pattern->communicator;
    g_auto(WeftIdMap) present = {0};

    for (guint32 i = 0; i < pattern->parts->len; i++)
        weft_id_map_insert(&present, weft_pattern_get_part(pattern, i)->rank, 0);
    for (guint32 i = 0; i < (id == WEFT_NONE ? model->n_ranks : model->communicators[id].n_members);
         i++) {
        const WeftRank rank = id == WEFT_NONE ? i : weft_model_get_members(model, id)[i];

        if (rank != WEFT_NONE && weft_id_map_insert(&present, rank, 0) == WEFT_ID_ABSENT)
            weft_pattern_add_part(pattern, rank);
    }
    g_array_sort(pattern->parts, compare_parts);
}

/* FALSE if it is no pattern, or the trace does not tell which. */
static gboolean
classify(const Finder *finder, WeftPattern *pattern)
{
    const WeftVisit *first = weft_part_get_visit(weft_pattern_get_part(pattern, 0), 0);
    WeftFileUse *use = &pattern->use;
    guint n_active = 0;
    double placed = 0;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);
        gboolean is_active = FALSE;

        for (guint j = 0; j < part->visits->len; j++) {
            is_active |= weft_part_get_visit(part, j)->access->bytes > 0;
            placed += weft_part_get_visit(part, j)->n_stripes > 0
                          ? (double)weft_part_get_visit(part, j)->access->bytes
                          : 0;
        }
        use->actor = is_active ? part->rank : use->actor;
        n_active += (guint)is_active;
    }
    if (n_active == 1 && (first->pointer != WEFT_POINTER_ORDERED || pattern->parts->len == 1)) {
        use->mode = WEFT_STREAM_SINGLE;
        return pattern->communicator != WEFT_NONE ||
               (finder->model->n_ranks > 1 && 2 * finder->n_accessors <= finder->model->n_ranks &&
                measure_funnelled(finder->model, pattern) >= LEAST_FUNNELLED * pattern->bytes);
    }
    use->actor = WEFT_NONE;
    use->mode = first->pointer == WEFT_POINTER_ORDERED  ? WEFT_STREAM_ORDERED
                : first->pointer == WEFT_POINTER_SHARED ? WEFT_STREAM_SHARED
                                                        : WEFT_STREAM_INDEPENDENT;
    if (n_active == 0 || use->mode != WEFT_STREAM_INDEPENDENT || 2 * placed < pattern->bytes)
        return n_active > 0 && use->mode != WEFT_STREAM_INDEPENDENT;

    use->rounds = weft_arrays_find(pattern, finder->map, finder->turns);
    if (use->rounds) {
        pattern->kind = WEFT_PATTERN_PARALLEL_FILE;
        use->layout = weft_pattern_get_round(pattern, 0)->array.layout;
        pattern->basis = weft_pattern_get_round(pattern, 0)->array.n_dimensions > 0
                             ? WEFT_BASIS_MPI
                             : WEFT_BASIS_TRAFFIC;
    }
    return TRUE;
}

/* In a collective access, those that come early wait for the last. */
static void
charge_last_arrivals(WeftPattern *pattern)
{
    g_autofree guint *next = g_new0(guint, pattern->parts->len);

    for (;;) {
        WeftPart *last = NULL;
        WeftTicks arrival = 0;

        for (guint32 i = 0; i < pattern->parts->len; i++) {
            WeftPart *part = weft_pattern_get_part(pattern, i);

            while (next[i] < part->visits->len &&
                   !weft_part_get_visit(part, next[i])->access->is_collective)
                next[i]++;
            if (next[i] == part->visits->len)
                return;
            last = weft_part_get_visit(part, next[i])->span.start >= arrival ? part : last;
            arrival = MAX(arrival, weft_part_get_visit(part, next[i])->span.start);
        }
        for (guint32 i = 0; last && i < pattern->parts->len; i++) {
            const WeftSpan span =
                weft_part_get_visit(weft_pattern_get_part(pattern, i), next[i]++)->span;

            last->held += span.end >= arrival ? arrival - span.start : 0;
        }
    }
}

static int
compare_ends(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftStreamRecord *)a)->visit->span.end,
                        ((const WeftStreamRecord *)b)->visit->span.end);
}

/* At a shared pointer, an access is taken to wait for the one that ends just before it. */
static void
list_records(WeftPattern *pattern)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(WeftStreamRecord));
    guint64 pointer = 0;

    pattern->use.records = records;
    pattern->use.has_offsets = TRUE;
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        for (guint j = 0; j < weft_pattern_get_part(pattern, i)->visits->len; j++) {
            const WeftVisit *visit = weft_part_get_visit(weft_pattern_get_part(pattern, i), j);

            if (visit->access->bytes == 0)
                continue;
            pattern->use.has_offsets &= visit->n_stripes > 0;
            g_array_append_vals(records, &(WeftStreamRecord){visit, visit->access->offset, i}, 1);
        }
    }
    g_array_sort(records, compare_ends);
    for (guint i = 0; i < records->len; i++) {
        WeftStreamRecord *record = &g_array_index(records, WeftStreamRecord, i);

        record->offset = pattern->use.has_offsets ? record->offset : pointer;
        pointer += record->visit->access->bytes;
        if (pattern->use.mode == WEFT_STREAM_SHARED && i > 0 && record[-1].part != record->part)
            weft_pattern_get_part(pattern, record[-1].part)->held +=
                MAX(record[-1].visit->span.end - record->visit->span.start, 0);
    }
}

/* The others wait in MPI's calls, while the one is in the file. */
static void
charge_actor(const Finder *finder, WeftPattern *pattern)
{
    WeftPart *actor = weft_pattern_get_part(pattern, 0);

    while (actor->rank != pattern->use.actor)
        actor++;
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftProcess *process =
            &finder->model->processes[weft_pattern_get_part(pattern, i)->rank];

        for (guint j = 0; j < actor->visits->len && process->n_locations > 0 &&
                          weft_pattern_get_part(pattern, i) != actor;
             j++)
            actor->held += weft_wait_list_measure(&finder->waits->lists[process->first_location],
                                                  weft_part_get_visit(actor, j)->span);
    }
}

static gboolean
are_alike(const WeftPattern *a, const WeftPattern *b)
{
    gboolean is_alike = a->kind == b->kind && a->use.file == b->use.file &&
                        a->use.is_write == b->use.is_write && a->use.mode == b->use.mode &&
                        a->use.layout == b->use.layout && a->use.actor == b->use.actor &&
                        a->communicator == b->communicator && a->parts->len == b->parts->len &&
                        a->span.end <= b->span.end;

    for (guint32 i = 0; is_alike && i < a->parts->len; i++)
        is_alike = weft_pattern_get_part(a, i)->rank == weft_pattern_get_part(b, i)->rank;
    return is_alike;
}

/* A file that is opened again for the same use carries the pattern on. */
static void
carry_on(WeftPattern *pattern, const WeftPattern *later)
{
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        WeftPart *part = weft_pattern_get_part(pattern, i);
        const WeftPart *more = weft_pattern_get_part(later, i);

        g_array_append_vals(part->visits, more->visits->data, more->visits->len);
        part->load += more->load;
        part->held += more->held;
    }
    for (guint i = 0; later->use.rounds && i < later->use.rounds->len; i++) {
        g_array_append_vals(pattern->use.rounds, weft_pattern_get_round(later, i), 1);
        g_array_ref(weft_pattern_get_round(later, i)->visits);
    }
    pattern->span.end = MAX(pattern->span.end, later->span.end);
    pattern->count += later->count;
    pattern->bytes += later->bytes;
    pattern->use.n_collective += later->use.n_collective;
}

static void
offer(const Finder *finder, WeftPattern *taken, GPtrArray *patterns)
{
    g_autoptr(WeftPattern) pattern = taken;
    WeftPattern *before = patterns->len > 0 ? patterns->pdata[patterns->len - 1] : NULL;

    if (!classify(finder, pattern))
        return;
    if (pattern->use.mode == WEFT_STREAM_SINGLE) {
        add_bystanders(finder->model, pattern);
        charge_actor(finder, pattern);
    } else {
        charge_last_arrivals(pattern);
    }
    if (before && are_alike(before, pattern))
        carry_on(before, pattern);
    else
        g_ptr_array_add(patterns, g_steal_pointer(&pattern));
}

static void
drop_headers(const WeftFile *file, guint first, GPtrArray *patterns)
{
    gboolean is_shared = FALSE;

    for (guint i = first; i < patterns->len; i++)
        is_shared |= ((const WeftPattern *)patterns->pdata[i])->use.mode != WEFT_STREAM_SINGLE;
    for (guint i = patterns->len; is_shared && i-- > first;) {
        const WeftPattern *pattern = patterns->pdata[i];

        if (pattern->use.mode == WEFT_STREAM_SINGLE &&
            (pattern->count == 1 || pattern->bytes <= MAX_HEADER_SHARE * file->bytes))
            g_ptr_array_remove_index(patterns, i);
    }
}

static void
find_in_file(Finder *finder, const WeftFile *file, GPtrArray *patterns)
{
    g_autoptr(GArray) visits =
        g_array_sized_new(FALSE, FALSE, sizeof(const WeftVisit *), file->visits->len);
    const guint n_before = patterns->len;

    for (guint i = 0; i < file->visits->len; i++)
        g_array_append_vals(visits, &(const WeftVisit *){weft_file_get_visit(file, i)}, 1);
    g_array_sort_with_data(visits, compare_visits, finder);
    for (guint i = 0; i < visits->len;) {
        const WeftVisit *first = g_array_index(visits, const WeftVisit *, i);
        WeftPattern *pattern =
            weft_pattern_new(WEFT_PATTERN_GLOBAL_FILE, get_communicator(finder->model, first));

        pattern->use.file = file;
        pattern->use.is_write = first->access->is_write;
        for (; i < visits->len &&
               get_key(finder->model, g_array_index(visits, const WeftVisit *, i)) ==
                   get_key(finder->model, first);
             i++)
            add_visit(pattern, g_array_index(visits, const WeftVisit *, i));
        offer(finder, pattern, patterns);
    }
    drop_headers(file, n_before, patterns);
    for (guint i = n_before; i < patterns->len; i++) {
        if (((WeftPattern *)patterns->pdata[i])->kind == WEFT_PATTERN_GLOBAL_FILE)
            list_records(patterns->pdata[i]);
    }
}

void
weft_streams_find(const WeftFileMap *map, const WeftTurns *turns, const WeftWaits *waits,
                  GPtrArray *patterns)
{
    const WeftModel *model = turns->model;
    Finder finder = {model, map, turns, waits};

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        finder.n_accessors += model->locations[id].n_accesses > 0;
    for (guint i = 0; i < map->files->len && model->n_ranks > 1; i++)
        find_in_file(&finder, weft_file_map_get_file(map, i), patterns);
}

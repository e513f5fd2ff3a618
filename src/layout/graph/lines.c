#include "config.h"

#include "layout/graph/lines.h"

#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* Shares of a column's time. Less sequential code or waiting has no line. */
#define LEAST_SEQUENTIAL 0.002
#define LEAST_WAITING 0.01

enum {
    /* Brief nodes are merged until a column has no more lines. */
    LEGIBLE = 26,
    MAX_ITERATIONS = 12,
    MAX_LINES = 1500,
    MAX_NAMED = 3,
    RUN_KEY = 0x52756E,
};

typedef struct {
    const WeftRequest *request;
    const WeftScales *scales;
    const WeftStrand *strand;
    GArray *lines;
    const WeftIdSet *unfolded;
    double brief_share;

    /* These change inside an iteration. */
    const WeftNodeWeights *weights;
    guint n_strands;
    double whole; /* Its ticks, over all those strands. */
    WeftRowRange visits;
    guint depth;
} Writer;

static void add_nodes(const Writer *writer, WeftRowRange nodes, gboolean merges);

/* It takes @label. The line stays valid until the next is added. */
static WeftLine *
add(const Writer *writer, WeftLineKind kind, WeftRowRange nodes, const WeftWeight *weight,
    char *label)
{
    const WeftModel *model = writer->request->model;
    const gboolean has_instance = weight && weight->longest_ticks > 0;
    const double ticks = weight ? weight->ticks / writer->n_strands : NAN;
    const WeftLine line = {
        kind,
        writer->depth,
        writer->lines->len + 1,
        label,
        NULL,
        ticks,
        weight && ticks > 0 ? MIN(weight->on_path / ticks, 1) : 0,
        weight ? weft_gauge_divide(&writer->scales->misses, weight->misses, weight->divisor) : NAN,
        has_instance ? weft_instance_get_path(model, weight->longest)->category
                     : WEFT_CATEGORY_COMPUTE,
        has_instance ? weight->longest : (WeftInstance){WEFT_NONE},
        WEFT_NONE,
        nodes,
        writer->visits,
        .cause = WEFT_NONE};

    g_array_append_val(writer->lines, line);
    return &g_array_index(writer->lines, WeftLine, writer->lines->len - 1);
}

/* "20"; "2.5" for a mean. */
static char *
dup_count(const Writer *writer, double count)
{
    return weft_units_dup_frequency(count / writer->n_strands);
}

/* It takes @label, and says so if only some iterations of the loop around have @node. The last may
 * be cut short. */
static char *
mark_optional(const Writer *writer, guint32 node, char *label)
{
    const WeftStrandNode *own = weft_strand_get_node(writer->strand, node);
    const WeftNodeWeights *weights = &writer->weights[node];
    const double count = own->kind == WEFT_STRAND_LOOP ? weights->n_entries : weights->count;
    g_autofree char *plain = label;
    g_autofree char *number = dup_count(writer, count);

    if (own->parent == WEFT_NONE ||
        count >= writer->weights[own->parent].count - writer->weights[own->parent].n_entries)
        return g_steal_pointer(&plain);
    /* Translators: a call or loop that only some iterations of the loop around it have. */
    return g_strdup_printf(_("%s, only %s times"), plain, number);
}

static void
add_sequential(const Writer *writer, guint32 node)
{
    const WeftModel *model = writer->request->model;
    const WeftWeight *weight = &writer->weights[node].before;

    if (weight->ticks <= 0 ||
        weight->ticks < MAX(LEAST_SEQUENTIAL, writer->brief_share / 2) * writer->whole)
        return;

    const WeftRegionId region = weft_instance_get_path(model, weight->longest)->region;
    const gboolean is_named = weft_region_has_telling_name(model, region);
    add(writer, WEFT_LINE_SEQUENTIAL, (WeftRowRange){node, node + 1}, weight,
        g_strdup(is_named ? weft_model_get_region_name(model, region) : _("Sequential code")));
}

static void
add_dependency(const Writer *writer, guint32 node)
{
    const WeftModel *model = writer->request->model;
    const WeftNodeWeights *weights = &writer->weights[node];

    if (weights->waiting.ticks <= 0 ||
        weights->waiting.ticks < MAX(LEAST_WAITING, writer->brief_share) * writer->whole)
        return;

    g_autofree char *cause =
        weft_model_dup_process_label(model, model->locations[weights->cause].process);
    WeftLine *line =
        add(writer, WEFT_LINE_DEPENDENCY, (WeftRowRange){0}, &weights->waiting,
            g_strdup_printf(weights->count > 1 ? _("Waits, longest for %s") : _("Waits for %s"),
                            cause));
    line->category = WEFT_CATEGORY_WAITING;
    line->cause = weights->cause;
    line->cause_time = weights->cause_time;
}

static char *
dup_times(const Writer *writer, double count)
{
    g_autofree char *number = dup_count(writer, count);

    return count > writer->n_strands ? g_strdup_printf(_("%s times"), number) : NULL;
}

/* Its waiting is left out of it if that has a line. */
static void
add_call(const Writer *writer, guint32 node)
{
    const WeftNodeWeights *weights = &writer->weights[node];
    const guint n_lines = writer->lines->len;
    WeftWeight own = weights->own;

    add_dependency(writer, node);
    own.ticks -= writer->lines->len > n_lines ? weights->waiting.ticks : 0;
    add(writer, WEFT_LINE_COMMUNICATION, (WeftRowRange){node, node + 1}, &own,
        mark_optional(writer, node, weft_phrases_dup_place(writer->request->model, own.longest)))
        ->remark = dup_times(writer, weights->count);
}

static void
add_links(const Writer *writer, double count, const char *name)
{
    g_autofree char *number = dup_count(writer, count);

    if (count > 0)
        add(writer, WEFT_LINE_DEPENDENCY, (WeftRowRange){0}, NULL,
            g_strdup_printf("%s: %s", name, number))
            ->category = WEFT_CATEGORY_WAITING;
}

/* Their times are part of the team's. */
static void
add_parts(const Writer *writer, const WeftNodeWeights *weights)
{
    for (const WeftInnerPart *part = weights->parts; part < weights->parts + weights->n_parts;
         part++) {
        WeftWeight weight = part->weight;

        if (weight.longest_ticks == 0 || weight.ticks < writer->brief_share * writer->whole)
            continue;

        g_autofree char *count = dup_count(writer, part->count);
        g_autofree char *place = weft_phrases_dup_place(writer->request->model, weight.longest);
        weight.ticks /= part->kind == WEFT_TEAM_PART_NESTED ? weights->n_threads : 1;

        WeftLine *line =
            add(writer,
                part->kind == WEFT_TEAM_PART_CALL   ? WEFT_LINE_COMMUNICATION
                : part->kind == WEFT_TEAM_PART_TASK ? WEFT_LINE_SEQUENTIAL
                                                    : WEFT_LINE_THREADS,
                (WeftRowRange){0}, &weight, g_strdup_printf(_("In it, %s × %s"), count, place));
        line->remark = g_strdup(part->kind == WEFT_TEAM_PART_NESTED
                                    ? _("That is the mean over the team’s threads.")
                                    : _("That is the sum over the team’s threads."));
        line->n_threads = 2;
        line->busy[0] = line->busy[1] = 1;
    }
}

static void
add_team(const Writer *writer, guint32 node)
{
    const WeftNodeWeights *weights = &writer->weights[node];
    const guint n_threads = MAX(weights->n_threads, 1);
    const guint first = writer->lines->len;
    double busy = 0;
    double present = 0;

    add(writer, WEFT_LINE_FORK, (WeftRowRange){0}, NULL,
        g_strdup_printf(ngettext("Fork: %u thread", "Fork: %u threads", n_threads), n_threads));

    WeftLine *line =
        add(writer, WEFT_LINE_THREADS, (WeftRowRange){node, node + 1}, &weights->own,
            mark_optional(writer, node,
                          weft_phrases_dup_place(writer->request->model, weights->own.longest)));
    const double on_path = line->on_path;
    line->category = WEFT_CATEGORY_OPENMP;
    line->n_threads = MIN(n_threads, WEFT_GRAPH_THREADS);
    for (guint i = 0; i < line->n_threads; i++) {
        line->busy[i] = weights->present[i] > 0 ? weights->busy[i] / weights->present[i] : 1;
        busy += weights->busy[i];
        present += weights->present[i];
    }

    g_autofree char *share = weft_phrases_dup_share(busy / present);
    line->remark = present > 0 ? g_strdup_printf(_("The threads work for %s of it."), share) : NULL;
    add_parts(writer, weights);
    add_dependency(writer, node);
    add_links(writer, weights->n_dependences, _("Dependences of tasks"));
    add_links(writer, weights->n_hand_overs, _("Locks handed over"));
    add(writer, WEFT_LINE_JOIN, (WeftRowRange){0}, NULL, g_strdup(_("Join")));
    for (guint i = first; i < writer->lines->len; i++) {
        g_array_index(writer->lines, WeftLine, i).on_path = on_path;
        if (i == first || i + 1 == writer->lines->len)
            g_array_index(writer->lines, WeftLine, i).n_threads =
                MIN(n_threads, WEFT_GRAPH_THREADS);
    }
}

static void
end_group(const Writer *writer, guint line)
{
    g_array_index(writer->lines, WeftLine, line).end = writer->lines->len;
}

static void
add_iteration(const Writer *outer, guint32 loop, WeftRowRange visits, guint number)
{
    const WeftRowRange body = {loop + 1, weft_strand_get_node(outer->strand, loop)->end};
    g_autofree WeftNodeWeights *weights = g_new0(WeftNodeWeights, outer->strand->nodes->len);
    const guint line = outer->lines->len;
    g_autofree char *rank =
        weft_phrases_dup_rank_of(outer->request->model, (WeftInstance){outer->strand->location});
    Writer writer = *outer;

    weft_scales_weigh(outer->scales, outer->strand, visits, weights);
    weft_weights_sum_up(outer->strand, weights);
    writer.weights = weights;
    writer.n_strands = 1;
    writer.whole = weights[loop].own.ticks;
    writer.visits = visits;
    add(&writer, WEFT_LINE_GROUP, (WeftRowRange){0}, &weights[loop].own,
        outer->n_strands > 1 ? g_strdup_printf(_("Iteration %u on %s"), number, rank)
                             : g_strdup_printf(_("Iteration %u"), number));
    writer.depth++;
    add_nodes(&writer, body, TRUE);
    end_group(&writer, line);
    weft_weights_clear(outer->strand, weights);
}

static void
add_iterations(const Writer *writer, guint32 loop)
{
    WeftRowRange rest =
        writer->visits.end > 0 ? writer->visits : (WeftRowRange){0, writer->strand->visits->len};

    for (guint number = 1;; number++) {
        const WeftRowRange iteration = weft_strand_find_iteration(writer->strand, loop, rest);

        if (iteration.first == iteration.end)
            return;
        if (number > MAX_ITERATIONS || writer->lines->len > MAX_LINES)
            break;
        add_iteration(writer, loop, iteration, number);
        rest.first = iteration.end;
    }
    add(writer, WEFT_LINE_NOTE,
        (WeftRowRange){loop, weft_strand_get_node(writer->strand, loop)->end}, NULL,
        g_strdup(_("More follow; zoom the timeline to them")));
}

static void
add_loop(const Writer *outer, guint32 node)
{
    const WeftStrandNode *loop = weft_strand_get_node(outer->strand, node);
    const WeftNodeWeights *weights = &outer->weights[node];
    g_autofree char *count = weft_units_dup_frequency(weights->count / MAX(weights->n_entries, 1));
    const guint line = outer->lines->len;
    Writer writer = *outer;

    add(outer, WEFT_LINE_GROUP, (WeftRowRange){0}, &weights->own,
        mark_optional(outer, node, g_strdup_printf(_("Loop × %s"), count)))
        ->key = loop->key;
    writer.depth++;
    if (weft_id_set_contains(writer.unfolded, loop->key))
        add_iterations(&writer, node);
    else
        add_nodes(&writer, (WeftRowRange){node + 1, loop->end}, TRUE);
    end_group(outer, line);
}

/* "12 calls: MPI_Bcast, MPI_Allreduce" */
static char *
dup_brief_label(const Writer *writer, WeftRowRange nodes)
{
    const WeftModel *model = writer->request->model;
    g_autoptr(GString) names = g_string_new(NULL);
    g_auto(WeftLedger) regions = {0};
    double n_calls = 0;
    double n_teams = 0;

    for (guint32 node = (guint32)nodes.first; node < nodes.end; node++) {
        const WeftNodeWeights *weights = &writer->weights[node];

        if (weft_strand_get_node(writer->strand, node)->kind == WEFT_STRAND_LOOP ||
            weights->count == 0)
            continue;
        n_calls += weights->count;
        n_teams += weft_strand_get_node(writer->strand, node)->kind == WEFT_STRAND_TEAM
                       ? weights->count
                       : 0;
        weft_ledger_add(&regions, weft_instance_get_path(model, weights->own.longest)->region,
                        weights->own.ticks, weights->own.longest);
    }
    weft_ledger_sort(&regions);
    for (guint i = 0; i < MIN(regions.length, MAX_NAMED); i++)
        g_string_append_printf(
            names, "%s%s", i ? ", " : "",
            weft_model_get_region_name(model, (WeftRegionId)regions.entries[i].key));

    g_autofree char *count = dup_count(writer, n_calls);
    if (n_teams > n_calls / 2)
        return g_strdup_printf(n_teams < n_calls ? _("%s parallel regions and calls")
                                                 : _("%s parallel regions"),
                               count);
    return g_strdup_printf(_("%s calls: %s%s"), count, names->str,
                           regions.length > MAX_NAMED ? ", …" : "");
}

/* The sequential code before the first is not part of it. */
static void
add_brief(const Writer *outer, WeftRowRange nodes)
{
    const WeftStrandNode *first = weft_strand_get_node(outer->strand, (guint32)nodes.first);
    const guint32 key = first->kind == WEFT_STRAND_REST ? WEFT_NONE : first->key ^ RUN_KEY;
    const gboolean is_unfolded = weft_id_set_contains(outer->unfolded, key);
    const guint line = outer->lines->len;
    WeftWeight sum = {0};
    WeftWeight calls = {0};
    Writer writer = *outer;

    for (guint32 node = (guint32)nodes.first; node < nodes.end; node++) {
        if (weft_strand_get_node(outer->strand, node)->kind != WEFT_STRAND_LOOP)
            weft_weight_add(&calls, &outer->weights[node].own);
        if (node > nodes.first)
            weft_weight_add(&sum, &outer->weights[node].before);
    }
    sum.longest_ticks = 0;
    weft_weight_add(&sum, &calls);
    add(outer, is_unfolded ? WEFT_LINE_GROUP : WEFT_LINE_BRIEF, nodes, &sum,
        dup_brief_label(outer, nodes))
        ->key = key;
    if (!is_unfolded)
        return;
    writer.depth++;
    add_nodes(&writer, nodes, FALSE);
    end_group(outer, line);
}

/* The end of the brief nodes from @node on. */
static guint32
find_brief_end(const Writer *writer, guint32 node, guint32 end)
{
    const double least = writer->brief_share * writer->whole;
    double sum = 0;

    for (const guint32 first = node; node < end;
         node = weft_strand_get_node(writer->strand, node)->end) {
        const WeftNodeWeights *weights = &writer->weights[node];

        sum += weights->own.ticks + (node > first ? weights->before.ticks : 0);
        if (weights->own.ticks >= least || sum >= 2 * least ||
            (node > first && weights->before.ticks >= least) ||
            weft_strand_get_node(writer->strand, node)->kind == WEFT_STRAND_END)
            break;
    }
    return node;
}

/* Without @merges they are brief ones, and the code before the first is told already. */
static void
add_nodes(const Writer *writer, WeftRowRange nodes, gboolean merges)
{
    for (guint32 node = (guint32)nodes.first, next = 0; node < nodes.end; node = next) {
        const WeftStrandNode *own = weft_strand_get_node(writer->strand, node);
        const guint32 brief_end = merges ? find_brief_end(writer, node, (guint32)nodes.end) : node;

        next = MAX(own->end, brief_end);
        if (writer->lines->len > MAX_LINES) {
            add(writer, WEFT_LINE_NOTE, (WeftRowRange){node, nodes.end}, NULL,
                g_strdup(_("More follow; zoom the timeline to them")));
            return;
        }
        /* An iteration may lack what others have. */
        if (own->kind != WEFT_STRAND_END && writer->weights[node].count == 0) {
            next = own->end;
            continue;
        }
        if (merges || node > nodes.first)
            add_sequential(writer, node);
        if (brief_end > node + 1 || own->kind == WEFT_STRAND_REST)
            add_brief(writer, (WeftRowRange){node, next});
        else if (own->kind == WEFT_STRAND_LOOP)
            add_loop(writer, node);
        else if (own->kind != WEFT_STRAND_END)
            (own->kind == WEFT_STRAND_TEAM ? add_team : add_call)(writer, node);
    }
}

static void
clear_line(gpointer data)
{
    g_free(((WeftLine *)data)->label);
    g_free(((WeftLine *)data)->remark);
}

GArray *
weft_lines_make(const WeftRequest *request, const WeftScales *scales, const WeftStrand *strands,
                guint n_strands)
{
    static const double brief_shares[] = {0, 0.003, 0.01, 0.03, 0.08};
    const WeftRowRange nodes = {0, strands->nodes->len};
    g_autofree WeftNodeWeights *weights = g_new0(WeftNodeWeights, nodes.end);
    Writer writer = {
        request,  scales, strands, g_array_new(FALSE, FALSE, sizeof(WeftLine)), .weights = weights,
        n_strands};

    g_array_set_clear_func(writer.lines, clear_line);
    for (const WeftStrand *strand = strands; strand < strands + n_strands; strand++) {
        weft_scales_weigh(scales, strand, (WeftRowRange){0, strand->visits->len}, weights);
        writer.whole += (double)(strand->span.end - strand->span.start);
    }
    weft_weights_sum_up(strands, weights);
    /* What the user has unfolded does not change what counts as brief. */
    for (guint i = 0; i < G_N_ELEMENTS(brief_shares) && (i == 0 || writer.lines->len > LEGIBLE);
         i++) {
        writer.brief_share = brief_shares[i];
        g_array_set_size(writer.lines, 0);
        add_nodes(&writer, nodes, TRUE);
    }
    writer.unfolded = request->settings.unfolded_nodes;
    g_array_set_size(writer.lines, 0);
    add_nodes(&writer, nodes, TRUE);
    weft_weights_clear(strands, weights);
    return writer.lines;
}

guint32
weft_lines_find(const GArray *lines, const WeftDiagnosis *diagnosis, const WeftStrand *strand,
                gboolean is_first, WeftTicks time)
{
    const WeftModel *model = diagnosis->model;
    const WeftRow row = weft_strand_find_visit(strand, model, time);
    const WeftStrandVisit *visit = weft_strand_get_visit(strand, row);
    const gboolean is_before = time < weft_strand_get_span(strand, model, row).start;
    const guint32 node = is_before ? weft_strand_get_entry(strand, visit) : visit->node;
    guint32 found = WEFT_NONE;

    for (guint i = 0; i < lines->len && weft_span_overlaps(strand->span, (WeftSpan){time, time});
         i++) {
        const WeftLine *line = &g_array_index(lines, WeftLine, i);

        if (node < line->nodes.first || node >= line->nodes.end ||
            (line->visits.end > 0 &&
             (!is_first || row < line->visits.first || row >= line->visits.end)) ||
            (line->kind == WEFT_LINE_NOTE && found != WEFT_NONE))
            continue;
        if (line->kind == WEFT_LINE_SEQUENTIAL && is_before)
            return i;
        found = line->kind == WEFT_LINE_SEQUENTIAL ? found : i;
    }

    /* A call's waiting may have the line before it. */
    const WeftLine *call =
        found != WEFT_NONE && found > 0 ? &g_array_index(lines, WeftLine, found) : NULL;
    return call && call->kind == WEFT_LINE_COMMUNICATION && call[-1].cause != WEFT_NONE &&
                   weft_wait_list_measure(&diagnosis->waits.lists[strand->location],
                                          (WeftSpan){time, time + 1}) > 0
               ? found - 1
               : found;
}

#include "config.h"

#include "analysis/graph/strand.h"

WeftSpan
weft_strand_get_span(const WeftStrand *strand, const WeftModel *model, WeftRow visit)
{
    const WeftCallTable *table = &model->locations[strand->location].calls;
    const WeftStrandVisit *own = weft_strand_get_visit(strand, visit);
    const WeftTicks start =
        table->span.start + weft_call_table_get_step_offset(table, own->first_step);
    const WeftTicks end = table->span.start + weft_call_table_get_step_offset(table, own->end_step);

    return weft_span_cut((WeftSpan){start, end}, strand->span);
}

guint32
weft_strand_get_entry(const WeftStrand *strand, const WeftStrandVisit *visit)
{
    guint32 node = visit->node;

    for (guint i = 0; i < visit->n_entered; i++)
        node = weft_strand_get_node(strand, node)->parent;
    return node;
}

WeftRow
weft_strand_find_visit(const WeftStrand *strand, const WeftModel *model, WeftTicks time)
{
    WeftRow low = 0;

    for (WeftRow high = strand->visits->len - 1; low < high;) {
        const WeftRow middle = low + (high - low) / 2;

        if (weft_strand_get_span(strand, model, middle).end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gboolean
begins_iteration(const WeftStrand *strand, guint32 loop, const WeftStrandVisit *visit)
{
    guint32 node = visit->node;

    for (guint i = 0; i < (guint)visit->n_entered + visit->repeats && node != loop; i++)
        node = weft_strand_get_node(strand, node)->parent;
    return node == loop;
}

WeftRowRange
weft_strand_find_iteration(const WeftStrand *strand, guint32 loop, WeftRowRange visits)
{
    while (visits.first < visits.end &&
           !begins_iteration(strand, loop, weft_strand_get_visit(strand, visits.first)))
        visits.first++;
    for (WeftRow row = visits.first + 1; row < visits.end; row++) {
        const WeftStrandVisit *visit = weft_strand_get_visit(strand, row);

        if (visit->node < loop || visit->node >= weft_strand_get_node(strand, loop)->end ||
            begins_iteration(strand, loop, visit))
            visits.end = row;
    }
    return visits;
}

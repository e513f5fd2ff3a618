#include "config.h"

#include "support/plot.h"

#define TIME "%" G_GINT64_FORMAT

enum {
    CALL_TICKS = 200,
    LATENCY = 1500,
    FACE_BYTES = 8192,
    /* Of a face to an edge, and of that to a corner. */
    SHRINKAGE = 16,
    START_UP_TAG = 900,
    STRAY_TAG = 1000,
};

static void
add_call(WeftPlot *plot, WeftRank rank, const char *name, WeftTicks end, const char *first,
         const char *last)
{
    const WeftTicks start = plot->clocks[rank];

    g_string_append_printf(plot->script, "%u: " TIME " enter %s; ", plot->ranks[rank], start, name);
    if (first)
        g_string_append_printf(plot->script, TIME " %s; ", start, first);
    if (last)
        g_string_append_printf(plot->script, TIME " %s; ", end, last);
    g_string_append_printf(plot->script, TIME " leave %s\n", end, name);
    plot->clocks[rank] = end + 1;
}

WeftPlot
weft_plot_begin(guint32 n_ranks, guint32 seed)
{
    WeftPlot plot = {n_ranks,
                     g_rand_new_with_seed(seed),
                     g_string_new(NULL),
                     g_new0(WeftTicks, n_ranks),
                     g_new(WeftRank, n_ranks),
                     WEFT_SCRIPT_WORLD,
                     g_array_new(FALSE, FALSE, sizeof(WeftLetter))};

    for (WeftRank rank = 0; rank < n_ranks; rank++) {
        plot.ranks[rank] = rank;
        add_call(&plot, rank, "MPI_Init", CALL_TICKS, NULL, NULL);
    }
    return plot;
}

void
weft_plot_clear(WeftPlot *plot)
{
    g_rand_free(plot->random);
    g_string_free(plot->script, TRUE);
    g_free(plot->clocks);
    g_free(plot->ranks);
    g_array_unref(plot->letters);
}

guint
weft_plot_draw(WeftPlot *plot, guint end)
{
    return (guint)g_rand_int_range(plot->random, 0, (gint32)end);
}

void
weft_plot_shuffle_ranks(WeftPlot *plot)
{
    for (guint i = 1; i < plot->n_ranks; i++) {
        const guint other = weft_plot_draw(plot, i + 1);
        const WeftRank rank = plot->ranks[i];
        const WeftTicks clock = plot->clocks[i];

        plot->ranks[i] = plot->ranks[other];
        plot->clocks[i] = plot->clocks[other];
        plot->ranks[other] = rank;
        plot->clocks[other] = clock;
    }
}

void
weft_plot_work(WeftPlot *plot, WeftRank rank, WeftTicks length)
{
    plot->clocks[rank] += length;
}

void
weft_plot_work_all(WeftPlot *plot, WeftTicks length)
{
    for (WeftRank rank = 0; rank < plot->n_ranks; rank++)
        weft_plot_work(plot, rank, length + weft_plot_draw(plot, (guint)(length / 5 + 1)));
}

static char *
dup_event(const WeftPlot *plot, const char *verb, WeftRank peer, const WeftLetter *letter)
{
    return g_strdup_printf("%s %u %u %u %" G_GUINT64_FORMAT, verb,
                           plot->communicator == WEFT_SCRIPT_REVERSED
                               ? plot->n_ranks - 1 - plot->ranks[peer]
                               : plot->ranks[peer],
                           plot->communicator, letter->tag, letter->bytes);
}

void
weft_plot_send(WeftPlot *plot, WeftLetter *letter)
{
    g_autofree char *event = dup_event(plot, "send", letter->destination, letter);

    letter->arrival = plot->clocks[letter->source] + LATENCY + weft_plot_draw(plot, LATENCY / 3);
    add_call(plot, letter->source, "MPI_Send", plot->clocks[letter->source] + CALL_TICKS, event,
             NULL);
}

void
weft_plot_receive(WeftPlot *plot, const WeftLetter *letter)
{
    g_autofree char *event = dup_event(plot, "recv", letter->source, letter);

    add_call(plot, letter->destination, "MPI_Recv",
             MAX(plot->clocks[letter->destination] + CALL_TICKS, letter->arrival), NULL, event);
}

void
weft_plot_pass(WeftPlot *plot, WeftLetter letter)
{
    weft_plot_send(plot, &letter);
    weft_plot_receive(plot, &letter);
}

void
weft_plot_add(WeftPlot *plot, WeftLetter letter)
{
    g_array_append_val(plot->letters, letter);
}

void
weft_plot_swap(WeftPlot *plot)
{
    for (guint i = 0; i < plot->letters->len; i++)
        weft_plot_send(plot, &g_array_index(plot->letters, WeftLetter, i));
    for (guint i = 0; i < plot->letters->len; i++)
        weft_plot_receive(plot, &g_array_index(plot->letters, WeftLetter, i));
    g_array_set_size(plot->letters, 0);
}

void
weft_plot_reduce(WeftPlot *plot)
{
    g_autofree char *end =
        g_strdup_printf("end %d %d 0 8 8", OTF2_COLLECTIVE_OP_ALLREDUCE, WEFT_SCRIPT_WORLD);
    WeftTicks last = 0;

    for (WeftRank rank = 0; rank < plot->n_ranks; rank++)
        last = MAX(last, plot->clocks[rank]);
    for (WeftRank rank = 0; rank < plot->n_ranks; rank++)
        add_call(plot, rank, "MPI_Allreduce", last + LATENCY, "begin", end);
}

void
weft_plot_start_up(WeftPlot *plot)
{
    for (WeftRank rank = 1; rank < plot->n_ranks; rank++)
        weft_plot_pass(plot, (WeftLetter){0, rank, START_UP_TAG, 100});
    for (WeftRank rank = 1; rank < plot->n_ranks; rank++)
        weft_plot_pass(plot, (WeftLetter){rank, 0, START_UP_TAG + 1, 4});
}

void
weft_plot_stray(WeftPlot *plot, guint count)
{
    for (guint i = 0; i < count; i++) {
        const WeftRank source = weft_plot_draw(plot, plot->n_ranks);
        const WeftRank destination =
            (source + 1 + weft_plot_draw(plot, plot->n_ranks - 1)) % plot->n_ranks;

        weft_plot_pass(plot,
                       (WeftLetter){source, destination, STRAY_TAG + weft_plot_draw(plot, 100),
                                    1 + weft_plot_draw(plot, 3000)});
    }
}

WeftStencil
weft_stencil_parse(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", WEFT_MAX_GRID_RANK);
    WeftStencil stencil = {g_strv_length(words)};

    for (guint i = 0; i < stencil.n_dimensions; i++)
        stencil.dimensions[i] = (WeftDimension){(guint32)g_ascii_strtoull(words[i], NULL, 10),
                                                g_str_has_suffix(words[i], "p")};
    return stencil;
}

guint32
weft_stencil_count_ranks(const WeftStencil *stencil)
{
    guint32 count = 1;

    for (guint i = 0; i < stencil->n_dimensions; i++)
        count *= stencil->dimensions[i].size;
    return count;
}

/* A direction has a digit in base 3 for each dimension: back, none or on. It has no destination
 * beyond an edge. */
static WeftLetter
make_halo(const WeftStencil *stencil, WeftRank rank, guint direction)
{
    WeftLetter letter = {rank, rank, direction, (guint64)FACE_BYTES * SHRINKAGE};
    guint32 stride = 1;

    for (guint i = stencil->n_dimensions; i-- > 0; direction /= 3) {
        const WeftDimension dimension = stencil->dimensions[i];
        const guint32 own = rank / stride % dimension.size;
        const guint32 beyond = dimension.size + own + direction % 3 - 1;

        if (beyond / dimension.size != 1 && !dimension.is_periodic)
            return (WeftLetter){rank, WEFT_NONE};
        letter.destination += (beyond % dimension.size - own) * stride;
        letter.bytes /= direction % 3 == 1 ? 1 : SHRINKAGE;
        stride *= dimension.size;
    }
    return letter;
}

void
weft_plot_swap_halos(WeftPlot *plot, const WeftStencil *stencil, guint step)
{
    guint n_directions = 1;

    for (guint i = 0; i < stencil->n_dimensions; i++)
        n_directions *= 3;
    /* Opposite directions follow each other. */
    for (guint i = 0; i + 1 < n_directions; i++) {
        for (WeftRank rank = 0; rank < weft_stencil_count_ranks(stencil); rank++) {
            WeftLetter letter = make_halo(stencil, rank, i % 2 ? n_directions - 1 - i / 2 : i / 2);

            letter.tag = stencil->tagging == WEFT_TAGS_BY_DIRECTION ? letter.tag
                         : stencil->tagging == WEFT_TAGS_BY_STEP    ? step
                                                                    : 0;
            if (letter.destination != WEFT_NONE &&
                (stencil->has_diagonals || letter.bytes == FACE_BYTES))
                weft_plot_add(plot, letter);
        }
        if (stencil->goes_by_side)
            weft_plot_swap(plot);
    }
    weft_plot_swap(plot);
}

WeftOutcome
weft_plot_finish(WeftPlot *plot)
{
    for (WeftRank rank = 0; rank < plot->n_ranks; rank++)
        add_call(plot, rank, "MPI_Finalize", plot->clocks[rank] + CALL_TICKS, NULL, NULL);

    WeftModel *model = weft_script_load(plot->n_ranks, plot->script->str);
    return (WeftOutcome){model, weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, NULL)};
}

void
weft_outcome_clear(WeftOutcome *outcome)
{
    g_clear_pointer(&outcome->diagnosis, weft_diagnosis_unref);
    g_clear_pointer(&outcome->model, weft_model_free);
}

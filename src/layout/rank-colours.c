#include "config.h"

#include "layout/rank-colours.h"

/* The first colours of the scale are too near the background. */
#define PALEST 0.15

enum {
    N_KEYS_OF_SCALE = 5,
};

WeftInk
weft_rank_get_ink(const WeftModel *model, WeftRank rank)
{
    return model->n_processes <= WEFT_N_SERIES
               ? WEFT_INK_FIRST_SERIES + rank
               : weft_ink_for_heat(PALEST + (1 - PALEST) * rank / (model->n_processes - 1));
}

void
weft_rank_colours_add_keys(const WeftModel *model, WeftLegend *legend)
{
    const gboolean is_scale = model->n_processes > WEFT_N_SERIES;
    const guint32 count = is_scale ? N_KEYS_OF_SCALE : model->n_processes;

    for (guint32 i = 0; i < count; i++) {
        const WeftRank rank =
            is_scale ? (WeftRank)((guint64)i * (model->n_processes - 1) / (count - 1)) : i;
        g_autofree char *label = weft_model_dup_process_label(model, rank);
        g_autofree char *text = g_strconcat(label, is_scale && i + 1 < count ? " …" : "", NULL);

        weft_legend_add(legend, WEFT_KEY_SWATCH, weft_rank_get_ink(model, rank), text);
    }
}

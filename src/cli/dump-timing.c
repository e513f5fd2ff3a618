#include "config.h"

#include "cli/dump-timing.h"

#include "analysis/csv.h"
#include "trace/packed/call-timing.h"

enum {
    DECIMALS = 9,
};

static void
add_statistic(WeftCsv *csv, const WeftModel *model, const WeftTally *tally)
{
    const WeftStatistic statistic = weft_tally_summarise(tally);
    const double ticks[] = {statistic.mean, statistic.least, statistic.most, statistic.deviation};

    for (guint i = 0; i < G_N_ELEMENTS(ticks); i++) {
        if (tally->count > 0)
            weft_csv_add_seconds(csv, ticks[i] / (double)model->ticks_per_second, DECIMALS);
        else
            weft_csv_add_text(csv, "");
    }
}

WeftExit
weft_dump_timing(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftModel) model = weft_model_new();
    g_autoptr(GArray) rows = weft_call_timing_read(path, model, &error);

    if (!rows)
        return weft_command_fail("%s", error->message);

    g_auto(WeftCsv) csv = weft_csv_begin(stdout);
    weft_csv_add_header(&csv, "region,function,file,line,calls,mean_s,least_s,most_s,deviation_s,"
                              "before_mean_s,before_least_s,before_most_s,before_deviation_s");
    for (guint i = 0; i < rows->len; i++) {
        const WeftCallTiming *row = &g_array_index(rows, WeftCallTiming, i);
        const WeftSite *site = row->site < model->n_sites ? &model->sites[row->site] : NULL;

        weft_csv_add_text(&csv, weft_model_get_region_name(model, row->region));
        weft_csv_add_text(&csv, site ? weft_model_get_name(model, site->function) : "");
        weft_csv_add_text(&csv, site ? weft_model_get_name(model, site->file) : "");
        if (site && site->line > 0)
            weft_csv_add_count(&csv, site->line);
        else
            weft_csv_add_text(&csv, "");
        weft_csv_add_count(&csv, row->duration.count);
        add_statistic(&csv, model, &row->duration);
        add_statistic(&csv, model, &row->before);
        if (!weft_csv_end_row(&csv))
            break;
    }
    return WEFT_EXIT_SUCCESS;
}

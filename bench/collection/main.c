/* bench/collect PICTURE [LATENCY-µs [MB/s]]: the study of collection. It prints the costs, a table
 * of all results, and its conclusions as lines of a key and a value. */
#include "config.h"

#include "study.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* What is assumed of making or reading a small file on a cluster's file system. */
#define DEFAULT_LATENCY_US 250
#define DEFAULT_MB_PER_S 200

enum {
    /* 4,096 ranks so make three levels. */
    MEASURED_FAN_OUT = 16,
    FEWEST_RANKS = 16,
    MOST_MEASURED_RANKS = 4096,
    MOST_RANKS = 1 << 20,
    RANKS_STEP = 4,
    FEW_CALIBRATION_RANKS = 64,
    MORE_CALIBRATION_RANKS = 512,
    N_CALIBRATIONS = 9,
    N_REQUESTS = 7,
    MOST_FAN_OUT = 256,
    FEWEST_SWEPT_RANKS = 1 << 8,
    SWEEP_STEP = 1 << 6,
};

static const char *const structure_names[] = {"two-level", "static", "dynamic"};

/* What the steps alone leave unexplained of a tree's work is put down to its letters. */
static double
time_handling(const Costs *steps, guint n_ranks, guint n_cores)
{
    const Setting tree = {STRUCTURE_STATIC, n_ranks, MEASURED_FAN_OUT, FALSE, n_cores};

    return (virtual_ranks_measure(&tree, steps, N_REQUESTS).work - model_sum_work(&tree, steps)) /
           (4 * (n_ranks - 1));
}

/* The two sizes take turns, since a shared machine's speed drifts. The time of a root that does
 * little but sleep then gives the waking. */
static void
calibrate(Costs *costs, guint n_cores)
{
    const Setting flat = {STRUCTURE_TWO_LEVEL, FEW_CALIBRATION_RANKS, 0, FALSE, n_cores};
    double few = 0;
    double more = 0;

    virtual_ranks_time_steps(costs);
    for (guint i = 0; i < N_CALIBRATIONS; i++) {
        few += time_handling(costs, FEW_CALIBRATION_RANKS, n_cores) / N_CALIBRATIONS;
        more += time_handling(costs, MORE_CALIBRATION_RANKS, n_cores) / N_CALIBRATIONS;
    }
    costs->handling = few;
    costs->crowding = (more - few) / log2((double)MORE_CALIBRATION_RANKS / FEW_CALIBRATION_RANKS);
    costs->waking =
        (virtual_ranks_measure(&flat, costs, N_REQUESTS).elapsed - simulator_run(&flat, costs)) /
        (2 * flat.n_ranks);
    printf("crowding_us %.1f\n", costs->crowding * 1e6);
    printf("latency_us %.1f\nmb_per_s %.0f\nwaking_us %.1f\nhandling_us %.1f\npreparing_us %.1f\n",
           costs->latency * 1e6, costs->data_rate / 1e6, costs->waking * 1e6, costs->handling * 1e6,
           costs->preparing * 1e6);
    printf(
        "writing_us %.1f + %.2f a rank\nmerging_us %.1f + %.2f a rank\nbytes %.0f + %.0f a rank\n",
        costs->writing.shared * 1e6, costs->writing.per_rank * 1e6, costs->merging.shared * 1e6,
        costs->merging.per_rank * 1e6, costs->bytes.shared, costs->bytes.per_rank);
}

static Costs
crowd(Costs costs, const Setting *setting)
{
    if (setting->n_cores > 0 && setting->n_ranks > FEW_CALIBRATION_RANKS)
        costs.handling += costs.crowding * log2((double)setting->n_ranks / FEW_CALIBRATION_RANKS);
    return costs;
}

static void
add_result(GArray *results, Setting setting, const Costs *calibrated)
{
    const Costs crowded = crowd(*calibrated, &setting);
    const Costs *costs = &crowded;
    const gboolean is_long = setting.n_ranks * RANKS_STEP >= MOST_MEASURED_RANKS;
    const guint n_requests = is_long && setting.structure == STRUCTURE_TWO_LEVEL ? 1 : N_REQUESTS;
    const Result result = {
        setting, model_predict(&setting, costs), simulator_run(&setting, costs),
        setting.n_cores ? virtual_ranks_measure(&setting, costs, n_requests).elapsed : 0};

    printf("result %-9s %-6s cores %u ranks %7u fan-out %7u model %9.4f simulator %9.4f",
           structure_names[setting.structure], setting.is_uneven ? "uneven" : "even",
           setting.n_cores, setting.n_ranks, get_fan_out(&setting), result.modelled,
           result.simulated);
    printf(setting.n_cores ? " measured %9.4f\n" : "\n", result.measured);
    g_array_append_val(results, result);
}

/* On a cluster only the load that tells the structures apart. */
static void
compare_structures(GArray *results, const Costs *costs, guint n_cores)
{
    for (guint n_ranks = FEWEST_RANKS; n_ranks <= (n_cores ? MOST_MEASURED_RANKS : MOST_RANKS);
         n_ranks *= RANKS_STEP) {
        for (gboolean is_uneven = n_cores == 0; is_uneven <= TRUE; is_uneven++) {
            for (Structure structure = 0; structure < N_STRUCTURES; structure++)
                add_result(results,
                           (Setting){structure, n_ranks, MEASURED_FAN_OUT, is_uneven, n_cores},
                           costs);
        }
    }
}

static void
print_errors(const GArray *results)
{
    double model = 0;
    double simulator = 0;

    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);

        model = MAX(model, fabs(result->modelled / result->measured - 1));
        simulator = MAX(simulator, fabs(result->simulated / result->measured - 1));
    }
    printf("model_error %.3f\nsimulator_error %.3f\n", model, simulator);
}

/* Of a fan-out: its time over the best one's, at the size where that is worst. */
static double
find_regret(const GArray *results, guint fan_out)
{
    double regret = 0;

    for (guint i = 0; i < results->len; i++) {
        const Result *own = &g_array_index(results, Result, i);

        for (guint j = 0; j < results->len && own->setting.fan_out == fan_out; j++) {
            const Result *other = &g_array_index(results, Result, j);

            if (other->setting.n_ranks == own->setting.n_ranks)
                regret = MAX(regret, own->simulated / other->simulated);
        }
    }
    return regret;
}

static void
choose_fan_out(GArray *results, const Costs *costs)
{
    guint best = WEFT_MIN_FAN_OUT;

    for (guint n_ranks = FEWEST_SWEPT_RANKS; n_ranks <= MOST_RANKS; n_ranks *= SWEEP_STEP) {
        for (guint fan_out = WEFT_MIN_FAN_OUT; fan_out <= MOST_FAN_OUT; fan_out *= 2)
            add_result(results, (Setting){STRUCTURE_STATIC, n_ranks, fan_out}, costs);
    }
    for (guint fan_out = WEFT_MIN_FAN_OUT; fan_out <= MOST_FAN_OUT; fan_out *= 2)
        best = find_regret(results, fan_out) < find_regret(results, best) ? fan_out : best;
    printf("best_fan_out %u\ndefault_fan_out %u\ndefault_regret %.3f\n", best, WEFT_DEFAULT_FAN_OUT,
           find_regret(results, WEFT_DEFAULT_FAN_OUT));
}

static guint
count_ranks_within(double seconds, const Costs *costs)
{
    Setting setting = {STRUCTURE_TWO_LEVEL, WEFT_MIN_FAN_OUT};

    while (model_predict(&setting, costs) < seconds)
        setting.n_ranks++;
    return setting.n_ranks;
}

int
main(int argc, char **argv)
{
    Costs costs = {(argc > 2 ? strtod(argv[2], NULL) : DEFAULT_LATENCY_US) / 1e6,
                   (argc > 3 ? strtod(argv[3], NULL) : DEFAULT_MB_PER_S) * 1e6};
    g_autoptr(GArray) machine = g_array_new(FALSE, FALSE, sizeof(Result));
    g_autoptr(GArray) cluster = g_array_new(FALSE, FALSE, sizeof(Result));
    g_autoptr(GArray) fan_outs = g_array_new(FALSE, FALSE, sizeof(Result));

    if (argc < 2 || !(costs.latency > 0) || !(costs.data_rate > 0)) {
        fputs("Usage: collect PICTURE [LATENCY-µs [MB/s]]\n", stderr);
        return 2;
    }
    calibrate(&costs, g_get_num_processors());
    compare_structures(machine, &costs, g_get_num_processors());
    print_errors(machine);
    compare_structures(cluster, &costs, 0);
    choose_fan_out(fan_outs, &costs);
    printf("two_level_second %u\ntwo_level_minute %u\n", count_ranks_within(1, &costs),
           count_ranks_within(60, &costs));
    if (plot_write(&(Results){machine, cluster, fan_outs}, argv[1]))
        return EXIT_SUCCESS;
    fprintf(stderr, "Cannot write %s.\n", argv[1]);
    return EXIT_FAILURE;
}

/* The analytical model. */
#include "config.h"

#include "study.h"

#include <math.h>

/* To send a letter, or to receive one of that size. */
static double
find_letter_time(const Costs *costs, double bytes, double slowness)
{
    return slowness * (costs->latency + bytes / costs->data_rate) + costs->waking + costs->handling;
}

/* For one level, the time in which a leader asks its children and then hears them. Each of those
 * has @width ranks beneath it, itself included. */
static double
find_level_time(const Setting *setting, const Costs *costs, double width, double slowness)
{
    const double n_children = MIN(get_fan_out(setting), ceil(setting->n_ranks / width)) - 1;

    return n_children * (find_letter_time(costs, 0, slowness) +
                         find_letter_time(costs, grow(costs->bytes, width), slowness) +
                         grow(costs->merging, width));
}

/* A child's time to take the question, and to hand in its bundle. */
static double
find_turn_time(const Costs *costs, double width, double slowness)
{
    return 2 * find_letter_time(costs, 0, slowness) + grow(costs->writing, width);
}

/* With a core for each rank. The child that is asked last is heard first, so the levels add up. */
static double
find_longest_path(const Setting *setting, const Costs *costs)
{
    const double slowness = setting->is_uneven ? BUSY_SLOWNESS : 1;
    const guint fan_out = get_fan_out(setting);
    double idle = costs->preparing; /* through leaders that are idle, from a busy leaf */
    double busy = costs->preparing; /* of a busy leader, whose children have to wait for it */
    double longest = 0;

    for (guint64 ranks = 1; ranks < setting->n_ranks; ranks *= fan_out) {
        const double width = (double)ranks;
        const double level = find_level_time(setting, costs, width, 1);

        idle += level + find_turn_time(costs, width, ranks == 1 ? slowness : 1);
        longest = MAX(idle, level + find_turn_time(costs, width, slowness) + busy);
        busy += find_level_time(setting, costs, width, slowness);
    }
    return setting->structure == STRUCTURE_STATIC ? longest : idle;
}

double
model_sum_work(const Setting *setting, const Costs *costs)
{
    const guint fan_out = get_fan_out(setting);
    double work = setting->n_ranks * costs->preparing;

    for (guint64 ranks = 1; ranks < setting->n_ranks; ranks *= fan_out) {
        const double width = (double)ranks;
        const double n_letters =
            ceil(setting->n_ranks / width) - ceil(setting->n_ranks / (width * fan_out));

        work += n_letters *
                (4 * costs->handling + grow(costs->writing, width) + grow(costs->merging, width));
    }
    return work;
}

/* On few cores the time is at least the greater of the path and of each core's share of the work,
 * and at most their sum. The root of the squares lies between, and becomes whichever prevails. */
double
model_predict(const Setting *setting, const Costs *costs)
{
    return hypot(find_longest_path(setting, costs),
                 setting->n_cores ? model_sum_work(setting, costs) / setting->n_cores : 0);
}

/* Recorded traffic against what programs know that they did, and what Open MPI itself counts. */
#include "config.h"

#include "instrument/mpi-support.h"

enum {
    N_SEEDS = 3,
};

static void
test_random_programs(const WeftTestMpi *mpi)
{
    for (guint seed = 1; seed <= N_SEEDS; seed++) {
        g_autofree char *arguments = g_strdup_printf("%u 400", seed);
        g_autoptr(WeftModel) model = weft_test_record(mpi, mpi->many_ranks, "random", arguments);

        g_assert_cmpuint(model->totals.messages, >, 400);
        weft_test_assert_ledgers(model);
    }
}

static void
test_example(const WeftTestMpi *mpi)
{
    weft_test_do("'%s' -o halo '%s/examples/halo.c' && '%s' -n 4 weft record -o trace -- ./halo",
                 mpi->compiler, WEFT_SOURCE_FOLDER, mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    const WeftTopology *grid = &model->topologies[0];

    /* Twelve steps on 2 x 2 ranks, each of which has two neighbours. */
    g_assert_cmpuint(model->totals.messages, ==, 96);
    g_assert_cmpuint(model->n_collectives, ==, 3);
    g_assert_cmpuint(model->n_topologies, ==, 1);
    g_assert_cmpstr(weft_model_get_communicator_name(model, grid->communicator), ==, "grid");
    g_assert_cmpuint(grid->n_dimensions, ==, 2);
    g_assert_true(model->dimensions[1].size == 2 && !model->dimensions[1].is_periodic);
    g_assert_cmpuint(model->warnings->len, ==, 0);
}

static void
test_lammps(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged("ldd \"$(command -v lmp)\" | grep -q libmpi.so.40 && cp "
                                    "/usr/share/lammps/examples/melt/in.melt ."))
        return;
    weft_test_do("weft record -o trace -- '%s' -n 4 --mca pml_monitoring_enable 2 --mca "
                 "pml_monitoring_enable_output 3 "
                 "--mca pml_monitoring_filename counted lmp -in in.melt -log none",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autofree char *counted =
        weft_test_dup_output("awk '$1 == \"E\" { print $2, $3, $4, $6 }' counted.*.prof | sort");
    g_autofree char *traced =
        weft_test_dup_output("weft dump trace --table messages | awk -F, 'NR > 1 { n[$1 \" \" "
                             "$2]++; b[$1 \" \" $2] += $5 } "
                             "END { for (p in n) print p, b[p], n[p] }' | sort");

    g_assert_cmpuint(model->warnings->len, ==, 0);
    g_assert_cmpuint(strlen(counted), >, 0);
    g_assert_cmpstr(traced, ==, counted);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/traffic/random-programs", test_random_programs);
    weft_test_add_for_each_mpi("/traffic/example", test_example);
    weft_test_add_for_mpi("/traffic/lammps", &weft_test_openmpi, test_lammps);
    return weft_test_finish();
}

/* Recorded runs, packed afterwards and as they go. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/packs.h"

#define OWN_HEADER "-I'" WEFT_SOURCE_FOLDER "/src/instrument' -ldl -lm"

enum {
    N_SEEDS = 2,
};

static void
test_random_programs(const WeftTestMpi *mpi)
{
    for (guint seed = 1; seed <= N_SEEDS; seed++) {
        g_autofree char *arguments = g_strdup_printf("%u 300", seed);

        weft_model_free(weft_test_record(mpi, mpi->many_ranks, "random", arguments));
        weft_test_assert_round_trips("trace/traces.otf2");

        g_autoptr(WeftModel) model = weft_test_load("exact.weftpack");
        weft_test_assert_ledgers(model);
    }
}

static void
test_other_programs(const WeftTestMpi *mpi)
{
    static const char *const programs[] = {"one-sided", "files"};

    for (guint i = 0; i < G_N_ELEMENTS(programs); i++) {
        weft_model_free(weft_test_record(mpi, 2, programs[i], ""));
        weft_test_assert_round_trips("trace/traces.otf2");
    }
}

static void
test_examples(const WeftTestMpi *mpi)
{
    weft_test_do("for name in pi parallel-io; do '%s' -o $name '%s/examples/io/'$name.c " OWN_HEADER
                 " && weft record --pack -o $name.run -- '%s' -n 2 ./$name 1 || exit; done",
                 mpi->compiler, WEFT_SOURCE_FOLDER, mpi->launcher);

    g_autoptr(WeftModel) pi = weft_test_load("pi.run");
    g_autoptr(WeftModel) benchmark = weft_test_load("parallel-io.run");

    /* Fifty rounds on two ranks, and the result is written and read. */
    g_assert_cmpuint(pi->totals.accesses, ==, 102);
    /* Eight ways on two ranks, each with four writes and four reads. */
    g_assert_cmpuint(benchmark->totals.accesses, ==, 128);
}

static void
test_lammps(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged("ldd \"$(command -v lmp)\" | grep -q libmpi.so.40 && cp "
                                    "/usr/share/lammps/examples/melt/in.melt ."))
        return;
    weft_test_do("weft record -o trace -- '%s' -n 4 lmp -in in.melt -log none", mpi->launcher);
    weft_test_assert_round_trips("trace/traces.otf2");
}

/* So irregular that blocks end during the run. */
static void
test_random_as_it_goes(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");
    for (guint i = 0; i < 2; i++) {
        weft_test_do("weft record -f --pack --timing %s -o trace -- '%s' -n 2 ./random 5 6000 && "
                     "test \"$(ls trace)\" = traces.weftpack",
                     i ? "exact" : "summary", mpi->launcher);

        g_autoptr(WeftModel) model = weft_test_load("trace");
        g_assert_cmpint(model->are_times_reconstructed, ==, !i);
        weft_test_assert_ledgers(model);
    }
}

/* A summary has the same events whatever the segments were, so all three go through one. */
static void
test_same_as_in_full(const WeftTestMpi *mpi)
{
    static const char *const options[] = {"", "--pack", "--pack --timing exact"};

    weft_test_compile(mpi, "long-run", OWN_HEADER);
    for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *difference = weft_test_dup_output(
            "weft record -f %s -o trace -- '%s' -n 2 ./long-run 12000 && weft pack trace -o packed "
            "&& weft unpack -f packed -o again && for rank in 0 1; do otf2-print -L $rank "
            "again/traces.otf2; done | awk '{ $3 = \"\"; print }' >events-%u && diff events-0 "
            "events-%u | head",
            options[i], mpi->launcher, i, i);

        g_assert_cmpstr(difference, ==, "");
    }
    weft_test_do("grep -c MEASUREMENT_ON_OFF events-1 | grep -x 12");
}

/* In full, its journals would have 12 MB. */
static void
test_killed_run(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");
    g_assert_cmpint(
        weft_test_record_unfinished(mpi, 2, "summary", "trace", "./ending crash 400000 alone"), !=,
        0);
    weft_test_do("test $(cat trace/journals/*.journal | wc -c) -lt 1500000");
    for (guint i = 0; i < 2; i++) {
        g_autoptr(WeftModel) model = weft_test_load("trace");
        g_autofree char *warnings = weft_test_dup_warnings(model);

        g_assert_cmpuint(model->totals.messages, ==, 800000);
        weft_assert_contains(warnings, "Calls that never return");
        weft_test_do("weft recover trace && test $(wc -c <trace/traces.weftpack) -lt 2000");
    }
}

static void
test_replacing(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");
    weft_test_do(
        "run() { '%s' -n 2 weft record -o trace \"$@\" -- ./ending well 3; } && run --pack "
        "&& ! run && run -f && ! test -e trace/traces.weftpack && run -f --pack && test "
        "\"$(ls trace)\" = traces.weftpack",
        mpi->launcher);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/packing/random-programs", test_random_programs);
    weft_test_add_for_each_mpi("/packing/other-programs", test_other_programs);
    weft_test_add_for_each_mpi("/packing/examples", test_examples);
    weft_test_add_for_mpi("/packing/lammps", &weft_test_openmpi, test_lammps);
    weft_test_add_for_each_mpi("/packing/random-as-it-goes", test_random_as_it_goes);
    weft_test_add_for_each_mpi("/packing/same-as-in-full", test_same_as_in_full);
    weft_test_add_for_mpi("/packing/killed-run", &weft_test_openmpi, test_killed_run);
    weft_test_add_for_mpi("/packing/replacing", &weft_test_openmpi, test_replacing);
    return weft_test_finish();
}

/* Scratch folders, the end of a job's time, deferring, and a real Slurm. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"

#include <stdlib.h>

#define WITH_SLURM "'" WEFT_TEST_PROGRAMS "/with-slurm'"
#define AWAIT_STALL "until test -e stalled.0 -a -e stalled.1; do sleep 0.1; done; sleep 0.2"

/* Rank 0 is in its last receive, and all that came before is there. */
static void
assert_stalled(const char *folder)
{
    g_autoptr(WeftModel) model = weft_test_load(folder);
    g_autofree char *json = weft_test_dup_output("weft report %s --json", folder);

    g_assert_cmpuint(model->totals.messages, ==, 200);
    weft_assert_contains(json, "Rank 0 waits in MPI_Recv at stalled.c");
    weft_assert_contains(json, "for rank 1");
}

static void
test_scratch(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "-O2");
    weft_test_do(
        "weft record -o trace --scratch node/job -- '%s' -n 2 ./random 3 5000 && rmdir node/job",
        mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    weft_test_assert_ledgers(model);
}

/* Without `weft record`, nothing but the ranks can save their journals. */
static void
stall_then(const WeftTestMpi *mpi, const char *settings, const char *way, const char *ending)
{
    weft_test_compile(mpi, "stalled", "");
    weft_test_do("rm -f ranks stalled.?; mkdir -p scratch && %s && mkdir -p $WEFT_JOURNALS && "
                 "export WEFT_JOURNALS WEFT_SCRATCH && "
                 "{ TMPDIR=$PWD/scratch WEFT_OWNER=a '%s' -n 2 "
                 "sh -c 'echo $$ >>ranks; LD_PRELOAD=\"%s/.libs/libweft-recorder.so\" exec "
                 "./stalled %s' >/dev/null 2>&1 & } && " AWAIT_STALL
                 " && ls $WEFT_JOURNALS >listed && for rank in $(cat ranks); do cat "
                 "/proc/$rank/maps; done >mapped && "
                 "%s; kill -KILL $(cat ranks); wait; rm -r scratch",
                 settings, mpi->launcher, WEFT_BUILD_FOLDER, way, ending);
    weft_test_do("test $(grep -c journal listed) = 2 && grep -q /scratch/weft- mapped && ! grep "
                 "/journals/ mapped");
}

static void
test_time_limit(const WeftTestMpi *mpi)
{
    stall_then(mpi, "WEFT_SCRATCH=$PWD/scratch WEFT_JOURNALS=$PWD/plain/journals", "sleep",
               "kill -TERM $(cat ranks); sleep 0.3");
    assert_stalled("plain");
    stall_then(mpi, "WEFT_SCRATCH=$PWD/scratch WEFT_JOURNALS=$PWD/handling/journals", "spin",
               "kill -TERM $(cat ranks) && until test -e handled.0 -a -e handled.1; do sleep 0.05; "
               "done; sleep 3");
    assert_stalled("handling");
}

/* FUSE counts as one, since DAOS, GlusterFS and SSHFS are mounted through it. The ranks get no
 * warning here. */
static void
test_network(const WeftTestMpi *mpi)
{
    if (!weft_test_require("mkdir server mounted && bindfs server mounted"))
        return;
    stall_then(mpi, "WEFT_JOURNALS=$PWD/mounted/trace/journals", "spin", "sleep 3");
    weft_test_do("weft recover mounted/trace; status=$?; fusermount -u mounted; exit $status");
    assert_stalled("server/trace");
}

static void
test_defer(const WeftTestMpi *mpi)
{
    static const char *const lines[] = {
        "weft record --defer -o trace -- '%s' -n 2 ./random 5 300 2>&1",
        "'%s' -n 2 weft record --defer --scratch scratch -o trace -- ./random 5 300 2>&1"};

    weft_test_compile(mpi, "random", "");
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = g_strdup_printf(lines[i], mpi->launcher);
        g_autofree char *told = weft_test_dup_output("rm -rf trace; %s", line);

        weft_assert_contains(
            told, "weft: The journals are saved. Finish the trace with: weft recover trace\n");
        weft_test_do("test \"$(ls trace)\" = journals && ! find trace -name '*.part' | grep . && "
                     "weft recover trace");

        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
        weft_test_assert_ledgers(model);
    }
}

static gboolean
has_slurm(void)
{
    return weft_test_require_packaged(
        "command -v slurmctld slurmd && test $(id -u) = 0 && unshare --net "
        "--uts ip link set lo up");
}

static void
test_slurm(const WeftTestMpi *mpi)
{
    static const char *const folders[] = {"outside", "inside", "unexported"};

    if (!has_slurm())
        return;
    weft_test_compile(mpi, "random", "");
    g_assert_true(g_file_set_contents(
        "job",
        "#!/bin/sh -e\n"
        "weft record -o outside -- srun --mpi=pmix ./random 9 300\n"
        "srun --mpi=pmix weft record -o inside --scratch scratch -- ./random 9 300\n"
        "SLURM_EXPORT_ENV=OMPI_MCA_btl,OMPI_MCA_mpi_yield_when_idle weft record -o unexported -- "
        "srun --mpi=pmix ./random 9 300\n",
        -1, NULL));
    weft_test_do(WITH_SLURM " sbatch --wait -n 3 -o log job || { cat log >&2; exit 1; }");
    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autoptr(WeftModel) model = weft_test_load_recorded(folders[i]);
        g_autofree char *json = weft_test_dup_output("weft info %s --json", folders[i]);
        g_autofree char *count = weft_test_dup_output("cat ledger.* | grep -c ^message");

        g_assert_cmpuint(model->n_ranks, ==, 3);
        g_assert_cmpuint(model->warnings->len, ==, 0);
        g_assert_cmpuint(model->totals.messages, ==, strtoull(count, NULL, 10));
        weft_test_assert_text(json, "$.job", "1");
    }
}

/* Slurm ends a job that is cancelled just as one whose time is up, which takes minutes. */
static void
test_slurm_limit(const WeftTestMpi *mpi)
{
    if (!has_slurm())
        return;
    weft_test_compile(mpi, "stalled", "");
    g_assert_true(g_file_set_contents(
        "jobs",
        "#!/bin/sh -e\n"
        "for line in 'weft record -o outside --scratch scratch -- srun --mpi=pmix' "
        "'srun --mpi=pmix weft record -o inside --scratch scratch --'; do\n"
        "    job=$(sbatch --parsable -n 2 -o log --wrap \"$line ./stalled spin\")\n    " AWAIT_STALL
        "\n"
        "    scancel $job\n"
        "    while squeue -h | grep -q .; do sleep 0.2; done\n"
        "    test ! -e scratch\n"
        "    rm stalled.0 stalled.1 handled.0 handled.1\n"
        "done\n",
        -1, NULL));
    weft_test_do(WITH_SLURM " sh -e jobs");
    assert_stalled("outside");
    assert_stalled("inside");
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/batch/scratch", test_scratch);
    weft_test_add_for_each_mpi("/batch/time-limit", test_time_limit);
    weft_test_add_for_mpi("/batch/network", &weft_test_openmpi, test_network);
    weft_test_add_for_each_mpi("/batch/defer", test_defer);
    weft_test_add_for_mpi("/batch/slurm", &weft_test_openmpi, test_slurm);
    weft_test_add_for_mpi("/batch/slurm-limit", &weft_test_openmpi, test_slurm_limit);
    return weft_test_finish();
}

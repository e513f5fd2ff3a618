/* Traces that no run of Weft's recorder gives: other producers', and ones that cannot be true. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/script.h"

#define HOUR "3600000000000"

/* Packs the script for two ranks, and records its replay into ./trace. */
static WeftTestRun *
replay(const WeftTestMpi *mpi, const char *options, const char *script)
{
    g_autofree char *folder = weft_script_write(2, script);

    weft_test_do("rm -f packed && weft pack '%s' -o packed --timing exact", folder);
    return weft_test_run("weft record --force -o trace -- '%s' -n 2 weft replay packed %s",
                         mpi->launcher, options);
}

/* Communicators that nobody makes, records outside any call, and lengths that are garbage. */
static void
test_other_producer(const WeftTestMpi *mpi)
{
    g_autoptr(WeftTestRun) run = replay(
        mpi, "",
        "0: 1 send 0 0 5 900000; 2 recv 0 0 5 1; 3 enter mpi_irecv_; 4 post 1; 5 leave mpi_irecv_;"
        " 6 send 0 3 6 7; 7 send 1 1 9 3; 8 enter MPI_Wait; 9 irecv 0 3 8 99999999999999 1;"
        " 10 leave MPI_Wait; 11 begin; 12 end 1 1 0 64 0\n"
        "1: 1 send 1 0 5 800000; 2 recv 1 0 5 0; 3 recv 0 3 6 7; 4 send 0 3 8 11; 5 begin;"
        " 6 end 1 1 0 0 24");

    g_assert_cmpint(run->status, ==, 0);
    weft_assert_contains(run->err, "partners are not in the trace: 1.");
    weft_test_assert_rows("messages", "{ print $1, $2, $4, $5 | \"sort\" }",
                          "0 1 5 900000\n0 1 6 7\n1 0 5 800000\n1 0 8 11\n");
    /* The member's size counts, once for each rank. */
    weft_test_assert_rows("collectives", "{ print $1, $3, $5 }", "Bcast 0 48\n");
}

/* With its computation, this would outlast the test. */
static void
test_without_computation(const WeftTestMpi *mpi)
{
    g_autoptr(WeftTestRun) run =
        replay(mpi, "--compute 0 --json",
               "0: 0 send 1 1 0 4; " HOUR " send 1 1 0 4\n1: 0 recv 0 1 0 4; 1 recv 0 1 0 4");

    g_assert_cmpint(run->status, ==, 0);
    weft_assert_contains(run->out, "\"recorded_s\" : 3600");
    weft_assert_contains(run->out, "\"messages\" : 2,");
}

/* Rank 1's events end in its second receive, while rank 0 has two more rounds. */
static void
test_uneven_ends(const WeftTestMpi *mpi)
{
    g_autoptr(WeftTestRun) run = replay(
        mpi, "--json",
        "0: 0 enter MPI_Init; 0 leave MPI_Init; 0 send 1 1 0 4; 3 recv 1 1 0 4; 4 send 1 1 0 4; 7 "
        "recv 1 1 0 4; 8 send 1 1 0 4;"
        "11 recv 1 1 0 4; 12 enter MPI_Recv\n"
        "1: 0 enter MPI_Init; 0 leave MPI_Init; 1 recv 0 1 0 4; 2 send 0 1 0 4; 3 enter MPI_Recv");

    g_assert_cmpint(run->status, ==, 0);
    weft_assert_contains(run->out, "\"messages\" : 2,");
    weft_assert_contains(run->out, "\"complete\" : false");
}

/* Each rank receives what the other sends only afterwards. */
static void
test_cycle(const WeftTestMpi *mpi)
{
    g_autoptr(WeftTestRun) run =
        replay(mpi, "--timeout 0.5",
               "0: 0 recv 1 1 0 4; 1 send 1 1 0 4\n1: 0 recv 0 1 0 4; 1 send 0 1 0 4");

    g_assert_cmpint(run->status, !=, 0);
    weft_assert_contains(run->err, "the replay gives up");
}

static void
test_huge_sizes(const WeftTestMpi *mpi)
{
    g_autoptr(WeftTestRun) message =
        replay(mpi, "", "0: 0 send 1 1 0 900000000000000\n1: 0 recv 0 1 0 900000000000000");
    g_autoptr(WeftTestRun) collective = replay(
        mpi, "",
        "0: 0 begin; 1 end 11 1 -1 900000000000000\n1: 0 begin; 1 end 11 1 -1 900000000000000");

    g_assert_cmpint(message->status, ==, 1);
    weft_assert_contains(message->err, "more than this machine can give");
    g_assert_cmpint(collective->status, ==, 1);
    weft_assert_contains(collective->err, "more than this machine’s memory");
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/odd-traces/other-producer", test_other_producer);
    weft_test_add_for_each_mpi("/odd-traces/without-computation", test_without_computation);
    weft_test_add_for_mpi("/odd-traces/uneven-ends", &weft_test_mpich, test_uneven_ends);
    weft_test_add_for_mpi("/odd-traces/cycle", &weft_test_mpich, test_cycle);
    weft_test_add_for_mpi("/odd-traces/huge-sizes", &weft_test_mpich, test_huge_sizes);
    return weft_test_finish();
}

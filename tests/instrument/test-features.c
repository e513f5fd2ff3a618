/* The corners of MPI, and the structure that a program gives its trace. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "layout/details/details.h"

static void
assert_no_warnings(const WeftModel *model)
{
    g_autofree char *warnings = weft_test_dup_warnings(model);

    g_assert_cmpstr(warnings, ==, "");
}

static void
test_corners(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = weft_test_record(mpi, mpi->many_ranks, "corners", "");

    weft_test_assert_ledgers(model);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Bcast"), ==, 3 * mpi->many_ranks);
    g_assert_cmpuint(model->n_topologies, ==, 3);
    g_assert_true(!model->topologies[0].is_graph && model->topologies[1].is_graph);
    g_assert_cmpuint(model->topologies[1].edges.end, ==, mpi->many_ranks);
    for (WeftRow edge = 0; edge < mpi->many_ranks; edge++)
        g_assert_cmpuint(model->edges[edge].destination, ==,
                         (model->edges[edge].source + 1) % mpi->many_ranks);
    g_assert_cmpuint(model->topologies[2].edges.end - model->topologies[2].edges.first, ==, 2);
}

static void
test_one_sided(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = weft_test_record(mpi, 2, "one-sided", "");
    g_autoptr(WeftDetails) details = weft_details_new(model);

    weft_details_describe(details, weft_subject_for_end((WeftMessageEnd){1, WEFT_TRANSFERS, 1}), 0);

    g_autofree char *text = weft_details_dup_text(details);
    assert_no_warnings(model);
    weft_test_assert_rows("transfers", "$1 == 1 && $7 > $6 { printf \"%s %s %s; \", $2, $3, $5 }",
                          "0 put 8; 0 get 12; 0 atomic 16; 0 get 20; 0 atomic 24; 0 atomic 4; ");
    weft_assert_contains(text, "Get from rank 0 by rank 1\nFrom: rank 0\nSize: 12 B");
}

static void
test_files(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = weft_test_record(mpi, 2, "files", "");
    g_autofree char *view = weft_test_dup_output("otf2-print trace/traces.otf2");
    g_autofree char *size = weft_test_dup_output("expr $(wc -c <data) - 36");
    g_autofree char *last = g_strdup_printf("read %s 36", g_strchomp(size));

    assert_no_warnings(model);
    g_assert_cmpuint(model->n_collectives, ==, 2);
    /* The ordered accesses lie after 5 + 5 and 6 + 6 ints. The strided one is its view's fourth. */
    weft_test_assert_rows(
        "io",
        "$1 == 1 && $2 ~ /.data$/ && $3 == \"write\" && $7 > $6 { printf \"%s+%s \", $4, $5 }",
        "1000+4 1100+8 1108+12 1200+16 2020+20 +24 2116+28 3044+32 ");
    weft_test_assert_rows("io", "$1 == 0 && $3 == \"read\" { printf \"%s %s %s\", $3, $4, $5 }",
                          last);
    weft_assert_contains(view, "vector(4 2 8;;4)");
}

static void
test_structure(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = weft_test_record(mpi, 2, "structure", "");
    g_autofree char *line = weft_test_dup_output(
        "grep -n 'the site' '%s/structure.c' | sed 's/:.*/ send_ints/'", WEFT_TEST_PROGRAMS);

    assert_no_warnings(model);
    weft_test_assert_rows("messages", "{ printf \"%s \", $5 }", "4 20 ");
    weft_test_assert_rows("collectives", "{ printf \"%s %s; \", $1, $4 }",
                          "Bcast 1; Allreduce 2; ");
    weft_test_assert_rows("markers", "{ printf \"%s \", $3 }", "\047=polled \047=polled ");
    weft_test_assert_rows(
        "calls",
        "$1 == 0 && $4 ~ /whole|polling|Init|Iprobe/ && !seen[$4]++ { printf \"%s %s; \", $3, $4 }",
        "0 whole; 1 MPI_Init; 1 polling; 2 MPI_Iprobe; ");
    weft_test_assert_rows(
        "calls", "$1 == 0 && $4 == \"MPI_Iprobe\" { n += $7; rows++ } END { print n, rows < 4000 }",
        "20000 1\n");
    weft_test_assert_rows(
        "calls", "$4 == \"MPI_Send\" && $9 ~ /structure.c$/ && !n++ { print $10, $8 }", line);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Send"), <, 1000);

    /* Without the recorder the annotations do nothing. */
    weft_test_do("'%s' -n 2 ./structure && test ! -e weft-trace", mpi->launcher);
}

static void
test_threads(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = weft_test_record(mpi, 2, "threads", "");

    assert_no_warnings(model);
    g_assert_cmpuint(model->n_locations, ==, 10);
    g_assert_cmpuint(model->totals.messages, ==, 2 * (4 * 100 + 3));
    weft_test_assert_rows(
        "messages",
        "$5 != 4 * (n[$1 \" \" $4] < 100 ? n[$1 \" \" $4] : 1) { print } { n[$1 \" \" $4]++ }", "");
    weft_test_assert_rows("collectives", "{ print $1, $4 }", "Allreduce 2\n");
}

static void
test_beyond(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "beyond", "");
    /* Open MPI's shared memory does not reach a spawned process. */
    weft_test_do("OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo weft record -o trace -- "
                 "'%s' -n 1 ./beyond",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");

    g_assert_cmpuint(model->warnings->len, ==, 1);
    weft_assert_contains(model->warnings->pdata[0], weft_test_count_calls(model, "MPI_Comm_spawn")
                                                        ? "spawned"
                                                        : "MPI_Isendrecv");
}

static void
check_swap(const WeftTestMpi *mpi, const char *source, const char *function)
{
    weft_test_do("weft record --force -o trace -- '%s' -n 2 ./swap", mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autofree char *site = weft_test_dup_output(
        "grep -n 'the site' '%s/%s' | sed 's/:.*/ %s 1 6/'", WEFT_TEST_PROGRAMS, source, function);

    assert_no_warnings(model);
    g_assert_cmpuint(model->totals.message_bytes, ==, 6 * 40);
    g_assert_cmpuint(model->n_collectives, ==, 1);
    g_assert_cmpuint(model->collectives[0].bytes, ==, 4 * 40);
    weft_test_assert_rows("calls",
                          "$4 == \"MPI_Send\" { n[$10 \" \" $8 \" \" $3]++ } END { for (site in n) "
                          "print site, n[site] }",
                          site);
}

/* NULL after skipping the test. */
static char *
dup_compiler(const WeftTestMpi *mpi, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(mpi->compiler, "mpicc", -1);
    g_autofree char *compiler = g_strjoinv(name, parts);
    g_autofree char *probe = g_strdup_printf("'%s' --version", compiler);

    return weft_test_require(probe) ? g_steal_pointer(&compiler) : NULL;
}

static void
test_fortran(const WeftTestMpi *mpi)
{
    static const int bindings[] = {77, 90, 2008};
    g_autofree char *compiler = dup_compiler(mpi, "mpif90");

    for (guint i = 0; compiler && i < G_N_ELEMENTS(bindings); i++) {
        g_autofree char *probe =
            g_strdup_printf("printf 'use mpi\\nend\\n' >probe.f90 && '%s' -c probe.f90", compiler);

        /* A module serves only the compiler that made it. */
        if (i == 1 && !weft_test_require(probe))
            return;
        weft_test_do(
            "'%s' -g -w -DBINDING=%d -o swap '%s/src/instrument/weft.f90' '%s/swap.F90' -ldl",
            compiler, bindings[i], WEFT_SOURCE_FOLDER, WEFT_TEST_PROGRAMS);
        check_swap(mpi, "swap.F90", "swap");
    }
}

static void
test_cxx(const WeftTestMpi *mpi)
{
    g_autofree char *compiler = dup_compiler(mpi, "mpicxx");

    if (compiler) {
        weft_test_do("'%s' -g -O2 -I'%s/src/instrument' -o swap '%s/swap.cpp' -ldl", compiler,
                     WEFT_SOURCE_FOLDER, WEFT_TEST_PROGRAMS);
        check_swap(mpi, "swap.cpp", "pair::swap(int)");
    }
}

static void
test_python(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged("/usr/bin/python3 -c 'from mpi4py import MPI; assert "
                                    "MPI.get_vendor()[0] == \"Open MPI\"'"))
        return;
    weft_test_do("weft record -o trace -- '%s' -n 2 /usr/bin/python3 -c 'from mpi4py.MPI import "
                 "COMM_WORLD as world'"
                 "'; assert world.sendrecv([world.rank], 1 - world.rank) == [1 - world.rank]'",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    assert_no_warnings(model);
    g_assert_cmpuint(model->totals.messages, ==, 2);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Mprobe"), ==, 2);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/features/corners", test_corners);
    weft_test_add_for_each_mpi("/features/one-sided", test_one_sided);
    weft_test_add_for_each_mpi("/features/files", test_files);
    weft_test_add_for_each_mpi("/features/structure", test_structure);
    weft_test_add_for_each_mpi("/features/threads", test_threads);
    weft_test_add_for_each_mpi("/features/beyond", test_beyond);
    weft_test_add_for_each_mpi("/features/fortran", test_fortran);
    weft_test_add_for_each_mpi("/features/c++", test_cxx);
    weft_test_add_for_mpi("/features/python", &weft_test_openmpi, test_python);
    return weft_test_finish();
}

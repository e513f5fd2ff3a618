/* Folders, launches and installations. */
#include "config.h"

#include "instrument/mpi-support.h"

static void
assert_ranks(const char *folder, guint n_ranks)
{
    g_autoptr(WeftModel) model = weft_test_load_recorded(folder);

    g_assert_cmpuint(model->n_ranks, ==, n_ranks);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Finalize"), ==, n_ranks);
    g_assert_cmpuint(model->warnings->len, ==, 0);
}

static void
test_never_overwrites(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");
    weft_test_do("weft record -- '%s' -n 2 ./random 1 5 && '%s' -n 3 weft record ./random 1 5 && "
                 "weft record ./random 1 5",
                 mpi->launcher, mpi->launcher);
    assert_ranks("weft-trace", 2);
    assert_ranks("weft-trace-2", 3);
    assert_ranks("weft-trace-3", 1);

    g_autoptr(WeftTestRun) refused =
        weft_test_run("'%s' -n 2 weft record -o weft-trace-2 -- ./random 1 5", mpi->launcher);
    g_assert_cmpint(refused->status, !=, 0);
    weft_assert_contains(refused->err, "--force");

    /* A run that records nothing does not cost the old trace. */
    weft_test_do("echo mine >weft-trace-2/notes && weft record --force -o weft-trace-2 -- true");
    assert_ranks("weft-trace-2", 3);
    weft_test_do("'%s' -n 2 weft record --force -o weft-trace-2 -- ./random 1 5 && test -e "
                 "weft-trace-2/notes && test ! -e weft-trace-2/traces/2.evt",
                 mpi->launcher);
    assert_ranks("weft-trace-2", 2);
}

static void
test_script_with_two_launches(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");

    g_autoptr(WeftTestRun) run =
        weft_test_run("weft record -o trace -- sh -c 'cd /; cd - && \"$0\" -n 2 ./random 1 9 && "
                      "\"$0\" -n 2 ./random 2 9; exit 5' '%s'",
                      mpi->launcher);
    g_autoptr(WeftModel) second = weft_test_load_recorded("trace/launch-2");

    g_assert_cmpint(run->status, ==, 5);
    weft_assert_contains(run->err, "trace/launch-2");
    assert_ranks("trace", 2);
    weft_test_assert_ledgers(second);
}

static void
test_moved_installation(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");
    weft_test_do("MAKEFLAGS= make -s -C '%s' install-exec DESTDIR=\"$PWD/root\" && mv \"$(dirname "
                 "\"root%s\")\" 'my prefix'",
                 WEFT_BUILD_FOLDER, WEFT_BINDIR);

    g_autofree char *preload = weft_test_dup_output(
        "LD_PRELOAD=libm.so.6 'my prefix/bin/weft' record -o trace -- '%s' -n 2 sh -c './random 1 "
        "5; "
        "grep -q \"my prefix.*recorder\" /proc/$$/maps && echo \"$LD_PRELOAD\"' | uniq",
        mpi->launcher);
    g_assert_cmpstr(preload, ==, "libweft-recorder.so:libm.so.6\n");
    assert_ranks("trace", 2);

    g_autoptr(WeftTestRun) run =
        weft_test_run("rm my*/lib*/weft/weft-%s.so && XDG_DATA_HOME=$PWD my*/bin/weft record -o "
                      "none -- '%s' -n 2 ./random 1 5",
                      mpi->name, mpi->launcher);
    g_assert_cmpint(run->status, ==, 0);
    weft_assert_contains(run->err, "Nothing was recorded. The program uses");
}

static void
test_users_own_tool(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");
    weft_test_compile(mpi, "tool", "-shared -fPIC");

    g_autofree char *output = weft_test_dup_output(
        "weft record -o trace -- '%s' -n 1 env LD_PRELOAD=./tool ./ending well 7", mpi->launcher);
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");

    g_assert_cmpstr(output, ==, "counted 7\ndone\n");
    g_assert_cmpuint(model->totals.messages, ==, 7);
}

static void
test_linked(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random",
                      "-L'" WEFT_BUILD_FOLDER "/.libs' -Wl,-rpath,'" WEFT_BUILD_FOLDER
                      "/.libs' -lweft-recorder ${LD_RUN_PATH:+-Wl,-rpath,$LD_RUN_PATH}");
    weft_test_do("'%s' -n 2 ./random 1 20", mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load("weft-trace");
    weft_test_assert_ledgers(model);
    weft_test_do("weft record -o trace -- '%s' -n 2 ./random 1 20", mpi->launcher);
    assert_ranks("trace", 2);
}

/* The other host is this one, reached through a stand-in for ssh that passes no variable on. */
static void
test_other_host(const WeftTestMpi *mpi)
{
    const gboolean is_open_mpi = mpi == &weft_test_openmpi;
    const char *options =
        is_open_mpi ? "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo "
                      "--mca plm_rsh_agent"
                    : "-localhost 127.0.0.1 -launcher ssh -launcher-exec";

    weft_test_compile(mpi, "random", "");
    weft_test_do("printf '%%s\\n' '#!/bin/sh' 'while [ \"${1#-}\" != \"$1\" ]; do shift; done' "
                 "shift 'mkdir -p far' "
                 "'exec env -i PATH=\"$PATH\" HOME=\"$HOME\" TMPDIR=\"$PWD/far\" sh -c \"$*\"' "
                 ">ssh && chmod +x ssh");
    if (is_open_mpi && g_getenv("WEFT_TEST_OPENMPI"))
        options = "--mca btl self,tcp --mca btl_tcp_if_include lo --prtemca plm_ssh_agent";
    weft_test_do(
        "weft record -o trace -- '%s' %s \"$PWD/ssh\" %s localhost,far-away -n 2 ./random 1 20",
        mpi->launcher, options, is_open_mpi ? "-x HOME -H" : "-hosts");
    weft_test_do("test -d far");
    assert_ranks("trace", 2);
}

/* What else it exported could replace a function of the program's. */
static void
test_exports(void)
{
    g_autofree char *others =
        weft_test_dup_output("nm -D --defined-only '%s/.libs/libweft-recorder.so' | awk '$3 !~ "
                             "/^(P?MPI_|GOMP_|omp_.*_lock_?$|ompt_start_tool|weft_|_)/'",
                             WEFT_BUILD_FOLDER);
    g_autofree char *needed =
        weft_test_dup_output("objdump -p '%s/.libs/libweft-recorder.so' '%s/weft' | grep NEEDED",
                             WEFT_BUILD_FOLDER, WEFT_BUILD_FOLDER);

    g_assert_cmpstr(others, ==, "");
    g_assert_true(!strstr(needed, "mpi") && !strstr(needed, "gtk"));
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/launching/never-overwrites", test_never_overwrites);
    weft_test_add_for_each_mpi("/launching/script-with-two-launches",
                               test_script_with_two_launches);
    weft_test_add_for_each_mpi("/launching/moved-installation", test_moved_installation);
    weft_test_add_for_each_mpi("/launching/users-own-tool", test_users_own_tool);
    weft_test_add_for_each_mpi("/launching/linked", test_linked);
    weft_test_add_for_each_mpi("/launching/other-host", test_other_host);
    g_test_add_func("/launching/exports", test_exports);
    return weft_test_finish();
}

/* A recorder-only Weft is built, installed, loaded as a module, and given its MPIs afterwards. */
#include "config.h"

#include "instrument/mpi-support.h"

#define BARE "PATH=$PWD/../prefix/bin:$PATH XDG_DATA_HOME=$PWD/data "

/* Once, for all tests. pkg-config is not told of GLib or anything else. */
static void
install(void)
{
    if (g_file_test("../prefix", G_FILE_TEST_EXISTS))
        return;

    /* Sources that were configured in place cannot be built elsewhere. */
    const gboolean needs_copy =
        g_file_test(WEFT_SOURCE_FOLDER "/config.status", G_FILE_TEST_EXISTS);
    if (needs_copy)
        weft_test_do("MAKEFLAGS= make -s -C '%s' distdir distdir=untouched >../log 2>&1 && mv "
                     "'%s/untouched' ..",
                     WEFT_BUILD_FOLDER, WEFT_BUILD_FOLDER);
    weft_test_do(
        "mkdir ../build && cd ../build && mkdir packages && for package in libzstd otf2 "
        "otf2-backend; do "
        "cp \"$(pkg-config --variable pcfiledir $package)/$package.pc\" packages || true; done && "
        "PKG_CONFIG_LIBDIR=$PWD/packages '%s/configure' --enable-recorder-only --enable-werror "
        "--without-mpi "
        "--prefix=\"$PWD/../prefix\" CFLAGS=-O0 >log 2>&1",
        needs_copy ? "../untouched" : WEFT_SOURCE_FOLDER);
    weft_test_do("cd ../build && MAKEFLAGS= make -s -j$(nproc) >log && MAKEFLAGS= make -s install "
                 ">log 2>&1");
}

static void
test_needs(const WeftTestMpi *mpi)
{
    install();

    g_autofree char *others = weft_test_dup_output(
        "readelf -d ../prefix/bin/* ../prefix/lib/weft/*.so | sed -n "
        "'s/.*NEEDED.*\\[\\(.*\\)\\.so.*/\\1/p' | "
        "grep -vxE 'lib(c|gcc_s|m|dl|rt|pthread|zstd|otf2|open-trace-format2)|ld-.*' || true");
    g_autoptr(WeftTestRun) run = weft_test_run(BARE "weft report trace");
    g_autoptr(WeftTestRun) wrong = weft_test_run(BARE "weft record --sampel 1 -- true");
    g_autofree char *help = weft_test_dup_output(BARE "weft record --help");

    g_assert_cmpstr(others, ==, "");
    weft_assert_contains(run->err, "only the recorder");
    g_assert_cmpint(wrong->status, ==, 2);
    weft_assert_contains(wrong->err, "Unknown option --sampel");
    weft_assert_contains(help, "--hang-after=TIME");
}

static void
test_module(const WeftTestMpi *mpi)
{
    if (!weft_test_require("test -e /usr/share/modules/init/sh"))
        return;
    install();

    g_autofree char *found = weft_test_dup_output(
        "PATH=/usr/bin:/bin; . /usr/share/modules/init/sh; module use ../prefix/share/modulefiles "
        "&& module load weft && "
        "test \"$(command -v weft)\" -ef ../prefix/bin/weft && weft --version && pkg-config "
        "--modversion weft && "
        "module unload weft && ! test \"$(command -v weft)\" -ef ../prefix/bin/weft");
    g_assert_cmpstr(found, ==, "weft " PACKAGE_VERSION "\n" PACKAGE_VERSION "\n");
}

static void
test_adding(const WeftTestMpi *mpi)
{
    static const char *const lines[] = {
        BARE "weft record -f -o trace --sample 100Hz -- '%s' -n 2 ./random 4 300",
        BARE "'%s' -n 2 weft record -f -o trace --scratch scratch -- ./random 4 300",
        BARE "weft record -f -o trace --defer -- '%s' -n 2 ./random 4 300 && ../prefix/bin/weft "
             "recover trace"};

    install();
    weft_test_compile(mpi, "random", "");

    g_autofree char *lacking = weft_test_dup_output(
        BARE "weft record -o trace -- '%s' -n 2 ./random 4 3 2>&1", mpi->launcher);
    weft_assert_contains(lacking, "weft add-mpi");
    weft_test_do(BARE "weft add-mpi %s '%s'", mpi == &weft_test_mpich ? "--user" : "",
                 mpi->compiler);
    g_assert_cmpint(g_file_test("data/weft/recorders", G_FILE_TEST_IS_DIR), ==,
                    mpi == &weft_test_mpich);
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = g_strdup_printf(lines[i], mpi->launcher);

        weft_test_do("%s", line);

        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
        g_ptr_array_set_size(model->warnings, i == 0 ? 0 : (int)model->warnings->len);
        weft_test_assert_ledgers(model);
    }
    weft_test_do("weft dump trace --table calls | grep -q exchange");

    /* What it cannot finish, a full one does. */
    weft_test_do(BARE "weft record -o totals --summary -- '%s' -n 2 ./random 4 300", mpi->launcher);
    weft_test_do("weft recover totals && weft info totals | grep -q 'only totals'");
}

static void
test_bad_compiler(void)
{
    static const char *const cases[][2] = {{"no-such-mpicc", "Cannot run “no-such-mpicc”"},
                                           {"false", "cannot build an MPI program"}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run =
            weft_test_run("XDG_DATA_HOME=$PWD weft add-mpi --user %s", cases[i][0]);

        g_assert_cmpint(run->status, ==, 1);
        weft_assert_contains(run->err, cases[i][1]);
        weft_test_do("rmdir weft/recorders");
    }
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_mpi("/installing/needs", &weft_test_openmpi, test_needs);
    weft_test_add_for_mpi("/installing/module", &weft_test_openmpi, test_module);
    weft_test_add_for_each_mpi("/installing/adding", test_adding);
    g_test_add_func("/installing/bad-compiler", test_bad_compiler);
    return weft_test_finish();
}

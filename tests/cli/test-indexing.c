/* `weft index`, and what the other commands do with an index. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/tangle.h"

#include <unistd.h>

#define INDEX "/traces.weftindex"

/* A copy of the same name goes to the folder "plain". */
static char *
write_indexed(void)
{
    char *trace = weft_tangle_write(2);

    weft_test_do("mkdir -p plain && cp -r %s plain && weft index %s 2>/dev/null", trace, trace);
    return trace;
}

static void
assert_as_plain(const char *trace)
{
    g_autofree char *copy = g_strconcat("plain/", trace, NULL);

    weft_assert_same_outputs(copy, trace);
}

static void
assert_listing(const char *folder, const char *expected)
{
    g_autofree char *found = weft_test_dup_output("ls -A %s | grep -v '^columns-' | xargs", folder);

    g_assert_cmpstr(g_strchomp(found), ==, expected);
}

static void
test_planning(void)
{
    weft_test_do("generate even 16 400000");

    g_autofree char *plan = weft_test_dup_output("weft index even --dry-run");
    assert_listing("even", "traces traces.def traces.otf2");

    g_autofree char *result = weft_test_dup_output("weft index even");
    const double planned = g_ascii_strtod(strstr(plan, "about ") + strlen("about "), NULL);
    const double written = g_ascii_strtod(strstr(result, ": ") + 1, NULL);
    weft_assert_contains(plan, "MB in “even" INDEX "”");
    weft_assert_contains(result, "MB");
    g_assert_cmpfloat(ABS(planned / written - 1), <, 0.15);

    g_autoptr(WeftTestRun) again = weft_test_run("weft index even");
    weft_assert_contains(again->err, "is up to date");
    weft_test_do("weft index even --remove");
    assert_listing("even", "traces traces.def traces.otf2");
}

static void
test_rebuilding(void)
{
    static const char *const cases[][2] = {
        {"touch traces/*.evt", "has changed since"},
        {"touch traces.def", "has changed since"},
        {"rm ." INDEX "/columns-0", "is damaged"},
        {"rm ." INDEX "/model", "is damaged"},
        {"truncate -s -8 ." INDEX "/model", "is damaged"},
        {"printf Weft | dd of=." INDEX "/columns-0 bs=1 seek=999 conv=notrunc", "is damaged"},
        {"printf X | dd of=." INDEX "/model bs=1 seek=8 conv=notrunc", "another version"},
    };
    g_autofree char *trace = write_indexed();

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run =
            weft_test_run("(cd %s && %s) 2>/dev/null && weft info %s", trace, cases[i][0], trace);
        g_autoptr(WeftTestRun) next = weft_test_run("weft index %s", trace);

        weft_assert_contains(run->err, cases[i][1]);
        weft_assert_contains(run->out, INDEX);
        weft_assert_contains(next->err, "is up to date");
    }
    assert_listing(trace, "traces traces.def traces.otf2 traces.weftindex");
    assert_as_plain(trace);
}

/* Of each view that needs a diagnosis or a summary. */
static char *
dup_pictures(const char *folder, const char *trace)
{
    return weft_test_dup_output(
        "for view in pattern io logical iterations graph hang matrix profile "
        "statistics communicators; do weft export %s%s --view $view --size 500x400 "
        "-o view.png 2>/dev/null && cksum <view.png || exit; done",
        folder, trace);
}

static void
test_stored_report(void)
{
    g_autofree char *trace = write_indexed();
    g_autofree char *index = g_strconcat(trace, INDEX, NULL);

    assert_listing(index, "model");
    weft_test_do("weft report %s 2>/dev/null", trace);
    assert_listing(index, "model report waits");
    weft_test_do("weft index %s --report 2>/dev/null && touch mark", trace);
    assert_listing(index,
                   "communicators logical-time matrix model profile report statistics waits");
    assert_as_plain(trace);

    g_autofree char *expected = dup_pictures("plain/", trace);
    g_autofree char *found = dup_pictures("", trace);
    g_assert_cmpstr(found, ==, expected);
    /* Nothing was worked out and stored again. */
    weft_test_do("test -z \"$(find %s -cnewer mark)\"", index);

    weft_test_do("for name in report waits profile; do printf Weft | dd of=%s/$name bs=1 seek=200 "
                 "conv=notrunc 2>/dev/null; done",
                 index);
    assert_as_plain(trace);
}

static void
test_places(void)
{
    g_autofree char *trace = weft_tangle_write(3);
    g_autofree char *chosen = weft_test_dup_output(
        "weft index %s --index-dir 'else where' 2>/dev/null && weft info %s 2>/dev/null", trace,
        trace);

    /* It is found again without the option. */
    g_assert_true(g_regex_match_simple("Index +/.*/else where/", chosen, 0, 0));
    assert_listing(trace, "traces traces.def traces.otf2");
    weft_test_do("weft index %s --remove 2>/dev/null", trace);
    assert_listing("'else where'", "");
    assert_listing("cache/weft/indexes", "");

    /* One that is asked for is built beside any other, and is then the one that is used. */
    g_autofree char *second =
        weft_test_dup_output("{ weft index %s && weft index %s --index-dir second; } >/dev/null && "
                             "weft info %s && weft index %s --remove",
                             trace, trace, trace, trace);
    weft_assert_contains(second, "/second/");

    /* Root may write anywhere, unless it gives that up. */
    const char *as_user = getuid() == 0 ? "setpriv --bounding-set -dac_override" : "";
    g_autofree char *probe = g_strconcat(as_user, " true", NULL);
    if (!weft_test_require(probe))
        return;

    g_autofree char *cached = weft_test_dup_output(
        "chmod a-w %s; %s weft index %s 2>/dev/null; chmod u+w %s; weft info %s 2>/dev/null", trace,
        as_user, trace, trace, trace);
    g_assert_true(g_regex_match_simple("Index +/.*/cache/weft/indexes/", cached, 0, 0));
}

static void
test_moved(void)
{
    g_autofree char *trace = weft_tangle_write(2);

    weft_test_do("rm %s/traces/$(ls %s/traces | grep evt | head -1) && "
                 "weft index %s 2>/dev/null && mv %s moved",
                 trace, trace, trace, trace);

    g_autoptr(WeftTestRun) run = weft_test_run("weft info moved");
    g_assert_true(g_regex_match_simple("Trace +moved\n(.*\n)?Index", run->out, 0, 0));
    weft_assert_contains(run->err, "warning: “moved/traces/");
    g_assert_null(strstr(run->err, "will take"));
}

static void
test_interruption(void)
{
    g_autofree char *trace = write_indexed();

    /* A file may not grow, as on a full disk. The earlier index stays. */
    g_autoptr(WeftTestRun) full = weft_test_run("ulimit -f 8; weft index %s --force", trace);
    g_autoptr(WeftTestRun) after = weft_test_run("weft index %s", trace);
    g_assert_cmpint(full->status, ==, 1);
    weft_assert_contains(full->err, INDEX "”: File too large");
    weft_assert_contains(after->err, "is up to date");

    /* It is killed at the last moment, as it would put the index in place. */
    weft_test_do(
        "printf '%%s\\n' '#include <signal.h>' 'int rename(void) { return raise(SIGKILL); }' | "
        "cc -w -shared -fPIC -x c -o fatal.so -");

    g_autoptr(WeftTestRun) killed = weft_test_run(
        "weft index %s --remove; LD_PRELOAD=$PWD/fatal.so weft index %s; ls %s; weft info %s",
        trace, trace, trace, trace);
    weft_assert_contains(killed->out, "traces.weftindex.part-");
    g_assert_null(strstr(killed->out, "Index"));
    weft_test_do("weft index %s 2>/dev/null", trace);
    assert_listing(trace, "traces traces.def traces.otf2 traces.weftindex");
}

/* In memory, its model and report alone would take over 100 MB. */
static void
test_bounded_heap(void)
{
    weft_test_do("generate large 16 6000000");

    g_autofree char *expected = weft_test_dup_output("weft report large --json");
    g_autoptr(WeftTestRun) run = weft_test_run(
#ifndef __SANITIZE_ADDRESS__
        "ulimit -d 80000; "
#endif
        "weft report large --json --jobs 2 --memory 80MB");
    weft_assert_contains(run->err, "may not fit in memory");
    g_assert_cmpstr(run->out, ==, expected);
    assert_listing("large", "traces traces.def traces.otf2 traces.weftindex");
    weft_test_do("rm -r large");
}

static void
test_wrong_usage(void)
{
    static const char *const cases[][2] = {
        {"weft index t --jobs 0", "--jobs"},
        {"weft info t --memory 8", "at least 1MiB"},
        {"WEFT_JOBS=many weft report t", "WEFT_JOBS"},
        {"weft index t --remove --report", "--remove"},
        {"weft index", "Name a trace"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("%s", cases[i][0]);

        g_assert_cmpint(run->status, ==, 2);
        weft_assert_contains(run->err, cases[i][1]);
    }
}

/* The ranks of the program pause at different points. */
static void
test_launcher(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) expected = weft_test_record(mpi, 2, "structure", "");

    weft_test_do("mkdir plain && cp -r trace plain && %s -n 3 weft index trace --report",
                 mpi->launcher);

    g_autoptr(WeftModel) found = weft_test_load("trace");
    g_assert_nonnull(found->index);
    weft_test_do("test -e trace" INDEX "/columns-0 && test -e trace" INDEX "/report");
    weft_assert_same_matching(expected, found);
    assert_as_plain("trace");

    g_autoptr(WeftTestRun) missing = weft_test_run("%s -n 2 weft index nothing", mpi->launcher);
    g_assert_cmpint(missing->status, ==, 1);
    weft_assert_contains(missing->err, "“nothing”");
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    g_test_add_func("/indexing/planning", test_planning);
    g_test_add_func("/indexing/rebuilding", test_rebuilding);
    g_test_add_func("/indexing/stored-report", test_stored_report);
    g_test_add_func("/indexing/places", test_places);
    g_test_add_func("/indexing/moved", test_moved);
    g_test_add_func("/indexing/interruption", test_interruption);
    g_test_add_func("/indexing/bounded-heap", test_bounded_heap);
    g_test_add_func("/indexing/wrong-usage", test_wrong_usage);
    weft_test_add_for_each_mpi("/indexing/launcher", test_launcher);
    return weft_test_finish();
}

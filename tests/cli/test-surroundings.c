/* Odd paths, locales, names and disks change no result, and lose no file. */
#include "config.h"

#include "layout/view.h"
#include "support/json.h"
#include "support/script.h"

#include <stdio.h>
#include <unistd.h>

/* A script has no semicolon or at sign in a name. */
#define HOSTILE "=cmd|'<b>&\"\\../\033[31m\377"
#define SHOWN "=cmd|'<b>&\"\\../␛[31m�"
#define SCRIPT                                                                                     \
    "counter 0 0 " HOSTILE "\nclass 0\n"                                                           \
    "0: 0 metric 0 1; 0 enter " HOSTILE "; 1500000000 metric 0 9; 1500000000 leave " HOSTILE ";"   \
    "1500000000 enter MPI_Send; 1500000010 send 1 1 7 64; 1500000020 leave MPI_Send;"              \
    "1500000030 access 1 8 0 0; 1500000040 accessed 8\n"                                           \
    "1: 0 enter MPI_Recv; 1500000050 recv 0 1 7 64; 1500000060 leave MPI_Recv"

/* Each writes the file or folder $o. */
static const struct {
    const char *name;
    const char *arguments;
} outputs[] = {
    {"a.png", "export $t -o $o"},
    {"a.svg", "export $t -o $o"},
    {"a.pdf", "export $t -o $o"},
    {"a.csv", "export $t --view profile -o $o"},
    {"a.dot", "export $t --view graph -o $o"},
    {"a.json", "export $t -o $o"},
    {"a.weftpack", "pack $t -f -o $o"},
    {"b.png", "compare $t $t -o $o"},
    {"c.png", "predict $t -o $o"},
    {"part", "export $t --to 1.6s -f -o $o/traces.otf2"},
    {"whole", "unpack run.weftpack -f -o $o"},
};

static void
assert_output(const char *expected, const char *line)
{
    g_autofree char *output = weft_test_dup_output("%s", line);

    g_assert_cmpstr(output, ==, expected);
}

static void
test_paths(void)
{
    static const char *const traces[] = {"'a b/$(x) Größe%s'", "link", "anchor.otf2",
                                         "link/../../link", "./-run"};
    g_autofree char *expected = weft_test_dup_output("weft dump run --table calls");

    weft_test_do("mkdir 'a b' 'o ü%%d' && cp -R run %s && cp -R run ./-run && ln -s %s link && "
                 "ln -s link/traces.otf2 anchor.otf2",
                 traces[0], traces[0]);
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *line = g_strdup_printf("weft dump %s --table calls", traces[i]);

        assert_output(expected, line);
        weft_test_do("weft index %s && weft info %s | grep weftindex && weft index %s --remove",
                     traces[i], traces[i], traces[i]);
    }
    for (guint i = 0; i < G_N_ELEMENTS(outputs); i++)
        weft_test_do("IFS=; t=%s o='o ü%%d/%s'; weft %s && test -s $o", traces[0], outputs[i].name,
                     outputs[i].arguments);
}

static void
test_output_links(void)
{
    assert_output("link 600 %PDF",
                  "mkdir figures && echo old >figures/1.pdf && chmod 600 figures/1.pdf "
                  "&& ln -s figures/1.pdf last.pdf && weft export run -o last.pdf && "
                  "test -L last.pdf && printf 'link %s ' $(stat -c %a figures/1.pdf) "
                  "&& head -c 4 figures/1.pdf");
    weft_test_assert_fails(1, "“pipe.png”: It is not a regular file",
                           "mkfifo pipe.png && weft export run -o pipe.png");
}

static void
test_read_only(void)
{
    const char *as_user = getuid() == 0 ? "setpriv --bounding-set -dac_override" : "";

    weft_test_do("mkdir fixed && cp -R run fixed && tar -C fixed -xzf '%s' journals-1 && "
                 "chmod -R a-w fixed",
                 WEFT_SOURCE_FOLDER "/tests/data/stored/journals.tar.gz");
    weft_test_do("cd fixed && for t in run journals-1; do %s weft report $t && "
                 "%s weft export $t -o ../fixed.png || exit; done && %s weft index run",
                 as_user, as_user, as_user);
    weft_test_assert_fails(1, "“fixed/a.png”: Permission denied",
                           "%s weft export run -o fixed/a.png", as_user);
    weft_test_assert_fails(1, "Permission denied", "%s weft recover fixed/journals-1", as_user);
    weft_test_do("chmod -R u+w fixed && weft recover fixed/journals-1");
}

#define GERMAN "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; "

static void
test_decimal_comma(void)
{
    static const char *const lines[] = {
        "weft dump run --table calls --from 0.5 --to 1.75s",
        "weft dump run --table regions",
        "weft dump run --table counters",
        "weft info run --json",
        "weft report run --json",
        "weft compare run run --json",
        "weft predict run --latency +1.5us --bandwidth 0.5GB/s --json",
        "weft export run -o l.json && cat l.json",
        "weft export run --view communicators -o l.csv && cat l.csv",
        "weft export run --view profile -o l.csv && cat l.csv",
        "weft export run --view matrix --measure rate -o l.csv && cat l.csv",
    };
    g_autoptr(WeftTestRun) made = weft_test_run("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");

    if (made->status != 0) {
        g_test_skip("the sources of the locales are not installed");
        return;
    }
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *expected = weft_test_dup_output("%s", lines[i]);
        g_autofree char *line = g_strconcat(GERMAN, lines[i], NULL);

        assert_output(expected, line);
    }
    weft_test_do(GERMAN
                 "weft info run | grep '1,5' && weft export run --size 85.5x60mm -o l.svg && "
                 "weft export run --view graph -o l.dot && "
                 "! grep -E '=\"?[0-9]+,[0-9]+(pt)?[]\" ]' l.svg l.dot");
}

static void
test_names(void)
{
    g_autofree char *report = weft_test_dup_output("weft report run --json");
    g_autofree char *chrome = weft_test_dup_output("weft export run -o n.json && cat n.json");
    g_autofree char *dot = weft_test_dup_output("weft export run --view graph -o n.dot; cat n.dot");
    g_autofree char *csv = weft_test_dup_output("weft dump run --table calls");
    g_autoptr(JsonNode) events = json_from_string(chrome, NULL);
    g_autofree char *again = json_to_string(events, FALSE);
    g_autofree char *text = weft_test_dup_output(
        "weft report run; weft info run; weft compare run run; weft predict run; "
        "for t in regions counters io; do weft dump run --table $t; done 2>&1");

    weft_test_assert_text(report, "$.critical_path.by_region[0].region", SHOWN);
    weft_assert_contains(again, "\"=cmd|'<b>&\\\"\\\\../␛[31m�\"");
    weft_assert_contains(dot, "=cmd|'<b>&amp;\\\"\\\\../␛[31m�");
    weft_assert_contains(csv, ",\"'=cmd|'<b>&\"\"\\../␛[31m�\",");
    weft_assert_contains(text, SHOWN);
    g_assert_true(g_utf8_validate(text, -1, NULL));
    g_assert_null(strchr(text, '\033'));

    for (const WeftView *const *view = weft_views; *view; view++) {
        if (*view == &weft_comparison_view)
            continue;
        weft_test_do("weft export run --view %s -o n.svg && ! grep -e '<b>' n.svg", (*view)->name);
        if ((*view)->write_table)
            weft_test_do("weft export run --view %s -o n.csv && ! grep -E '(^|,)\"?=' n.csv",
                         (*view)->name);
    }
}

/* Nothing in the folder changes, and nothing is added to it. Its files get another byte at their
 * ends, so that new ones would show. */
static void
spoil_each_output(const char *before, int status, const char *complaint)
{
    for (guint i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *folder = weft_test_dup_fresh_name();
        g_autofree char *line = g_strdup_printf("t=run o=%s/%s; ", folder, outputs[i].name);

        weft_test_do(
            "mkdir %s; %s weft %s && find %s -type f -exec truncate -s +1 {} + && cp -R %s %s.old",
            folder, line, outputs[i].arguments, folder, folder, folder);

        g_autoptr(WeftTestRun) run =
            weft_test_run("%s %s weft %s >/dev/null; exit $?", line, before, outputs[i].arguments);
        g_assert_cmpint(run->status, ==, status);
        weft_assert_contains(run->err, complaint);
        weft_test_do("diff -r %s %s.old >&2", folder, folder);
    }
}

static void
test_full_disk(void)
{
    spoil_each_output("ulimit -f 0;", 1, "File too large");
}

/* It comes at the first write to a file. */
static void
test_interruption(void)
{
    weft_test_do("cc -shared -fPIC -o interrupt.so '%s/tests/cli/programs/interrupt.c' -ldl",
                 WEFT_SOURCE_FOLDER);
    spoil_each_output("env --default-signal=INT LD_PRELOAD=$PWD/interrupt.so", 128 + SIGINT, "");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *folder = weft_script_write(2, SCRIPT);
    g_assert_cmpint(rename(folder, "run"), ==, 0);
    weft_test_do("weft pack run -o run.weftpack");
    g_test_add_func("/surroundings/paths", test_paths);
    g_test_add_func("/surroundings/output-links", test_output_links);
    g_test_add_func("/surroundings/read-only", test_read_only);
    g_test_add_func("/surroundings/decimal-comma", test_decimal_comma);
    g_test_add_func("/surroundings/names", test_names);
    g_test_add_func("/surroundings/full-disk", test_full_disk);
    g_test_add_func("/surroundings/interruption", test_interruption);
    return weft_test_finish();
}

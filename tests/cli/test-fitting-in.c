/* What other tools get from Weft, and what Weft says of files that are no trace. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"
#include "support/script.h"

/* The first message is sent before 1000, and the last received after 3000. */
#define RELAY                                                                                      \
    "0: 0 enter main; 100 enter MPI_Send; 100 send 1 1 7 11; 200 leave MPI_Send; "                 \
    "1200 enter MPI_Isend; 1200 isend 1 1 7 22 5; 1300 leave MPI_Isend; "                          \
    "2800 enter MPI_Send; 2800 send 1 1 7 33; 2900 leave MPI_Send; "                               \
    "3500 enter MPI_Wait; 3600 sent 5; 3600 leave MPI_Wait; 4000 leave main\n"                     \
    "1: 0 enter a\"b\\c; 10 enter MPI_Irecv; 10 post 1; 20 leave MPI_Irecv; 30 enter MPI_Irecv; "  \
    "30 post 2; "                                                                                  \
    "40 leave MPI_Irecv; 900 enter MPI_Waitall; 1500 irecv 0 1 7 11 1; 1500 irecv 0 1 7 22 2; "    \
    "1500 leave MPI_Waitall; 2700 enter MPI_Recv; 3200 recv 0 1 7 33; 3200 leave MPI_Recv; 4000 "  \
    "leave a\"b\\c"

static void
test_chrome(void)
{
    g_autofree char *folder = weft_script_write(2, RELAY);
    g_autofree char *whole =
        weft_test_dup_output("weft export %s -o run.json && cat run.json", folder);
    g_autofree char *part = weft_test_dup_output(
        "weft export %s -o run.json --ranks 1 --from 1us --to 3us && cat run.json", folder);
    g_autofree char *flows = weft_test_dup_output(
        "weft export %s -o run.json && sed -n "
        "'s/.*\"ph\":\"\\([sf]\\)\".*\"tid\":\\(.\\).*\"id\":\\(.\\),\"ts\":\\([0-9.]*\\).*/\\1 "
        "\\2 \\3 \\4/p' run.json",
        folder);

    weft_test_assert_text(whole, "$.traceEvents[2].name", "main");
    g_assert_cmpfloat(weft_test_get_number(whole, "$.traceEvents[2].dur"), ==, 4);
    g_assert_cmpstr(
        flows, ==,
        "s 1 1 0.101\nf 2 1 1.499\ns 1 2 1.201\nf 2 2 1.499\ns 1 3 2.801\nf 2 3 3.199\n");
    weft_test_assert_text(part, "$.traceEvents[0].args.name", "rank 1");
    weft_test_assert_text(part, "$.traceEvents[2].name", "a\"b\\c");
    g_assert_cmpfloat(weft_test_get_number(part, "$.traceEvents[2].ts"), ==, 1);
    g_assert_cmpfloat(weft_test_get_number(part, "$.traceEvents[2].dur"), ==, 2);
    g_assert_null(strstr(part, "\"message\""));
}

static void
test_round_numbers(void)
{
    g_autofree char *folder = weft_script_write(1, "0: 0 enter a; 10 leave a");
    g_autofree char *json = weft_test_dup_output("weft info %s --json", folder);

    g_assert_cmpfloat(ABS(weft_test_get_number(json, "$.duration_s") - 1e-8), <, 1e-20);
}

static void
test_cut(void)
{
    g_autofree char *folder = weft_script_write(2, RELAY);

    weft_test_do("weft export %s --from 1us --to 3us -o trace/traces.otf2", folder);

    g_autoptr(WeftModel) model = weft_test_load("trace");
    g_assert_cmpuint(model->warnings->len, ==, 0);
    weft_test_assert_rows("messages", "{ print $5, $6, $7 }", "22 0.000000200 0.000000500\n");
    weft_test_assert_rows(
        "calls", "$1 == 1 && $3 == 1 { print $4, $5, $6 }",
        "MPI_Waitall 0.000000000 0.000000500\nMPI_Recv 0.000001700 0.000002000\n");

    g_autoptr(WeftTestRun) itself =
        weft_test_run("weft export trace --ranks 0 -o trace/traces.otf2");
    g_autoptr(WeftTestRun) nothing =
        weft_test_run("weft export trace --from 1s -o none/traces.otf2");
    weft_assert_contains(itself->err, "is the trace itself");
    weft_assert_contains(nothing->err, "leave nothing");
    g_assert_false(g_file_test("none", G_FILE_TEST_EXISTS));

    weft_test_assert_fails(1, "already holds a trace",
                           "weft export %s --ranks 0 -o trace/traces.otf2", folder);
    weft_test_assert_rows("messages", "{ print $5 }", "22\n");
    weft_test_do("weft export %s --ranks 0 --force -o trace/traces.otf2 && weft report trace 2>&1 "
                 "| grep 'Of 2 ranks, this has only 1'",
                 folder);
}

/* The part must have just those messages of the whole that lie in it, each with its own time in
 * flight. */
static void
check_part(const char *options, const char *condition)
{
    g_autofree char *expected = weft_test_dup_rows("messages", condition);

    weft_test_do("weft export trace %s -f -o part/traces.otf2", options);

    g_autoptr(WeftModel) part = weft_test_load_recorded("part");
    g_autofree char *sent =
        weft_test_dup_output("weft dump part --table messages | awk -F, 'NR > 1 { print $1, $2, "
                             "$4, $5, int(($7 - $6) * 1e9 + 0.5) }'");
    g_autofree char *report = weft_test_dup_output("weft report part --json");

    g_assert_cmpstr(expected, !=, "");
    g_assert_cmpstr(sent, ==, expected);
    g_assert_cmpuint(part->totals.unmatched[WEFT_SENDS] + part->totals.unmatched[WEFT_RECEIVES], ==,
                     0);
    g_assert_null(strstr(report, "unfinished-run"));
    g_assert_null(strstr(report, "mixed-collectives"));
    g_assert_null(strstr(report, "open-requests"));
}

static void
test_cut_recorded(const WeftTestMpi *mpi)
{
    g_autoptr(WeftModel) model = weft_test_record(mpi, 3, "random", "11 600");
    g_autofree char *times = weft_test_dup_rows(
        "messages", "{ at[NR] = $6 } END { print at[int(NR / 3)], at[int(2 * NR / 3)] }");
    g_auto(GStrv) ends = g_strsplit(g_strchomp(times), " ", 2);
    g_autofree char *options = g_strdup_printf("--from %s --to %s --ranks 0,2", ends[0], ends[1]);
    g_autofree char *condition =
        g_strdup_printf("$6 >= %s && $7 <= %s && $1 != 1 && $2 != 1 { print $1, $2, $4, $5, "
                        "int(($7 - $6) * 1e9 + 0.5) }",
                        ends[0], ends[1]);
    check_part("", "{ print $1, $2, $4, $5, int(($7 - $6) * 1e9 + 0.5) }");
    check_part(options, condition);
    weft_test_do(
        "weft record -f -o trace --exclude MPI_Irecv,MPI_Ssend -- '%s' -n 3 ./random 11 600",
        mpi->launcher);
    check_part("--ranks 0-1",
               "$1 != 2 && $2 != 2 { print $1, $2, $4, $5, int(($7 - $6) * 1e9 + 0.5) }");
}

static void
test_python(const WeftTestMpi *mpi)
{
    if (!weft_test_require("/usr/bin/python3 -c 'import otf2'"))
        return;
    weft_test_compile(mpi, "random", "");
    weft_test_do("OMP_NUM_THREADS=1 OMP_SCHEDULE=static weft record -o trace --sample 1kHz "
                 "--exclude MPI_Probe,MPI_Iprobe -- '%s' -n 2 ./random 2 500 && weft export "
                 "trace --ranks 1 -o part/traces.otf2",
                 mpi->launcher);
    weft_test_do(
        "weft info trace --json >info && grep OMP_NUM_THREADS info && grep OMP_SCHEDULE info");
    weft_test_do(
        "for folder in trace part; do test $(/usr/bin/python3 -c \"import otf2\n"
        "with otf2.reader.open('$folder/traces.otf2') as trace: print(sum(1 for _ in "
        "trace.events))\") = "
        "$(weft info $folder --json | sed -n 's/^  \"events\" : \\(.*\\),/\\1/p') || exit; done");
}

static void
test_impostors(void)
{
    static const char *const cases[][3] = {
        {"cp $t/traces.otf2 .", "traces.otf2", "only the anchor of a trace; copy the whole folder"},
        {"echo 'version https://git-lfs.github.com/spec/v1' >traces.otf2", ".", "git lfs pull"},
        {"cp -r $t/* . && echo 'version https://git-lfs.github.com/spec/v1' >traces.def", ".",
         "traces.def” is only a pointer"},
        {"tar -cf run.tar -C $t .", "run.tar", "unpack it"},
        {"tar -czf run.tgz -C $t .", "run.tgz", "unpack it"},
        {"printf 'PK\\3\\4' >run.zip", "run.zip", "unpack it"},
        {"echo 1:1 >run.otf", "run.otf", "OTF 1"},
        {"echo 1:1 >run.otf", ".", "OTF 1"},
        {"touch scorep.cfg && tar -cf profile.cubex scorep.cfg", ".", "SCOREP_ENABLE_TRACING"},
    };
    g_autofree char *folder = weft_script_write(2, RELAY);

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run =
            weft_test_run("t=$(realpath %s) && cd $(mktemp -dp .) && %s && weft info %s", folder,
                          cases[i][0], cases[i][1]);

        g_assert_cmpint(run->status, ==, 1);
        weft_assert_contains(run->err, cases[i][2]);
    }
    weft_test_do("echo 'version https://git-lfs.github.com/spec/v1' >%s/traces/1.evt && weft info "
                 "%s 2>&1 | grep '1.evt”: the file is only a pointer'",
                 folder, folder);
}

static void
test_slips(void)
{
    static const char *const cases[][2] = {
        {"reprot", "did you mean “weft report”?"},
        {"Record", "did you mean “weft record”?"},
        {"exp", "did you mean “weft export”?"},
        {"hlep", "did you mean “weft help”?"},
        {"--verison", "did you mean --version?"},
        {"report a --jsno", "did you mean --json?"},
        {"record --force --sampel=1Hz -- ls --al", "did you mean --sample?"},
        {"report a --frobnicate", "lists the options"},
        {"export a -o a.jpg", ".csv, .dot, .gif, .mp4, .webm, .frames. For the run itself"},
        {"frobnicate", "lists the commands"},
        {"export a -o a.png --view flamegraph", "did you mean “flame”?"},
        {"export a -o a.png --view martix", "did you mean “matrix”?"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("weft %s", cases[i][0]);

        g_assert_cmpint(run->status, ==, 2);
        weft_assert_contains(run->err, cases[i][1]);
    }
    weft_test_do("weft help export | grep -e --view && weft version | grep '^weft [0-9]'");
}

static void
test_completion(void)
{
    static const char *const cases[][2] = {
        {"rec", "record recover"},          {"record --sa", "--sample"},
        {"export run --view fl", "flame"},  {"export run --view = fl", "flame"},
        {"dump run --table ma", "markers"}, {"record -- ls --sa", ""}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *offered = weft_test_dup_output(
            "bash -c '. \"%s/data/weft.bash\"; COMP_WORDS=(weft %s); "
            "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _weft weft; echo -n ${COMPREPLY[*]}'",
            WEFT_SOURCE_FOLDER, cases[i][0]);

        g_assert_cmpstr(offered, ==, cases[i][1]);
    }
}

static void
test_man_pages(void)
{
    weft_test_do(
        "for command in $(weft --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z-]*\\).*/\\1/p'); do "
        "page='%s'/man/weft-$command.1; grep -A2 '^.SH EXAMPLE' \"$page\" | grep -q weft || exit; "
        "done",
        WEFT_BUILD_FOLDER);
    weft_test_do(
        "grep -A1 -F 'hang\\-after=TIME' '%s/man/weft-record.1' | grep -q 'who waits for whom'",
        WEFT_BUILD_FOLDER);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    g_test_add_func("/fitting-in/chrome", test_chrome);
    g_test_add_func("/fitting-in/round-numbers", test_round_numbers);
    g_test_add_func("/fitting-in/cut", test_cut);
    weft_test_add_for_mpi("/fitting-in/cut-recorded", &weft_test_openmpi, test_cut_recorded);
    weft_test_add_for_mpi("/fitting-in/python", &weft_test_openmpi, test_python);
    g_test_add_func("/fitting-in/impostors", test_impostors);
    g_test_add_func("/fitting-in/slips", test_slips);
    g_test_add_func("/fitting-in/completion", test_completion);
    g_test_add_func("/fitting-in/man-pages", test_man_pages);
    return weft_test_finish();
}

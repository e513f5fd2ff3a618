/* info, dump and export, as a script sees them. */
#include "config.h"

#include "support/script.h"

#include <json-glib/json-glib.h>
#include <stdio.h>

#define SCRIPT                                                                                     \
    "0: 0 enter main; 100 enter MPI_Send; 110 send 1 1 7 64; 200 leave MPI_Send; 300 begin; 900 "  \
    "end 1 1 1 0; 1000 leave main\n"                                                               \
    "1: 50 enter =f(a, \"<b>\"); 400 recv 0 1 7 64; 500 leave =f(a, \"<b>\"); 600 begin; 800 end " \
    "1 1 1 16"

static void
assert_output(const char *arguments, const char *expected)
{
    g_autofree char *output = weft_test_dup_output("weft %s", arguments);

    g_assert_cmpstr(output, ==, expected);
}

static void
test_info(void)
{
    g_autofree char *text = weft_test_dup_output("weft info --json run");
    g_autoptr(JsonNode) info = json_from_string(text, NULL);
    g_autoptr(JsonNode) expected = json_from_string(
        "{\"creator\": null, \"locations\": 2, \"processes\": 2, \"events\": 12, \"duration_s\": "
        "0.000001, \"messages\": 1, \"message_bytes\": 64,"
        "\"unmatched_sends\": 0, \"unmatched_receives\": 0, \"backward_messages\": 0, "
        "\"collectives\": 1, \"parallel_regions\": 0, \"communicators\": ["
        "{\"id\": 0, \"name\": \"Communicator 0\", \"kind\": \"intra\", \"ranks\": [1, 0]}, "
        "{\"id\": 1, \"name\": \"world\", \"kind\": \"intra\", \"ranks\": [0, 1]},"
        "{\"id\": 2, \"name\": \"self\", \"kind\": \"self\", \"ranks\": []}, {\"id\": 3, \"name\": "
        "\"inter\", \"kind\": \"inter\", \"ranks\": [0, 1]}],"
        "\"topologies\": [], \"warnings\": []}",
        NULL);
    g_autoptr(GList) keys = json_object_get_members(json_node_get_object(expected));
    g_autofree char *plain = weft_test_dup_output("weft info run");

    for (const GList *key = keys; key; key = key->next) {
        g_autofree char *value =
            json_to_string(json_object_get_member(json_node_get_object(info), key->data), FALSE);
        g_autofree char *wanted = json_to_string(
            json_object_get_member(json_node_get_object(expected), key->data), FALSE);

        g_assert_cmpstr(value, ==, wanted);
    }
    weft_assert_contains(plain, "world: 2 ranks");
}

static void
test_dump(void)
{
    assert_output("dump run --table messages",
                  "source,destination,communicator,tag,bytes,send_s,receive_s,communicator_id\n"
                  "0,1,world,7,64,0.000000110,0.000000400,1\n");
    assert_output("dump run --table calls",
                  "rank,thread,depth,region,start_s,end_s,count,function,file,line\n"
                  "0,0,0,main,0.000000000,0.000001000,1,,,\n"
                  "0,0,1,MPI_Send,0.000000100,0.000000200,1,,,\n"
                  "1,0,0,\"'=f(a, \"\"<b>\"\")\",0.000000050,0.000000500,1,,,\n");
    assert_output("dump run --table regions",
                  "region,calls,inclusive_s,exclusive_s,category\n"
                  "main,1,0.000001000000,0.000000900000,compute\n"
                  "\"'=f(a, \"\"<b>\"\")\",1,0.000000450000,0.000000450000,compute\n"
                  "MPI_Send,1,0.000000100000,0.000000100000,point-to-point\n");
    assert_output("dump run --table collectives",
                  "operation,communicator,root,ranks,bytes,start_s,end_s,communicator_id\n"
                  "Bcast,world,1,2,16,0.000000300,0.000000900,1\n");
}

static void
test_export(void)
{
    /* Bytes 16 to 23 of a PNG are its width and height. */
    assert_output("export run -o a.png --size 640x300 && od -An -tu1 -j16 -N8 a.png | tr -s ' '",
                  " 0 0 2 128 0 0 1 44\n");
    assert_output(
        "export run --view animation --at '0.2 us' -o a.svg && grep -c -e '<svg' -e '<b>' a.svg",
        "1\n");
    assert_output("export run --from 100ns --to 1e-6 --ranks 1 -o a.PDF && head -c 5 a.PDF",
                  "%PDF-");
    assert_output("export run --ranks 5-7 -o b.png 2>&1",
                  "weft: warning: nothing to show. The trace has none of the chosen ranks.\n");
    assert_output("export run --from 2s -o b.png 2>&1",
                  "weft: warning: nothing to show. This range lies outside the run.\n");
}

static void
test_failed_export_keeps_the_old_file(void)
{
    g_autoptr(WeftTestRun) run = weft_test_run("mkdir kept && echo old >kept/a.png && trap '' XFSZ "
                                               "&& ulimit -f 1 && weft export run -o kept/a.png");
    g_autofree char *left = weft_test_dup_output("ls -A kept && cat kept/a.png");

    g_assert_cmpint(run->status, ==, 1);
    weft_assert_contains(run->err, "“kept/a.png”: File too large");
    g_assert_cmpstr(left, ==, "a.png\nold\n");
}

static void
test_bad_input(void)
{
    static const struct {
        const char *arguments;
        int status;
        const char *named;
    } cases[] = {
        {"info nowhere", 1, "“nowhere”: No such file"},
        {"info run/traces/../../text", 1, "text” is not an OTF2 trace"},
        {"info .", 1, "holds no OTF2 trace"},
        {"info \"$(printf 'a\\033b')\"", 1, "a␛b"},
        {"info", 2, "Name a trace"},
        {"info run run", 2, "one trace"},
        {"info run --jsno", 2, "--jsno"},
        {"info run >/dev/full", 1, "No space left"},
        {"ifno run", 2, "“ifno”"},
        {"dump run", 2, "--table"},
        {"dump run --table x", 2, "messages, calls"},
        {"export run", 2, "-o"},
        {"export run -o a.jpg", 2, "“a.jpg”"},
        {"export run -o nowhere/a.png", 1, "“nowhere/a.png”: No such file"},
        {"export run -o a.png --view x", 2, "timeline, overview"},
        {"export run -o a.png --from 1,5ms", 2, "--from"},
        {"export run -o a.png --at nan", 2, "--at"},
        {"export run -o a.png --from 2 --to 1", 2, "later"},
        {"export run -o a.png --size 0x0", 2, "--size"},
        {"export run -o a.png --ranks 3-1", 2, "--ranks"},
        {"./nowhere", 1, "“./nowhere”"},
        {"view run", 1, "weft export"},
        {"record", 2, "Name the command"},
        {"record -o text/x -- true", 1, "“text/x”: Not a directory"},
        {"record -o run -- true", 1, "--force"},
        {"record -o new -- no-such-command", 127, "“no-such-command”"},
        {"record -o new -- true", 0, "Nothing was recorded: no process called a shared MPI"},
        {"record -o new -- sh -c 'exit 7'", 7, "status 7"},
        {"record --timeout soon -- true", 2, "--timeout"},
        {"record --max-size 1,5GB -- true", 2, "--max-size"},
        {"record -o new --timeout 0.1 -- sh -c 'sleep 100 & sleep 100' 2>both; s=$?; grep Nothing "
         "both >&2; exit $s",
         124, "by the timeout"},
        {"recover nowhere", 1, "“nowhere”"},
    };

    weft_test_do("echo text >text");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run =
            weft_test_run("unset DISPLAY WAYLAND_DISPLAY; weft %s", cases[i].arguments);

        g_assert_cmpint(run->status, ==, cases[i].status);
        g_assert_cmpstr(run->out, ==, "");
        weft_assert_contains(run->err, cases[i].named);
        g_assert_cmpstr(strchr(run->err, '\n'), ==, "\n");
    }
    weft_test_do("test ! -e new && test ! -e run/journals");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *folder = weft_script_write(2, SCRIPT);
    g_assert_cmpint(rename(folder, "run"), ==, 0);
    g_test_add_func("/commands/info", test_info);
    g_test_add_func("/commands/dump", test_dump);
    g_test_add_func("/commands/export", test_export);
    g_test_add_func("/commands/failed-export-keeps-the-old-file",
                    test_failed_export_keeps_the_old_file);
    g_test_add_func("/commands/bad-input", test_bad_input);
    return weft_test_finish();
}

#include "config.h"

#include "support/script.h"

#include <stdio.h>

#define SCRIPT                                                                                     \
    "0: 0 enter main; 200 send 1 1 7 2048; 1000 leave main\n1: 100 enter MPI_Recv; 600 recv 0 1 "  \
    "7 0; 600 leave MPI_Recv"
#define SMALL "weft export run --size 321x241 --view animation "
#define NO_LEFTOVERS "test -z \"$(find . -name '.weft-*')\""

static void
test_frames(void)
{
    g_autofree char *names =
        weft_test_dup_output(SMALL "--fps 9 --duration 1s -o a.frames && " SMALL
                                   "--fps 5 --duration 1s -o a.frames && ls a.frames");
    g_autoptr(WeftTestRun) other = weft_test_run("touch a.frames/mine && " SMALL "-o a.frames");

    g_assert_cmpstr(names, ==, "0001.png\n0002.png\n0003.png\n0004.png\n0005.png\n");
    g_assert_cmpint(other->status, ==, 1);
    weft_assert_contains(other->err, "is not a folder of frames");

    /* The middle frame is the picture of the middle moment. */
    weft_test_do("test -e a.frames/mine && weft export run --size 400x200 --from 0 --to 800ns "
                 "--fps 3 --duration 1 -o b.frames &&"
                 "weft export run --size 400x200 --from 0 --to 800ns --at 400ns -o b.png &&"
                 "test \"$(tail -c 300 b.png | cksum)\" = \"$(tail -c 300 b.frames/0002.png | "
                 "cksum)\" && ! cmp -s b.frames/0001.png b.frames/0002.png");
}

static void
test_encoded(void)
{
    static const char *const cases[][2] = {
        {"gif", "gif,321,241,12\n"}, {"mp4", "h264,320,240,12\n"}, {"webm", "vp9,320,240,12\n"}};
    g_autoptr(WeftTestRun) found = weft_test_run("command -v ffmpeg && command -v ffprobe");

    if (found->status != 0) {
        g_test_skip("ffmpeg is not installed");
        return;
    }
    weft_test_do("mkdir './-a %%d: $(b)'");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *facts = weft_test_dup_output(
            SMALL "--fps 6 --duration 2s -o './-a %%d: $(b)/c.%s' && ffprobe -v error "
                  "-count_frames -of csv=p=0 "
                  "-show_entries stream=codec_name,width,height,nb_read_frames ./-a*/c.%s "
                  "&& " NO_LEFTOVERS,
            cases[i][0], cases[i][0]);

        g_assert_cmpstr(facts, ==, cases[i][1]);
    }
}

static void
test_failures(void)
{
    static const struct {
        const char *line;
        int status;
        const char *message;
    } cases[] = {
        {"PATH=/nowhere $(command -v weft) export run -o old.gif", 1,
         "films need ffmpeg, which is not installed. Numbered PNG frames need nothing: write to "
         "“old.frames”"},
        {"printf '#!/bin/sh\\necho No such codec >&2; exit 1' > stand-in/ffmpeg; "
         "PATH=$PWD/stand-in:$PATH weft export run -o old.gif",
         1, "Cannot write “old.gif”: ffmpeg says “No such codec”."},
        {"printf '#!/bin/sh\\necho Trailer of file:.weft-1/film: Disk full >&2; exit 1' > "
         "stand-in/ffmpeg; PATH=$PWD/stand-in:$PATH weft export run -o old.gif",
         1, "Cannot write “old.gif”: ffmpeg says “Disk full”."},
        {"printf '#!/bin/sh\\nkill $PPID; exec cat' > stand-in/ffmpeg; PATH=$PWD/stand-in:$PATH "
         "weft export run -o old.gif; exit $?",
         143, ""},
        {"weft export run --view matrix -o old.gif", 2, "the matrix view does not move"},
        {"weft export run --duration 0 -o old.gif", 2, "--duration takes the length of the film"},
        {"weft export run --from 1s -o old.frames", 1, "the range lies outside the run"},
    };

    weft_test_do("mkdir stand-in && touch stand-in/ffmpeg && chmod +x stand-in/ffmpeg && echo old "
                 "> old.gif");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("%s", cases[i].line);

        weft_assert_contains(run->err, cases[i].message);
        g_assert_cmpint(run->status, ==, cases[i].status);
        weft_test_do("grep -qx old old.gif && " NO_LEFTOVERS);
    }
}

static void
test_full_disk(void)
{
    static const char *const endings[] = {"gif", "mp4", "webm", "frames"};
    g_autoptr(WeftTestRun) trial = weft_test_run(
        "ffmpeg -version && mkdir small && unshare --mount mount -t tmpfs none small");

    if (trial->status != 0) {
        g_test_skip("this needs ffmpeg, and the right to mount");
        return;
    }
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++)
        weft_test_assert_fails(
            1, "No space left on device",
            "unshare --mount sh -c 'mount -t tmpfs -o size=1m none small && "
            "set -- weft export run --duration 0.2 --size 320x180 -o small/film.%s && \"$@\" && "
            "rm -rf kept && cp -R small kept && { cat /dev/zero >small/rest 2>&-; \"$@\"; "
            "status=$?; } ; "
            "rm small/rest; diff -r small kept && exit $status'",
            endings[i]);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *folder = weft_script_write(2, SCRIPT);
    g_assert_cmpint(rename(folder, "run"), ==, 0);
    g_test_add_func("/films/frames", test_frames);
    g_test_add_func("/films/encoded", test_encoded);
    g_test_add_func("/films/failures", test_failures);
    g_test_add_func("/films/full-disk", test_full_disk);
    return weft_test_finish();
}

/* Saved views, and exports for papers. */
#include "config.h"

#include "layout/settings/saved-view.h"
#include "render/painter.h"
#include "support/script.h"

#define SAMPLE WEFT_SOURCE_FOLDER "/tests/data/version-1.weftview"
#define SCRIPT                                                                                     \
    "comm 1: 2 0\n0: 0 enter main; 200 enter MPI_Send; 200 send 1 1 7 2048; 300 leave MPI_Send; "  \
    "400 send 0 4 8 100; 1000 leave main\n"                                                        \
    "1: 0 enter =cmd(); 100 enter MPI_Wait; 600 recv 0 1 7 0; 600 leave MPI_Wait; "                \
    "1000 leave =cmd()\n2: 500 recv 1 4 8 0; 500 metric 0 1\ncounter 0 0 cycles\nclass 0"

/* Every key of the first version of the format is in the sample. */
static void
test_version_1(void)
{
    g_autoptr(WeftModel) model = weft_test_load("run");
    g_autoptr(WeftSavedView) saved = weft_saved_view_read(SAMPLE, NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_auto(WeftSettings) settings = weft_settings_for_opening(model);
    WeftFigure figure = {0};

    weft_saved_view_apply(saved, model, &settings, &figure, warnings);
    g_assert_cmpuint(warnings->len, ==, 0);
    g_assert_true(settings.to_s == 9e-7 && settings.filter.bytes.least == 1024 &&
                  settings.grouping == WEFT_GROUP_BY_NODE);
    g_assert_true(weft_saved_view_write("again.weftview", "run", model, &settings, &figure, NULL));
    weft_test_do("diff " SAMPLE " again.weftview");
}

static void
test_settings_equal_options(void)
{
    weft_test_do("printf '\\357\\273\\277# Mine\\r\\n[Weft View]\\r\\nfrom = 100 ns\\r\\ngroup = "
                 "Node\\r\\ncomm=world\\r\\n' > a.weftview &&"
                 "weft export run --settings a.weftview -o a.png && weft export run -o plain.png &&"
                 "weft export run --from 100ns --group node --comm 1 -o b.png && cmp a.png b.png "
                 "&& ! cmp -s a.png plain.png &&"
                 "weft export run --settings a.weftview --from 0 --group none --comm '' -o c.png "
                 "&& cmp c.png plain.png");
}

static void
test_bad_settings(void)
{
    static const struct {
        const char *text;
        int status;
        const char *message;
    } cases[] = {
        {"", 1, "“bad.weftview”: It has no line [Weft View]."},
        {"[Weft View]\\nversion=2", 1, "It has version 2, and this Weft reads up to 1."},
        {"[Weft View]\\nfrom=1,5", 1,
         "from takes a time such as 0.5, 20us, 1.5ms, 5min or 1:30:00, not “1,5”."},
        {"[Weft View]\\nfrom=2\\nto=1", 1, "ends before it starts"},
        {"[Weft View]\\n[Regions a]\\nregions=a\\ncolour=red", 1,
         "[Regions a] takes a colour such as #2ec27e, not “red”."},
        {"\\377\\376[\\0", 1, "It is not text in UTF-8."},
        {"[Weft View]\\ncolor=region", 0, "“color” is not known."},
        {"[Weft View]\\npinned=0,9", 0, "pinned: the trace has no “9”."},
        {"[Weft View]\\nselected=call 0 99", 0, "the trace has no “call 0 99”."},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run(
            "printf '%s' > bad.weftview; weft export run --settings bad.weftview -o bad.png",
            cases[i].text);

        weft_assert_contains(run->err, cases[i].message);
        g_assert_cmpint(run->status, ==, cases[i].status);
    }
}

static void
test_print_sizes(void)
{
    weft_test_do("weft export run --size 127x50.8mm --dpi 200 --style grey -o a.png && weft export "
                 "run --size 5x2in -o a.svg &&"
                 "grep -q 'width=\"360pt\" height=\"144pt\"' a.svg");

    g_autoptr(cairo_surface_t) image = cairo_image_surface_create_from_png("a.png");
    const WeftPixels pixels = weft_pixels_for_surface(image);
    g_assert_true(pixels.width == 1000 && pixels.height == 400);
    for (int i = 0; i < pixels.width * pixels.height; i++) {
        const WeftColour colour = *weft_pixels_at(&pixels, i % pixels.width, i / pixels.width);

        /* Only text on a dark fill has a trace of blue. */
        g_assert_cmpint(ABS((int)(colour >> 16 & 0xFF) - (int)(colour & 0xFF)), <=, 8);
    }
}

/* Any two categories differ clearly in lightness, or in their hatching. */
static void
test_grey_tells_apart(void)
{
    const WeftPalette grey = weft_palette_for_style(WEFT_STYLE_GREY, NULL);

    for (WeftCategory a = 0; a < WEFT_N_CATEGORIES; a++) {
        for (WeftCategory b = 0; b < a; b++)
            g_assert_true(grey.hatches[a] != grey.hatches[b] ||
                          ABS((int)(grey.inks[a] & 0xFF) - (int)(grey.inks[b] & 0xFF)) >= 20);
    }
}

static void
test_tables(void)
{
    g_autofree char *matrix =
        weft_test_dup_output("weft export run --view matrix --comm '#4' -o a.csv && cat a.csv");
    g_autofree char *profile = weft_test_dup_output(
        "weft export run --view profile --ranks 1 -o a.csv && cut -d, -f1,3 a.csv");
    g_autoptr(WeftTestRun) unknown = weft_test_run("weft export run --comm row -o a.png");
    g_autoptr(WeftTestRun) no_table = weft_test_run("weft export run -o a.csv");

    g_assert_cmpstr(
        matrix, ==,
        "source,destination,messages,bytes,time_s,bytes_per_s\n0,2,1,100,1e-07,1000000000\n");
    g_assert_cmpstr(profile, ==, "region,calls\n'=cmd(),1\nMPI_Wait,1\n");
    g_assert_true(unknown->status == 2 && no_table->status == 2);
    weft_assert_contains(unknown->err, "no communicator “row”");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *folder = weft_script_write(3, SCRIPT);
    g_assert_cmpint(rename(folder, "run"), ==, 0);
    g_test_add_func("/figures/version-1", test_version_1);
    g_test_add_func("/figures/settings-equal-options", test_settings_equal_options);
    g_test_add_func("/figures/bad-settings", test_bad_settings);
    g_test_add_func("/figures/print-sizes", test_print_sizes);
    g_test_add_func("/figures/grey-tells-apart", test_grey_tells_apart);
    g_test_add_func("/figures/tables", test_tables);
    return weft_test_finish();
}

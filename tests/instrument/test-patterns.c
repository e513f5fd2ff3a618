/* The patterns of real programs. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/outlines.h"

#define EXAMPLES WEFT_SOURCE_FOLDER "/examples/patterns"

static WeftOutcome
diagnose(const char *folder)
{
    WeftModel *model = weft_test_load_recorded(folder);

    return (WeftOutcome){model, weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, NULL)};
}

static void
assert_outline(const WeftOutcome *outcome, const char *expected)
{
    g_autofree char *outline = weft_test_dup_outline(outcome->diagnosis);

    g_assert_cmpstr(outline, ==, expected);
}

/* It must find its own result right. */
static WeftOutcome
run_example(const WeftTestMpi *mpi, guint n_ranks, const char *name, const char *word)
{
    g_autofree char *output =
        weft_test_dup_output("{ test -e %s || '%s' -O2 -I'" WEFT_SOURCE_FOLDER
                             "/src/instrument' -o %s '" EXAMPLES "/%s.c' -ldl -lm; } && "
                             "weft record --force -o trace -- '%s' -n %u ./%s %s",
                             name, mpi->compiler, name, name, mpi->launcher, n_ranks, name, word);

    weft_assert_contains(output, ": right");
    return diagnose("trace");
}

static void
test_heat(const WeftTestMpi *mpi)
{
    g_auto(WeftOutcome) plain = run_example(mpi, 6, "heat", "");
    g_auto(WeftOutcome) declared = run_example(mpi, 2, "heat", "declare");

    assert_outline(&plain, "grid 3 2");
    g_assert_cmpuint(weft_patterns_get(&plain.diagnosis->patterns, 0)->n_exchanges, ==, 40);
    assert_outline(&declared, "grid 2 1");

    const WeftPattern *pattern = weft_patterns_get(&declared.diagnosis->patterns, 0);
    g_assert_cmpstr(pattern->name, ==, "temperature");
    g_assert_cmpint(pattern->grid.extents[1], ==, 1800);
    g_assert_cmpint(pattern->grid.halo_width, ==, 1);
    g_assert_cmpint(weft_pattern_get_part(pattern, 1)->starts[1], ==, 900);
    g_assert_cmpfloat(pattern->share, ==, 1);
}

static void
test_mandelbrot(const WeftTestMpi *mpi)
{
    g_auto(WeftOutcome) plain = run_example(mpi, 4, "mandelbrot", "");
    g_auto(WeftOutcome) declared = run_example(mpi, 4, "mandelbrot", "declare");

    assert_outline(&plain, "farm 0 0 3 60");
    assert_outline(&declared, "farm 0 0 3 60");

    const WeftPattern *pattern = weft_patterns_get(&declared.diagnosis->patterns, 0);
    g_assert_cmpstr(pattern->name, ==, "strips");
    g_assert_cmpint(weft_part_get_task(weft_pattern_get_part(pattern, 0), 0)->id, ==, 0);
    g_assert_cmpfloat(pattern->share, ==, 1);
}

static void
test_mesh(const WeftTestMpi *mpi)
{
    g_auto(WeftOutcome) plain = run_example(mpi, 7, "mesh", "");
    g_autofree char *pairs =
        weft_test_dup_output("weft dump trace --table messages | awk -F, 'NR > 1 && $1 < $2 && "
                             "!seen[$1, $2]++ { n++ } END { printf \"mesh 7 %%d\", n }'");
    g_auto(WeftOutcome) declared = run_example(mpi, 7, "mesh", "declare");
    guint64 n_cells = 0;

    assert_outline(&plain, pairs);
    assert_outline(&declared, pairs);

    const WeftPattern *pattern = weft_patterns_get(&declared.diagnosis->patterns, 0);
    for (guint32 i = 0; i < pattern->parts->len; i++)
        n_cells += weft_pattern_get_part(pattern, i)->n_cells;
    g_assert_cmpuint(n_cells, ==, 160000);
    g_assert_cmpstr(weft_pattern_get_part(pattern, 2)->name, ==, "cell 3");
    g_assert_cmpfloat_with_epsilon(weft_pattern_get_part(pattern, 0)->x, 120, 1e-6);
}

static void
test_files(const WeftTestMpi *mpi)
{
    static const char *const cases[][3] = {
        {"log", "", "write ordered"},
        {"log", "shared", "write shared-pointer"},
        {"checkpoint", "", "read block; write subarray"},
        {"checkpoint", "block", "read block; write block"},
        {"checkpoint", "cyclic", "read block; write cyclic"},
        {"checkpoint", "block-cyclic", "read block; write block-cyclic"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(WeftOutcome) outcome = run_example(mpi, 4, cases[i][0], cases[i][1]);

        assert_outline(&outcome, cases[i][2]);
    }
}

static void
test_arrays_by_hand(const WeftTestMpi *mpi)
{
    static const char *const cases[][2] = {
        {"block", "block"},
        {"cyclic", "cyclic"},
        {"block-cyclic", "block-cyclic"},
        {"rows", "subarray"},
        {"vector-block", "block"},
        {"vector-cyclic", "cyclic"},
        {"vector-block-cyclic", "block-cyclic"},
        {"vector-rows", "subarray"},
        {"records-independent", "independent"},
        {"records-overlapping", "independent"},
        {"records-single", "single"},
    };
    g_autoptr(GString) ways = g_string_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(ways, " %s", cases[i][0]);
    weft_model_free(weft_test_record(mpi, 4, "arrays", ways->str));

    g_auto(WeftOutcome) outcome = diagnose("trace");
    g_assert_cmpuint(outcome.diagnosis->patterns.list->len, ==, G_N_ELEMENTS(cases));
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const WeftFileUse *use = &weft_patterns_get(&outcome.diagnosis->patterns, i)->use;
        g_autofree char *name = g_path_get_basename(use->file->name);
        guint n_overlapping = 0;
        guint own = 0;

        while (!g_str_equal(cases[own][0], name))
            own++;
        g_test_message("%s", name);
        g_assert_cmpstr(use->rounds ? weft_array_layout_get_key(use->layout)
                                    : weft_stream_mode_get_key(use->mode),
                        ==, cases[own][1]);
        for (guint j = 0; j < use->file->visits->len; j++)
            n_overlapping += weft_file_get_visit(use->file, j)->rival != WEFT_NONE;
        g_assert_cmpuint(n_overlapping, ==, g_str_has_suffix(name, "overlapping") ? 2 : 0);
    }
}

static void
test_one_opens(const WeftTestMpi *mpi)
{
    weft_model_free(weft_test_record(mpi, 4, "arrays", "records-single-alone"));

    g_auto(WeftOutcome) outcome = diagnose("trace");
    assert_outline(&outcome, "write single");
}

static void
test_fortran(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged("mpif90.openmpi --version"))
        return;
    weft_test_do("mpif90.openmpi -o declare '" WEFT_SOURCE_FOLDER
                 "/src/instrument/weft.f90' '" WEFT_TEST_PROGRAMS "/declare.f90' -ldl && "
                 "weft record -o trace -- '%s' -n 2 ./declare",
                 mpi->launcher);

    g_auto(WeftOutcome) outcome = diagnose("trace");
    assert_outline(&outcome, "farm 0 0 1 3; grid 2 1; mesh 2 0");
    for (guint i = 0; i < outcome.diagnosis->patterns.list->len; i++) {
        const WeftPattern *pattern = weft_patterns_get(&outcome.diagnosis->patterns, i);
        const WeftPart *last = weft_pattern_get_part(pattern, pattern->parts->len - 1);

        if (pattern->kind == WEFT_PATTERN_GRID)
            g_assert_true(last->starts[0] == 6 && last->counts[0] == 4);
        else if (pattern->kind == WEFT_PATTERN_MESH)
            g_assert_true(last->n_cells == 8 && last->y == -1e-3 && g_str_equal(last->name, "tip"));
        else
            g_assert_cmpint(weft_part_get_task(last, 2)->id, ==, 43);
    }
}

static void
test_lammps(const WeftTestMpi *mpi)
{
    if (!weft_test_require_packaged(
            "ldd \"$(command -v lmp)\" | grep -q libmpi.so.40 && sed 's/^run.*/run "
            "20/' /usr/share/lammps/examples/melt/in.melt >in.melt"))
        return;
    for (guint n_ranks = 8; n_ranks <= 12; n_ranks += 4) {
        g_autofree char *printed = weft_test_dup_output(
            "weft record --force -o trace -- '%s' -n %u lmp -in in.melt -log none | "
            "awk '/MPI processor grid/ { printf \"%%d %%d %%d\", $1, $3, $5 }'",
            mpi->launcher, n_ranks);
        g_auto(WeftOutcome) outcome = diagnose("trace");

        g_assert_cmpuint(outcome.diagnosis->patterns.list->len, ==, 1);

        const WeftDimension *sides =
            weft_patterns_get(&outcome.diagnosis->patterns, 0)->grid.dimensions;
        g_autofree char *found =
            g_strdup_printf("%u %u %u", sides[0].size, sides[1].size, sides[2].size);
        g_assert_cmpstr(found, ==, printed);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_mpi("/patterns/heat", &weft_test_openmpi, test_heat);
    weft_test_add_for_mpi("/patterns/mandelbrot", &weft_test_openmpi, test_mandelbrot);
    weft_test_add_for_mpi("/patterns/mesh", &weft_test_openmpi, test_mesh);
    weft_test_add_for_each_mpi("/patterns/files", test_files);
    weft_test_add_for_each_mpi("/patterns/arrays-by-hand", test_arrays_by_hand);
    weft_test_add_for_each_mpi("/patterns/one-opens", test_one_opens);
    weft_test_add_for_mpi("/patterns/fortran", &weft_test_openmpi, test_fortran);
    weft_test_add_for_mpi("/patterns/lammps", &weft_test_openmpi, test_lammps);
    return weft_test_finish();
}

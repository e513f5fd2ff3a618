LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = $(SHELL) $(top_srcdir)/tests/run-tap
TESTS =
check_PROGRAMS += $(TESTS)
EXTRA_DIST += tests/run-tap tests/leaks.supp tests/data tests/cli/programs tests/instrument/programs tests/parallel/programs

check_LTLIBRARIES = libtest-support.la
test_cflags = $(render_cflags) $(JSON_CFLAGS) -I$(srcdir)/tests \
	-DWEFT_SOURCE_FOLDER='"$(abs_top_srcdir)"' -DWEFT_BUILD_FOLDER='"$(abs_top_builddir)"' \
	-DWEFT_BINDIR='"$(bindir)"' \
	-DWEFT_OPENMPI_MPICC='"$(OPENMPI_MPICC)"' -DWEFT_OPENMPI_MPIRUN='"$(OPENMPI_MPIRUN)"' \
	-DWEFT_MPICH_MPICC='"$(MPICH_MPICC)"' -DWEFT_MPICH_MPIRUN='"$(MPICH_MPIRUN)"'
LDADD = libtest-support.la

libtest_support_la_SOURCES = \
	tests/instrument/mpi-support.c \
	tests/instrument/mpi-support.h \
	tests/support/json.h \
	tests/support/outlines.c \
	tests/support/outlines.h \
	tests/support/packs.c \
	tests/support/packs.h \
	tests/support/plot.c \
	tests/support/plot.h \
	tests/support/scenes.c \
	tests/support/scenes.h \
	tests/support/script-threads.c \
	tests/support/script-threads.h \
	tests/support/script.c \
	tests/support/script.h \
	tests/support/slow-run.h \
	tests/support/support.c \
	tests/support/support.h \
	tests/support/tangle.c \
	tests/support/tangle.h
libtest_support_la_CFLAGS = $(test_cflags)
libtest_support_la_LIBADD = librender.la $(JSON_LIBS)
# It holds the paths of the MPIs that configure found.
$(libtest_support_la_OBJECTS): config.status

TESTS += tests/analysis/test-estimates
tests_analysis_test_estimates_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-farms
tests_analysis_test_farms_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-file-types
tests_analysis_test_file_types_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-grids
tests_analysis_test_grids_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-hangs
tests_analysis_test_hangs_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-prediction
tests_analysis_test_prediction_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-ranges
tests_analysis_test_ranges_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-teams
tests_analysis_test_teams_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-texts
tests_analysis_test_texts_CFLAGS = $(test_cflags)

TESTS += tests/analysis/test-waits
tests_analysis_test_waits_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-commands
tests_cli_test_commands_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-figures
tests_cli_test_figures_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-films
tests_cli_test_films_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-fitting-in
tests_cli_test_fitting_in_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-indexing
tests_cli_test_indexing_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-limits
tests_cli_test_limits_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-other-producers
tests_cli_test_other_producers_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-packing
tests_cli_test_packing_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-predict
tests_cli_test_predict_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-report
tests_cli_test_report_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-sensing
tests_cli_test_sensing_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-surroundings
tests_cli_test_surroundings_CFLAGS = $(test_cflags)

TESTS += tests/cli/test-totals
tests_cli_test_totals_CFLAGS = $(test_cflags)

fuzz_sources = \
	tests/fuzz/exercise.c \
	tests/fuzz/exercise.h \
	tests/fuzz/inputs.c \
	tests/fuzz/targets.c \
	tests/fuzz/targets.h

TESTS += tests/fuzz/test-findings
tests_fuzz_test_findings_SOURCES = tests/fuzz/test-findings.c $(fuzz_sources)
tests_fuzz_test_findings_CFLAGS = $(test_cflags) $(ZSTD_CFLAGS)

EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_CFLAGS = $(test_cflags) $(ZSTD_CFLAGS)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

TESTS += tests/instrument/test-batch
tests_instrument_test_batch_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-installing
tests_instrument_test_installing_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-long-runs
tests_instrument_test_long_runs_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-sampling
tests_instrument_test_sampling_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-collecting
tests_instrument_test_collecting_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-endings
tests_instrument_test_endings_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-features
tests_instrument_test_features_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-launching
tests_instrument_test_launching_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-packing
tests_instrument_test_packing_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-patterns
tests_instrument_test_patterns_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-slowing
tests_instrument_test_slowing_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-stopwatch
tests_instrument_test_stopwatch_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-threads
tests_instrument_test_threads_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-totals
tests_instrument_test_totals_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-traffic
tests_instrument_test_traffic_CFLAGS = $(test_cflags)

TESTS += tests/instrument/test-tutorial
tests_instrument_test_tutorial_CFLAGS = $(test_cflags)

TESTS += tests/journal/test-format
tests_journal_test_format_CFLAGS = $(test_cflags)

TESTS += tests/journal/test-stored
tests_journal_test_stored_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-collectives
tests_layout_test_collectives_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-counters
tests_layout_test_counters_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-crowds
tests_layout_test_crowds_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-details
tests_layout_test_details_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-findings
tests_layout_test_findings_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-graph
tests_layout_test_graph_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-messages
tests_layout_test_messages_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-patterns
tests_layout_test_patterns_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-rows
tests_layout_test_rows_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-stacks
tests_layout_test_stacks_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-summaries
tests_layout_test_summaries_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-topologies
tests_layout_test_topologies_CFLAGS = $(test_cflags)

TESTS += tests/layout/test-views
tests_layout_test_views_CFLAGS = $(test_cflags)

TESTS += tests/pack/test-damage
tests_pack_test_damage_CFLAGS = $(test_cflags)

TESTS += tests/pack/test-folding
tests_pack_test_folding_CFLAGS = $(test_cflags)

TESTS += tests/pack/test-loop-finder
tests_pack_test_loop_finder_CFLAGS = $(test_cflags)

TESTS += tests/parallel/test-odd-traces
tests_parallel_test_odd_traces_CFLAGS = $(test_cflags)

TESTS += tests/parallel/test-replay
tests_parallel_test_replay_CFLAGS = $(test_cflags)

TESTS += tests/parallel/test-load
tests_parallel_test_load_CFLAGS = $(test_cflags)

TESTS += tests/render/test-painter
tests_render_test_painter_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-absurdities
tests_trace_test_absurdities_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-collection
tests_trace_test_collection_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-decoder
tests_trace_test_decoder_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-excerpts
tests_trace_test_excerpts_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-indexes
tests_trace_test_indexes_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-mapping
tests_trace_test_mapping_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-matching
tests_trace_test_matching_CFLAGS = $(test_cflags)

TESTS += tests/trace/test-oddities
tests_trace_test_oddities_CFLAGS = $(test_cflags)

# It links no more than the loader, so that `./dev races` has little to build.
TESTS += tests/trace/test-races
tests_trace_test_races_SOURCES = tests/trace/test-races.c tests/support/script.c \
	tests/support/script-threads.c tests/support/support.c
tests_trace_test_races_CFLAGS = $(test_cflags)
tests_trace_test_races_LDADD = libtrace.la

if WITH_GUI
check_LTLIBRARIES += libtest-driver.la
libtest_driver_la_SOURCES = tests/ui/driver.c tests/ui/driver.h
libtest_driver_la_CFLAGS = $(test_cflags) $(GTK_CFLAGS)
libtest_driver_la_LIBADD = libui.la libtest-support.la

TESTS += tests/ui/test-diagnosing
tests_ui_test_diagnosing_CFLAGS = $(test_cflags) $(GTK_CFLAGS)
tests_ui_test_diagnosing_LDADD = libtest-driver.la

TESTS += tests/ui/test-playing
tests_ui_test_playing_CFLAGS = $(test_cflags) $(GTK_CFLAGS)
tests_ui_test_playing_LDADD = libtest-driver.la

TESTS += tests/ui/test-what-if
tests_ui_test_what_if_CFLAGS = $(test_cflags) $(GTK_CFLAGS)
tests_ui_test_what_if_LDADD = libtest-driver.la

TESTS += tests/ui/test-window
tests_ui_test_window_CFLAGS = $(test_cflags) $(GTK_CFLAGS)
tests_ui_test_window_LDADD = libtest-driver.la

TESTS += tests/ui/test-working
tests_ui_test_working_CFLAGS = $(test_cflags) $(GTK_CFLAGS)
tests_ui_test_working_LDADD = libtest-driver.la
endif

# Where threads contend for a core, the kernel notices their timers late, and samples go astray.
# So this runs last, and alone. Naming it directly would replace automake's rule for it.
last_log = tests/instrument/test-sampling.log
$(last_log): | $(filter-out $(last_log),$(TEST_LOGS))

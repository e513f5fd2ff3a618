EXTRA_DIST += bench/run bench/mpi-environment.sh bench/regions.c bench/self.c \
	bench/exchange.c bench/stencil.c bench/water bench/collection.sh bench/indexing.sh \
	bench/cluster.sh bench/packing.sh bench/prediction.sh bench/ranks.sh bench/sensitivity.sh bench/totals.sh

bench_programs = bench/generate bench/read-otf2 bench/frames bench/summaries bench/animation \
	bench/diagnose bench/collect
if WITH_GUI
bench_programs += bench/actions
endif
check_PROGRAMS += $(bench_programs)

bench-programs: $(bench_programs)

bench_generate_SOURCES = bench/generate.c
bench_generate_CFLAGS = $(trace_cflags)
bench_generate_LDADD = libtrace.la

bench_read_otf2_SOURCES = bench/read-otf2.c
bench_read_otf2_CFLAGS = $(AM_CFLAGS) $(OTF2_CFLAGS)
bench_read_otf2_LDADD = $(OTF2_LIBS)

bench_frames_SOURCES = bench/frames.c
bench_frames_CFLAGS = $(render_cflags)
bench_frames_LDADD = librender.la

bench_animation_SOURCES = bench/animation.c
bench_animation_CFLAGS = $(render_cflags)
bench_animation_LDADD = librender.la

bench_collect_SOURCES = \
	bench/collection/main.c \
	bench/collection/model.c \
	bench/collection/plot.c \
	bench/collection/shape.c \
	bench/collection/simulator.c \
	bench/collection/study.h \
	bench/collection/virtual-ranks.c
bench_collect_CFLAGS = $(render_cflags)
bench_collect_LDADD = librender.la

bench_diagnose_SOURCES = bench/diagnose.c
bench_diagnose_CFLAGS = $(trace_cflags)
bench_diagnose_LDADD = libanalysis.la

bench_summaries_SOURCES = bench/summaries.c
bench_summaries_CFLAGS = $(render_cflags)
bench_summaries_LDADD = librender.la

bench_actions_SOURCES = bench/actions.c
bench_actions_CFLAGS = $(render_cflags) $(GTK_CFLAGS)
bench_actions_LDADD = libui.la

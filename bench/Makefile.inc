EXTRA_DIST += bench/run bench/mpi-environment.sh bench/self.c

bench_programs = bench/generate bench/read-otf2 bench/frames
check_PROGRAMS += $(bench_programs)

.PHONY: bench-programs
bench-programs: $(bench_programs)

bench_generate_SOURCES = bench/generate.c
bench_generate_CFLAGS = $(trace_cflags)
bench_generate_LDADD = libjournal.la $(GLIB_LIBS)

bench_read_otf2_SOURCES = bench/read-otf2.c
bench_read_otf2_CFLAGS = $(AM_CFLAGS) $(OTF2_CFLAGS)
bench_read_otf2_LDADD = $(OTF2_LIBS)

bench_frames_SOURCES = bench/frames.c
bench_frames_CFLAGS = $(render_cflags)
bench_frames_LDADD = librender.la

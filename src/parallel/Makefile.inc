# The command checks these itself, since it links no MPI.
noinst_LTLIBRARIES += libreplay-options.la
libreplay_options_la_SOURCES = src/parallel/replay/options.c src/parallel/replay/options.h
libreplay_options_la_CFLAGS = $(trace_cflags)

# What needs none of MPI's types is built once.
noinst_LTLIBRARIES += libreplay.la
libreplay_la_SOURCES = \
	src/parallel/guard.c \
	src/parallel/guard.h \
	src/parallel/replay/call-merger.c \
	src/parallel/replay/call-merger.h \
	src/parallel/replay/call-parser.c \
	src/parallel/replay/call-parser.h \
	src/parallel/replay/call-reader.c \
	src/parallel/replay/call-reader.h \
	src/parallel/replay/call.c \
	src/parallel/replay/call.h \
	src/parallel/replay/channel-table.c \
	src/parallel/replay/channel-table.h \
	src/parallel/replay/collective-sizes.c \
	src/parallel/replay/collective-sizes.h \
	src/parallel/replay/event-translator.c \
	src/parallel/replay/event-translator.h \
	src/parallel/replay/file-actions.c \
	src/parallel/replay/file-needs.c \
	src/parallel/replay/file-needs.h \
	src/parallel/replay/functions.c \
	src/parallel/replay/functions.def \
	src/parallel/replay/functions.h \
	src/parallel/replay/ledger.c \
	src/parallel/replay/ledger.h \
	src/parallel/replay/outcome.h \
	src/parallel/replay/pacer.c \
	src/parallel/replay/pacer.h \
	src/parallel/replay/part.c \
	src/parallel/replay/part.h \
	src/parallel/replay/payload.c \
	src/parallel/replay/payload.h \
	src/parallel/replay/plan.c \
	src/parallel/replay/plan.h \
	src/parallel/replay/replay.h \
	src/parallel/replay/report.c \
	src/parallel/replay/report.h \
	src/parallel/replay/scratch.c \
	src/parallel/replay/scratch.h \
	src/parallel/replay/size-exchange.h \
	src/parallel/replay/size-tape.c \
	src/parallel/replay/size-tape.h \
	src/parallel/replay/translation.h \
	src/parallel/replay/view.c \
	src/parallel/replay/view.h \
	src/parallel/replay/window-actions.c \
	src/parallel/world.h
libreplay_la_CFLAGS = $(trace_cflags) $(JSON_CFLAGS)

replay_sources = \
	src/parallel/replay/collectives.c \
	src/parallel/replay/communicators.c \
	src/parallel/replay/datatypes.c \
	src/parallel/replay/datatypes.h \
	src/parallel/replay/file-calls.c \
	src/parallel/replay/main.c \
	src/parallel/replay/messages.c \
	src/parallel/replay/persistent-requests.c \
	src/parallel/replay/player.h \
	src/parallel/replay/replay.c \
	src/parallel/replay/requests.c \
	src/parallel/replay/size-exchange.c \
	src/parallel/replay/topologies.c \
	src/parallel/replay/view-type.c \
	src/parallel/replay/view-type.h \
	src/parallel/replay/windows.c \
	src/parallel/world-mpi.h \
	src/parallel/world.c
replay_libs = libreplay.la libreplay-options.la libanalysis.la libinstallation.la $(JSON_LIBS)

if WITH_OPENMPI
bin_PROGRAMS += weft-replay-openmpi
weft_replay_openmpi_SOURCES = $(replay_sources)
weft_replay_openmpi_CFLAGS = $(trace_cflags) $(OPENMPI_CFLAGS)
weft_replay_openmpi_LDADD = $(replay_libs) $(OPENMPI_LIBS)
endif

if WITH_MPICH
bin_PROGRAMS += weft-replay-mpich
weft_replay_mpich_SOURCES = $(replay_sources)
weft_replay_mpich_CFLAGS = $(trace_cflags) $(MPICH_CFLAGS)
weft_replay_mpich_LDADD = $(replay_libs) $(MPICH_LIBS)
endif

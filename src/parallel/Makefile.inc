# The command checks these itself, since it links no MPI.
noinst_LTLIBRARIES += libparallel-options.la
libparallel_options_la_SOURCES = \
	src/parallel/load/options.c \
	src/parallel/load/options.h \
	src/parallel/replay/options.c \
	src/parallel/replay/options.h
libparallel_options_la_CFLAGS = $(trace_cflags)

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
	src/parallel/replay/session.c \
	src/parallel/replay/session.h \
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
replay_libs = libparallel-options.la libanalysis.la libinstallation.la $(JSON_LIBS)

load_sources = \
	src/parallel/load/load.c \
	src/parallel/load/load.h \
	src/parallel/load/main.c \
	src/parallel/load/report.c \
	src/parallel/load/report.h \
	src/parallel/load/traffic.c \
	src/parallel/load/traffic.h

if WITH_OPENMPI
noinst_LTLIBRARIES += libreplay-openmpi.la
libreplay_openmpi_la_SOURCES = $(replay_sources)
libreplay_openmpi_la_CFLAGS = $(trace_cflags) $(OPENMPI_CFLAGS)
libreplay_openmpi_la_LIBADD = libreplay.la $(OPENMPI_LIBS)

bin_PROGRAMS += weft-replay-openmpi weft-load-openmpi
weft_replay_openmpi_SOURCES = src/parallel/replay/main.c
weft_replay_openmpi_CFLAGS = $(trace_cflags)
weft_replay_openmpi_LDADD = libreplay-openmpi.la $(replay_libs)
weft_load_openmpi_SOURCES = $(load_sources)
weft_load_openmpi_CFLAGS = $(trace_cflags) $(JSON_CFLAGS) $(OPENMPI_CFLAGS)
weft_load_openmpi_LDADD = libreplay-openmpi.la $(replay_libs)

bin_PROGRAMS += weft-index-openmpi
weft_index_openmpi_SOURCES = src/parallel/index/main.c
weft_index_openmpi_CFLAGS = $(trace_cflags) $(OPENMPI_CFLAGS)
weft_index_openmpi_LDADD = libcommand.la libreplay-openmpi.la $(replay_libs)
endif

if WITH_MPICH
noinst_LTLIBRARIES += libreplay-mpich.la
libreplay_mpich_la_SOURCES = $(replay_sources)
libreplay_mpich_la_CFLAGS = $(trace_cflags) $(MPICH_CFLAGS)
libreplay_mpich_la_LIBADD = libreplay.la $(MPICH_LIBS)

bin_PROGRAMS += weft-replay-mpich weft-load-mpich
weft_replay_mpich_SOURCES = src/parallel/replay/main.c
weft_replay_mpich_CFLAGS = $(trace_cflags)
weft_replay_mpich_LDADD = libreplay-mpich.la $(replay_libs)
weft_load_mpich_SOURCES = $(load_sources)
weft_load_mpich_CFLAGS = $(trace_cflags) $(JSON_CFLAGS) $(MPICH_CFLAGS)
weft_load_mpich_LDADD = libreplay-mpich.la $(replay_libs)

bin_PROGRAMS += weft-index-mpich
weft_index_mpich_SOURCES = src/parallel/index/main.c
weft_index_mpich_CFLAGS = $(trace_cflags) $(MPICH_CFLAGS)
weft_index_mpich_LDADD = libcommand.la libreplay-mpich.la $(replay_libs)
endif

# Its first rank is `weft recover` as it is without MPI.
recover_sources = \
	src/command/claim.c \
	src/command/finishing.c \
	src/command/recovery.c \
	src/command/aftermath-plain.c \
	src/parallel/recover/main.c \
	src/parallel/recover/post.c \
	src/parallel/recover/post.h

if WITH_OPENMPI
bin_PROGRAMS += weft-recover-openmpi
weft_recover_openmpi_SOURCES = $(recover_sources)
weft_recover_openmpi_CFLAGS = $(trace_cflags) $(OPENMPI_CFLAGS)
weft_recover_openmpi_LDADD = libcommand.la liblayout.la libreplay-openmpi.la $(replay_libs)
endif

if WITH_MPICH
bin_PROGRAMS += weft-recover-mpich
weft_recover_mpich_SOURCES = $(recover_sources)
weft_recover_mpich_CFLAGS = $(trace_cflags) $(MPICH_CFLAGS)
weft_recover_mpich_LDADD = libcommand.la liblayout.la libreplay-mpich.la $(replay_libs)
endif

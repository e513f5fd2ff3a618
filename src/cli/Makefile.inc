# Both programs find their files through this.
noinst_LTLIBRARIES += libinstallation.la
libinstallation_la_SOURCES = src/cli/installation.c src/cli/installation.h
libinstallation_la_CPPFLAGS = $(AM_CPPFLAGS) $(installation_cppflags)
libinstallation_la_CFLAGS = $(AM_CFLAGS) $(GLIB_CFLAGS)

# The window takes these options too.
noinst_LTLIBRARIES += libloading.la
libloading_la_SOURCES = \
	src/cli/excerpt-options.c \
	src/cli/excerpt-options.h \
	src/cli/guest.c \
	src/cli/guest.h
libloading_la_CFLAGS = $(trace_cflags)

# What the command shares with the MPI programs that it becomes.
noinst_LTLIBRARIES += libcommand.la
libcommand_la_SOURCES = \
	src/cli/command.c \
	src/cli/command.h \
	src/cli/indexing.c \
	src/cli/indexing.h \
	src/cli/loading.c \
	src/cli/loading.h \
	src/cli/watch.c \
	src/cli/watch.h
libcommand_la_CFLAGS = $(trace_cflags)
libcommand_la_LIBADD = libloading.la

bin_PROGRAMS += weft
weft_SOURCES = \
	src/cli/add-mpi.c \
	src/cli/aftermath.c \
	src/cli/aftermath.h \
	src/cli/child.c \
	src/cli/child.h \
	src/cli/claim.c \
	src/cli/claim.h \
	src/cli/compare-output.c \
	src/cli/compare-output.h \
	src/cli/compare.c \
	src/cli/descendants.c \
	src/cli/descendants.h \
	src/cli/dump-timing.c \
	src/cli/dump-timing.h \
	src/cli/dump.c \
	src/cli/export-run.c \
	src/cli/export-run.h \
	src/cli/export.c \
	src/cli/finishing.c \
	src/cli/finishing.h \
	src/cli/index.c \
	src/cli/info-placement.c \
	src/cli/info-placement.h \
	src/cli/info.c \
	src/cli/json-number.h \
	src/cli/json.c \
	src/cli/json.h \
	src/cli/keeper.c \
	src/cli/keeper.h \
	src/cli/load.c \
	src/cli/main.c \
	src/cli/pack.c \
	src/cli/parallel.c \
	src/cli/parallel.h \
	src/cli/patterns-json.c \
	src/cli/patterns-json.h \
	src/cli/plot.c \
	src/cli/plot.h \
	src/cli/predict-output.c \
	src/cli/predict-output.h \
	src/cli/predict.c \
	src/cli/preload.c \
	src/cli/preload.h \
	src/cli/prose.c \
	src/cli/prose.h \
	src/cli/record-options.c \
	src/cli/record-options.h \
	src/cli/record.c \
	src/cli/recover.c \
	src/cli/recovery.c \
	src/cli/recovery.h \
	src/cli/replay.c \
	src/cli/report-json.c \
	src/cli/report-json.h \
	src/cli/report-text.c \
	src/cli/report-text.h \
	src/cli/report.c \
	src/cli/sense.c \
	src/cli/sense/design.c \
	src/cli/sense/design.h \
	src/cli/sense/energy.c \
	src/cli/sense/energy.h \
	src/cli/sense/jobs.c \
	src/cli/sense/jobs.h \
	src/cli/sense/launcher-line.c \
	src/cli/sense/launcher-line.h \
	src/cli/sense/report-json.c \
	src/cli/sense/report.c \
	src/cli/sense/report.h \
	src/cli/sense/runner.c \
	src/cli/sense/runner.h \
	src/cli/sense/trial.c \
	src/cli/sense/trial.h \
	src/cli/summary.c \
	src/cli/summary.h \
	src/cli/unpack.c \
	src/cli/view.c
weft_CFLAGS = $(render_cflags) $(JSON_CFLAGS)
weft_LDADD = libcommand.la libparallel-options.la librender.la libinstallation.la $(JSON_LIBS)

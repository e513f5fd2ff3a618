# All programs find their files through this.
noinst_LTLIBRARIES += libinstallation.la
libinstallation_la_SOURCES = src/command/installation.c src/command/installation.h
libinstallation_la_CPPFLAGS = $(AM_CPPFLAGS) $(installation_cppflags)
libinstallation_la_CFLAGS = $(AM_CFLAGS) $(GLIB_CFLAGS)
$(libinstallation_la_OBJECTS): config.status

# The window takes these options too.
noinst_LTLIBRARIES += libloading.la
libloading_la_SOURCES = \
	src/command/excerpt-options.c \
	src/command/excerpt-options.h \
	src/command/guest.c \
	src/command/guest.h
libloading_la_CFLAGS = $(trace_cflags)

# What the command shares with the MPI programs that it becomes.
noinst_LTLIBRARIES += libcommand.la
libcommand_la_SOURCES = \
	src/command/command.c \
	src/command/command.h \
	src/command/indexing.c \
	src/command/indexing.h \
	src/command/loading.c \
	src/command/loading.h \
	src/command/watch.c \
	src/command/watch.h
libcommand_la_CFLAGS = $(trace_cflags)
libcommand_la_LIBADD = libloading.la

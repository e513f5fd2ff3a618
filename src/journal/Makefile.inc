# The recorder links only the first, and so needs only libotf2's headers.
noinst_LTLIBRARIES += libjournal-writer.la libjournal.la

libjournal_writer_la_SOURCES = \
	src/journal/attributes.h \
	src/journal/call.c \
	src/journal/call.h \
	src/journal/event-size.h \
	src/journal/event-writer.c \
	src/journal/event-writer.h \
	src/journal/exclusion.c \
	src/journal/exclusion.h \
	src/journal/facts.h \
	src/journal/failure.c \
	src/journal/failure.h \
	src/journal/file-events.c \
	src/journal/folder.h \
	src/journal/format.h \
	src/journal/hang-watch.h \
	src/journal/launcher.c \
	src/journal/launcher.h \
	src/journal/legacy.c \
	src/journal/legacy.h \
	src/journal/message-events.c \
	src/journal/nesting.c \
	src/journal/nesting.h \
	src/journal/number-link.h \
	src/journal/outlet.c \
	src/journal/outlet.h \
	src/journal/piece-maker.c \
	src/journal/piece-maker.h \
	src/journal/place.c \
	src/journal/place.h \
	src/journal/pulse.h \
	src/journal/reader.c \
	src/journal/reader.h \
	src/journal/relic-table.c \
	src/journal/relic-table.h \
	src/journal/ring.c \
	src/journal/ring.h \
	src/journal/room.c \
	src/journal/room.h \
	src/journal/roster.c \
	src/journal/roster.h \
	src/journal/sample-format.h \
	src/journal/spool-format.h \
	src/journal/spool.c \
	src/journal/spool.h \
	src/journal/teams.c \
	src/journal/teams.h \
	src/journal/thread-format.h \
	src/journal/thread-packer.c \
	src/journal/thread-packer.h \
	src/journal/thread-tally-events.c \
	src/journal/thread-tally-repeats.c \
	src/journal/thread-tally-state.c \
	src/journal/thread-tally.c \
	src/journal/thread-tally.h \
	src/journal/window-events.c \
	src/journal/writer.c \
	src/journal/writer.h
libjournal_writer_la_CFLAGS = $(AM_CFLAGS) $(OTF2_CFLAGS)

libjournal_la_SOURCES = \
	src/journal/bundle.c \
	src/journal/bundle.h \
	src/journal/clock-table.c \
	src/journal/clock-table.h \
	src/journal/converter.c \
	src/journal/converter.h \
	src/journal/definitions-writer.c \
	src/journal/definitions.c \
	src/journal/definitions.h \
	src/journal/description.c \
	src/journal/description.h \
	src/journal/entries.h \
	src/journal/event-file.c \
	src/journal/event-file.h \
	src/journal/merged-process.c \
	src/journal/merged-process.h \
	src/journal/merger.c \
	src/journal/merger.h \
	src/journal/output.c \
	src/journal/output.h \
	src/journal/piece-file.c \
	src/journal/piece-file.h \
	src/journal/salvage.c \
	src/journal/salvage.h \
	src/journal/samples.c \
	src/journal/samples.h \
	src/journal/site-resolver.h \
	src/journal/unrolling.c \
	src/journal/unrolling.h
libjournal_la_CFLAGS = $(AM_CFLAGS) $(SANITIZER_CFLAGS) $(OTF2_CFLAGS)
libjournal_la_LIBADD = libjournal-writer.la libpack.la $(OTF2_LIBS)

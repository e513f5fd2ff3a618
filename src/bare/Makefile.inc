# `weft` with only the commands that record, from the same sources, and without GLib.
bin_PROGRAMS += bare/weft
bare_weft_SOURCES = \
	src/analysis/amounts.c \
	src/bare/absent.c \
	src/bare/arrays.c \
	src/bare/files.c \
	src/bare/glib.h \
	src/bare/glib/gi18n.h \
	src/bare/glib/gstdio.h \
	src/bare/options.c \
	src/bare/process.c \
	src/bare/symbols.c \
	src/bare/tables.c \
	src/bare/texts.c \
	src/bare/unicode.c \
	src/cli/add-mpi.c \
	src/cli/child.c \
	src/cli/descendants.c \
	src/cli/keeper.c \
	src/cli/main.c \
	src/cli/parallel.c \
	src/cli/preload.c \
	src/cli/record-options.c \
	src/cli/record.c \
	src/cli/recover.c \
	src/command/aftermath-plain.c \
	src/command/claim.c \
	src/command/command.c \
	src/command/finishing.c \
	src/command/installation.c \
	src/command/recovery.c \
	src/trace/anchor.c \
	src/trace/collection/collector.c \
	src/trace/collection/folder-post.c \
	src/trace/collection/mailbox.c \
	src/trace/collection/participant.c \
	src/trace/collection/plan.c \
	src/trace/collection/squad.c \
	src/trace/collection/staging.c \
	src/trace/collection/tree.c \
	src/trace/error.c \
	src/trace/files.c \
	src/trace/id-map.c \
	src/trace/impostors.c \
	src/trace/launches.c \
	src/trace/omissions.c \
	src/trace/recording.c \
	src/trace/symbol-names.c \
	src/trace/text.c \
	src/trace/trace-folder.c \
	src/trace/workers.c
bare_weft_CPPFLAGS = -I$(srcdir)/src/bare $(AM_CPPFLAGS) $(installation_cppflags)
bare_weft_CFLAGS = $(AM_CFLAGS) $(OTF2_CFLAGS)
bare_weft_LDADD = libjournal.la -ldl -lm

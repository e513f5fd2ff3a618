# The recorder links only the first, and so brings no zstd into the user's program.
noinst_LTLIBRARIES += libpacker.la libpack.la

libpacker_la_SOURCES = \
	src/pack/block.h \
	src/pack/body-writer.c \
	src/pack/body-writer.h \
	src/pack/bytes.c \
	src/pack/bytes.h \
	src/pack/event.h \
	src/pack/exact-times.c \
	src/pack/exact-times.h \
	src/pack/grammar.c \
	src/pack/grammar.h \
	src/pack/packer.c \
	src/pack/packer.h \
	src/pack/records.def \
	src/pack/rows.c \
	src/pack/rows.h \
	src/pack/sequence.c \
	src/pack/sequence.h \
	src/pack/shape.c \
	src/pack/shape.h \
	src/pack/sieve.c \
	src/pack/sieve.h \
	src/pack/statistic.c \
	src/pack/statistic.h \
	src/pack/summary-writer.c \
	src/pack/summary-writer.h
libpacker_la_LIBADD = libbase.la -lm

libpack_la_SOURCES = \
	src/pack/container.c \
	src/pack/container.h \
	src/pack/definition.c \
	src/pack/definition.h \
	src/pack/definitions.def \
	src/pack/loop-finder.c \
	src/pack/loop-finder.h \
	src/pack/pack.c \
	src/pack/pack.h \
	src/pack/unfolder.c \
	src/pack/unfolder.h \
	src/pack/vocabulary.c \
	src/pack/vocabulary.h
libpack_la_CFLAGS = $(AM_CFLAGS) $(SANITIZER_CFLAGS) $(ZSTD_CFLAGS)
libpack_la_LIBADD = libpacker.la $(ZSTD_LIBS)

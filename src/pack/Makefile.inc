noinst_LTLIBRARIES += libpack.la

libpack_la_SOURCES = \
	src/pack/event.h \
	src/pack/loop-finder.c \
	src/pack/loop-finder.h \
	src/pack/records.def
libpack_la_LIBADD = libbase.la

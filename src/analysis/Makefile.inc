noinst_LTLIBRARIES += libanalysis.la

libanalysis_la_SOURCES = \
	src/analysis/main-phase.c \
	src/analysis/main-phase.h \
	src/analysis/profile.c \
	src/analysis/profile.h
libanalysis_la_CFLAGS = $(trace_cflags)
libanalysis_la_LIBADD = libtrace.la

noinst_LTLIBRARIES += libanalysis.la

libanalysis_la_SOURCES = \
	src/analysis/bounds.c \
	src/analysis/bounds.h \
	src/analysis/communicators.c \
	src/analysis/communicators.h \
	src/analysis/csv.c \
	src/analysis/csv.h \
	src/analysis/histograms.c \
	src/analysis/histograms.h \
	src/analysis/main-phase.c \
	src/analysis/main-phase.h \
	src/analysis/operations.c \
	src/analysis/operations.h \
	src/analysis/profile.c \
	src/analysis/profile.h \
	src/analysis/query.c \
	src/analysis/query.h \
	src/analysis/scope.c \
	src/analysis/scope.h \
	src/analysis/search.c \
	src/analysis/search.h \
	src/analysis/subject.c \
	src/analysis/subject.h \
	src/analysis/traffic.c \
	src/analysis/traffic.h \
	src/analysis/values.c \
	src/analysis/values.h
libanalysis_la_CFLAGS = $(trace_cflags)
libanalysis_la_LIBADD = libtrace.la

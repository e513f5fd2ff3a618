noinst_LTLIBRARIES += libanalysis.la

libanalysis_la_SOURCES = \
	src/analysis/bounds.c \
	src/analysis/bounds.h \
	src/analysis/communicators.c \
	src/analysis/communicators.h \
	src/analysis/csv.c \
	src/analysis/csv.h \
	src/analysis/exchange.c \
	src/analysis/exchange.h \
	src/analysis/happenings.c \
	src/analysis/happenings.h \
	src/analysis/histograms.c \
	src/analysis/histograms.h \
	src/analysis/legs.c \
	src/analysis/legs.h \
	src/analysis/main-phase.c \
	src/analysis/main-phase.h \
	src/analysis/meeting.c \
	src/analysis/meeting.h \
	src/analysis/moment.c \
	src/analysis/moment.h \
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
	src/analysis/topology.c \
	src/analysis/topology.h \
	src/analysis/traffic.c \
	src/analysis/traffic.h \
	src/analysis/values.c \
	src/analysis/values.h
libanalysis_la_CFLAGS = $(trace_cflags)
libanalysis_la_LIBADD = libtrace.la

noinst_LTLIBRARIES += libpack.la

libpack_la_SOURCES = \
	src/pack/loop-finder.c \
	src/pack/loop-finder.h

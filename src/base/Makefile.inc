noinst_LTLIBRARIES += libbase.la

libbase_la_SOURCES = \
	src/base/collective-cost.c \
	src/base/collective-cost.h \
	src/base/cpu-set.c \
	src/base/cpu-set.h \
	src/base/hash.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/registry.c \
	src/base/registry.h \
	src/base/symbol-table.c \
	src/base/symbol-table.h

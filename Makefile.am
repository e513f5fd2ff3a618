ACLOCAL_AMFLAGS = -I m4
SUBDIRS = . po

AM_CPPFLAGS = -I$(srcdir)/src -I$(builddir)/src
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNING_CFLAGS)

# Each layer is a library that sees only the headers and libraries that it may use.
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
pkglib_LTLIBRARIES =
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES)
EXTRA_DIST = LICENSE README.md dev docs

include src/journal/Makefile.inc
include src/instrument/Makefile.inc
include src/trace/Makefile.inc
include src/analysis/Makefile.inc
include src/layout/Makefile.inc
include src/render/Makefile.inc
include src/cli/Makefile.inc
include src/ui/Makefile.inc
include data/Makefile.inc
include examples/Makefile.inc
include bench/Makefile.inc
include tests/Makefile.inc

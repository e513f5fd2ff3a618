ACLOCAL_AMFLAGS = -I m4
SUBDIRS = . po

AM_CPPFLAGS = -I$(srcdir)/src -I$(builddir)/src
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -fno-math-errno $(WARNING_CFLAGS) $(TRAP_CFLAGS)

# Each layer is a library that sees only the headers and libraries that it may use.
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_DATA =
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES)
EXTRA_DIST = LICENSE README.md debian dev docs src/layers.awk

# Programs that run from the build folder find their translations there.
translations = $(wildcard $(srcdir)/po/*.po)
catalogues = $(patsubst $(srcdir)/po/%.po,locale/%/LC_MESSAGES/weft.mo,$(translations))
noinst_DATA += $(catalogues)
CLEANFILES += $(catalogues)

locale/%/LC_MESSAGES/weft.mo: $(srcdir)/po/%.po
	$(AM_V_GEN) $(MKDIR_P) $(@D) && $(MSGFMT) --check -o $@ $<

installation_cppflags = -DWEFT_BINDIR='"$(bindir)"' \
	-DWEFT_PKGLIBDIR='"$(pkglibdir)"' -DWEFT_LOCALEDIR='"$(localedir)"' \
	-DWEFT_SCHEMADIR='"$(datadir)/glib-2.0/schemas"' -DWEFT_PKGDATADIR='"$(pkgdatadir)"'

.PHONY: bench-programs lint lint-data

include src/base/Makefile.inc
include src/pack/Makefile.inc
include src/journal/Makefile.inc
include src/instrument/Makefile.inc
if RECORDER_ONLY
include src/bare/Makefile.inc
else
include src/trace/Makefile.inc
include src/analysis/Makefile.inc
include src/layout/Makefile.inc
include src/render/Makefile.inc
include src/command/Makefile.inc
include src/parallel/Makefile.inc
include src/cli/Makefile.inc
include src/ui/Makefile.inc
include data/Makefile.inc
include examples/Makefile.inc
include bench/Makefile.inc
include tests/Makefile.inc
endif

include data/Makefile.common.inc

c_files = $(shell cd $(srcdir) && find bench examples src tests -name '*.[ch]' ! -name 'resources.*')
tidy_targets = $(addprefix tidy/,$(filter %.c,$(c_files)))

# Every text that can be translated must be listed, and translated in every language.
lint-data: all-am
	cd $(srcdir) && grep -rlE '\b(N?_|ngettext)\(|translatable=' src data | LC_ALL=C sort | \
		(! grep -vxFf po/POTFILES.in)
	$(XGETTEXT) -D $(srcdir) -f $(srcdir)/po/POTFILES.in --from-code=UTF-8 -k_ -kN_ -o current.pot
	for language in $(translations); do msgcmp $$language current.pot || exit; done; rm current.pot
if WITH_GUI
	desktop-file-validate $(desktop_DATA)
	appstreamcli validate --no-net $(metainfo_DATA)
	$(MKDIR_P) lint/mime/packages && cp $(srcdir)/$(mime_DATA) lint/mime/packages && \
		! XDG_DATA_DIRS=lint update-mime-database lint/mime 2>&1 | grep . && rm -r lint
	for file in $(filter %.ui,$(resource_files)); do xmllint --noout $(srcdir)/$$file || exit; done
endif

lint: $(tidy_targets) lint-data
	cd $(srcdir) && $(AWK) -f src/layers.awk $(filter src/%,$(c_files))
	cd $(srcdir) && clang-format --dry-run --Werror $(c_files)
	cd $(srcdir) && shellcheck -x data/weft.bash dev .ci/run bench/run bench/water bench/*.sh tests/run-tap tests/instrument/programs/with-slurm

# With the analyser's usual budget of steps for a function, this would take over twice as long.
tidy/%:
	clang-tidy --quiet $(srcdir)/$* -- $(if $(filter src/bare/%,$*),-I$(srcdir)/src/bare) -I. -idirafter $(srcdir)/src/instrument $(AM_CPPFLAGS) $(test_cflags) $(GTK_CFLAGS) $(mpi_cflags) \
		-DWEFT_PKGLIBDIR='""' -DWEFT_LOCALEDIR='""' -DWEFT_SCHEMADIR='""' -DWEFT_PKGDATADIR='""' -w -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=25000

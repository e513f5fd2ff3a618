BUILT_SOURCES += src/instrument/functions.inc src/instrument/wrappers.inc src/instrument/slowed.inc
EXTRA_DIST += src/instrument/probe.c src/instrument/generate.awk src/instrument/mpi/functions.table

src/instrument/functions.inc: src/instrument/generate.awk src/instrument/mpi/functions.table
	$(AM_V_GEN) $(MKDIR_P) $(@D) && $(AWK) -v output=list -f $^ >$@.new && mv $@.new $@
src/instrument/wrappers.inc: src/instrument/generate.awk src/instrument/mpi/functions.table
	$(AM_V_GEN) $(MKDIR_P) $(@D) && $(AWK) -v output=wrappers -f $^ >$@.new && mv $@.new $@
src/instrument/slowed.inc: src/instrument/generate.awk src/instrument/mpi/functions.table
	$(AM_V_GEN) $(MKDIR_P) $(@D) && $(AWK) -v output=slowed -f $^ >$@.new && mv $@.new $@

include_HEADERS = src/instrument/weft.h src/instrument/weft.f90
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = weft.pc weft-recorder.pc

pkglib_LTLIBRARIES += libweft-recorder.la
libweft_recorder_la_SOURCES = \
	src/instrument/adapter.h \
	src/instrument/added-mpi.h \
	src/instrument/annotations.c \
	src/instrument/attendant.c \
	src/instrument/attendant.h \
	src/instrument/codes.c \
	src/instrument/codes.h \
	src/instrument/collection.c \
	src/instrument/collection.h \
	src/instrument/counters.c \
	src/instrument/counters.h \
	src/instrument/entries.c \
	src/instrument/families.h \
	src/instrument/farewell.c \
	src/instrument/farewell.h \
	src/instrument/folder.c \
	src/instrument/folder.h \
	src/instrument/function-filter.c \
	src/instrument/function-filter.h \
	src/instrument/functions.c \
	src/instrument/identity.c \
	src/instrument/identity.h \
	src/instrument/imports.c \
	src/instrument/imports.h \
	src/instrument/library.c \
	src/instrument/library.h \
	src/instrument/modules.c \
	src/instrument/modules.h \
	src/instrument/newer.c \
	src/instrument/newer.h \
	src/instrument/openmp/entries.def \
	src/instrument/openmp/events.c \
	src/instrument/openmp/events.h \
	src/instrument/openmp/gomp-tasks.c \
	src/instrument/openmp/gomp.c \
	src/instrument/openmp/gomp.h \
	src/instrument/openmp/ompt.c \
	src/instrument/openmp/ompt.h \
	src/instrument/openmp/runtime.c \
	src/instrument/openmp/runtime.h \
	src/instrument/options.c \
	src/instrument/options.h \
	src/instrument/packing.c \
	src/instrument/packing.h \
	src/instrument/pause.c \
	src/instrument/pause.h \
	src/instrument/placement.c \
	src/instrument/placement.h \
	src/instrument/polls.c \
	src/instrument/polls.h \
	src/instrument/rations.c \
	src/instrument/rations.h \
	src/instrument/recorder.c \
	src/instrument/recorder.h \
	src/instrument/repeats.h \
	src/instrument/sampling/capture.c \
	src/instrument/sampling/capture.h \
	src/instrument/sampling/sampler.c \
	src/instrument/sampling/sampler.h \
	src/instrument/sampling/stacks.c \
	src/instrument/sampling/stacks.h \
	src/instrument/sampling/waits.c \
	src/instrument/sampling/waits.h \
	src/instrument/scratch.c \
	src/instrument/scratch.h \
	src/instrument/seats.c \
	src/instrument/seats.h \
	src/instrument/sites.c \
	src/instrument/sites.h \
	src/instrument/small-file.h \
	src/instrument/stopwatch.c \
	src/instrument/stopwatch.h \
	src/instrument/time-window.c \
	src/instrument/time-window.h \
	src/instrument/watchdog.c \
	src/instrument/watchdog.h
libweft_recorder_la_LDFLAGS = -avoid-version -Wl,-z,defs
libweft_recorder_la_LIBADD = libjournal-writer.la libpacker.la -ldl -lrt

if WITH_UNWINDER
pkglib_LTLIBRARIES += weft-unwinder.la
weft_unwinder_la_SOURCES = src/instrument/sampling/unwinder.c src/instrument/sampling/unwinder.h
weft_unwinder_la_CFLAGS = $(AM_CFLAGS) $(UNWIND_CFLAGS)
weft_unwinder_la_LDFLAGS = -module -avoid-version
weft_unwinder_la_LIBADD = $(UNWIND_LIBS)
endif

adapter_cflags = $(AM_CFLAGS) -fexceptions $(LTO_CFLAGS)
adapter_sources = \
	src/instrument/mpi/call.c \
	src/instrument/mpi/call.h \
	src/instrument/mpi/clocks.c \
	src/instrument/mpi/clocks.h \
	src/instrument/mpi/collectives.c \
	src/instrument/mpi/collectives.h \
	src/instrument/mpi/communicators.c \
	src/instrument/mpi/communicators.h \
	src/instrument/mpi/files.c \
	src/instrument/mpi/files.h \
	src/instrument/mpi/handle-map.c \
	src/instrument/mpi/handle-map.h \
	src/instrument/mpi/members.c \
	src/instrument/mpi/members.h \
	src/instrument/mpi/messages.c \
	src/instrument/mpi/messages.h \
	src/instrument/mpi/request-table.c \
	src/instrument/mpi/request-table.h \
	src/instrument/mpi/requests.c \
	src/instrument/mpi/requests.h \
	src/instrument/mpi/shape.c \
	src/instrument/mpi/shape.h \
	src/instrument/mpi/slow/calls.c \
	src/instrument/mpi/slow/calls.h \
	src/instrument/mpi/slow/delay.c \
	src/instrument/mpi/slow/delay.h \
	src/instrument/mpi/slow/launch.c \
	src/instrument/mpi/slow/launch.h \
	src/instrument/mpi/slow/link.c \
	src/instrument/mpi/slow/link.h \
	src/instrument/mpi/slow/peers.c \
	src/instrument/mpi/slow/peers.h \
	src/instrument/mpi/slow/requests.c \
	src/instrument/mpi/slow/requests.h \
	src/instrument/mpi/topology.c \
	src/instrument/mpi/topology.h \
	src/instrument/mpi/windows.c \
	src/instrument/mpi/windows.h \
	src/instrument/mpi/wrappers.c

# Open MPI's handles are addresses in its library, so its adapter links to that.
if WITH_OPENMPI
pkglib_LTLIBRARIES += weft-openmpi.la
weft_openmpi_la_SOURCES = $(adapter_sources)
weft_openmpi_la_CFLAGS = $(adapter_cflags) $(OPENMPI_CFLAGS)
weft_openmpi_la_LDFLAGS = -module -avoid-version
weft_openmpi_la_LIBADD = libbase.la $(OPENMPI_LIBS)
endif

# MPICH's are constants. Unlinked, one adapter serves all libraries of that ABI, whatever their names.
if WITH_MPICH
pkglib_LTLIBRARIES += weft-mpich.la
weft_mpich_la_SOURCES = $(adapter_sources)
weft_mpich_la_CFLAGS = $(adapter_cflags) $(MPICH_CFLAGS)
weft_mpich_la_LDFLAGS = -module -avoid-version
weft_mpich_la_LIBADD = libbase.la
endif

# What `weft add-mpi` needs to build another adapter.
adapter_tree = $(adapter_sources) src/base/collective-cost.c src/base/collective-cost.h \
	src/base/hash.h src/base/memory.h src/base/registry.h \
	$(addprefix src/instrument/,adapter.h counters.h families.h probe.c options.h pause.h placement.h polls.h recorder.h \
		repeats.h scratch.h sites.h stopwatch.h time-window.h watchdog.h) \
	$(addprefix src/journal/,folder.h format.h number-link.h thread-format.h thread-packer.h writer.h)
adapter_generated = $(addprefix src/instrument/,functions.inc slowed.inc wrappers.inc)
BUILT_SOURCES += src/instrument/stamp.h

src/instrument/stamp.h: $(adapter_tree) $(adapter_generated)
	$(AM_V_GEN) rm -rf adapter && $(MKDIR_P) adapter && \
		tar -C $(srcdir) -cf - $(adapter_tree) | tar -C adapter --strip-components=1 -xmf - && \
		chmod -R u+w adapter && cp $(adapter_generated) adapter/instrument && \
		echo '#define _GNU_SOURCE 1' >adapter/config.h && \
		cat $^ | cksum | $(AWK) '{ print "#define WEFT_ADAPTER_STAMP \"" $$1 "\"" }' >$@.new && mv $@.new $@

install-data-local: src/instrument/stamp.h
	for file in `find adapter -type f`; do \
		$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
		$(INSTALL_DATA) $$file "$(DESTDIR)$(pkgdatadir)/$$file" || exit; \
	done

uninstall-local:
	rm -rf "$(DESTDIR)$(pkgdatadir)/adapter"

clean-local:
	rm -rf adapter

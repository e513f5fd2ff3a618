examples = examples/collectives examples/halo examples/torus

# Built with the first MPI that was found.
if WITH_OPENMPI
noinst_PROGRAMS += $(examples)
mpi_cflags = $(AM_CFLAGS) $(OPENMPI_CFLAGS)
mpi_libs = $(OPENMPI_LIBS)
else
if WITH_MPICH
noinst_PROGRAMS += $(examples)
mpi_cflags = $(AM_CFLAGS) $(MPICH_CFLAGS)
mpi_libs = $(MPICH_LIBS)
endif
endif

examples_halo_SOURCES = examples/halo.c
examples_halo_CFLAGS = $(mpi_cflags)
examples_halo_LDADD = $(mpi_libs)

examples_collectives_SOURCES = examples/collectives.c
examples_collectives_CFLAGS = $(mpi_cflags)
examples_collectives_LDADD = $(mpi_libs)

examples_torus_SOURCES = examples/torus.c
examples_torus_CFLAGS = $(mpi_cflags)
examples_torus_LDADD = $(mpi_libs)

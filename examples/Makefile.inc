# Built with the first MPI that was found.
if WITH_OPENMPI
noinst_PROGRAMS += examples/halo
mpi_cflags = $(AM_CFLAGS) $(OPENMPI_CFLAGS)
mpi_libs = $(OPENMPI_LIBS)
else
if WITH_MPICH
noinst_PROGRAMS += examples/halo
mpi_cflags = $(AM_CFLAGS) $(MPICH_CFLAGS)
mpi_libs = $(MPICH_LIBS)
endif
endif

examples_halo_SOURCES = examples/halo.c
examples_halo_CFLAGS = $(mpi_cflags)
examples_halo_LDADD = $(mpi_libs)

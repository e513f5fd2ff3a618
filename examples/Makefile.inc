examples = examples/collectives examples/halo examples/torus examples/zoom \
	examples/faults/buffered-sends \
	examples/faults/chain \
	examples/faults/deadlock \
	examples/faults/early-reduce \
	examples/faults/flood \
	examples/faults/imbalance \
	examples/faults/late-broadcast \
	examples/faults/late-receiver \
	examples/faults/late-sender \
	examples/faults/lost-requests \
	examples/faults/one-writer \
	examples/faults/polling \
	examples/faults/wrong-order \
	examples/io/parallel-io \
	examples/io/pi \
	examples/network/darts \
	examples/network/norms \
	examples/network/transpose \
	examples/patterns/checkpoint \
	examples/patterns/heat \
	examples/patterns/log \
	examples/patterns/mandelbrot \
	examples/patterns/mesh \
	examples/threads/matmul-hybrid \
	examples/threads/matmul-mpi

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

examples_zoom_SOURCES = examples/zoom.c
examples_zoom_CFLAGS = $(mpi_cflags)
examples_zoom_LDADD = $(mpi_libs) -lm

examples_torus_SOURCES = examples/torus.c
examples_torus_CFLAGS = $(mpi_cflags)
examples_torus_LDADD = $(mpi_libs)

examples_faults_buffered_sends_SOURCES = examples/faults/buffered-sends.c examples/faults/plant.h
examples_faults_buffered_sends_CFLAGS = $(mpi_cflags)
examples_faults_buffered_sends_LDADD = $(mpi_libs)

examples_faults_chain_SOURCES = examples/faults/chain.c examples/faults/plant.h
examples_faults_chain_CFLAGS = $(mpi_cflags)
examples_faults_chain_LDADD = $(mpi_libs)

examples_faults_deadlock_SOURCES = examples/faults/deadlock.c examples/faults/plant.h
examples_faults_deadlock_CFLAGS = $(mpi_cflags)
examples_faults_deadlock_LDADD = $(mpi_libs)

examples_faults_early_reduce_SOURCES = examples/faults/early-reduce.c examples/faults/plant.h
examples_faults_early_reduce_CFLAGS = $(mpi_cflags)
examples_faults_early_reduce_LDADD = $(mpi_libs)

examples_faults_flood_SOURCES = examples/faults/flood.c examples/faults/plant.h
examples_faults_flood_CFLAGS = $(mpi_cflags)
examples_faults_flood_LDADD = $(mpi_libs)

examples_faults_imbalance_SOURCES = examples/faults/imbalance.c examples/faults/plant.h
examples_faults_imbalance_CFLAGS = $(mpi_cflags)
examples_faults_imbalance_LDADD = $(mpi_libs)

examples_faults_late_broadcast_SOURCES = examples/faults/late-broadcast.c examples/faults/plant.h
examples_faults_late_broadcast_CFLAGS = $(mpi_cflags)
examples_faults_late_broadcast_LDADD = $(mpi_libs)

examples_faults_late_receiver_SOURCES = examples/faults/late-receiver.c examples/faults/plant.h
examples_faults_late_receiver_CFLAGS = $(mpi_cflags)
examples_faults_late_receiver_LDADD = $(mpi_libs)

examples_faults_late_sender_SOURCES = examples/faults/late-sender.c examples/faults/plant.h
examples_faults_late_sender_CFLAGS = $(mpi_cflags)
examples_faults_late_sender_LDADD = $(mpi_libs)

examples_faults_lost_requests_SOURCES = examples/faults/lost-requests.c examples/faults/plant.h
examples_faults_lost_requests_CFLAGS = $(mpi_cflags)
examples_faults_lost_requests_LDADD = $(mpi_libs)

examples_faults_one_writer_SOURCES = examples/faults/one-writer.c examples/faults/plant.h
examples_faults_one_writer_CFLAGS = $(mpi_cflags)
examples_faults_one_writer_LDADD = $(mpi_libs)

examples_faults_polling_SOURCES = examples/faults/polling.c examples/faults/plant.h
examples_faults_polling_CFLAGS = $(mpi_cflags)
examples_faults_polling_LDADD = $(mpi_libs)

examples_faults_wrong_order_SOURCES = examples/faults/wrong-order.c examples/faults/plant.h
examples_faults_wrong_order_CFLAGS = $(mpi_cflags)
examples_faults_wrong_order_LDADD = $(mpi_libs)

pattern_cflags = $(mpi_cflags) -I$(srcdir)/src/instrument
pattern_libs = $(mpi_libs) -ldl -lm

examples_io_parallel_io_SOURCES = examples/io/parallel-io.c examples/patterns/example.h
examples_io_parallel_io_CFLAGS = $(pattern_cflags)
examples_io_parallel_io_LDADD = $(pattern_libs)

examples_io_pi_SOURCES = examples/io/pi.c examples/patterns/example.h
examples_io_pi_CFLAGS = $(pattern_cflags)
examples_io_pi_LDADD = $(pattern_libs)

examples_network_darts_SOURCES = examples/network/darts.c examples/patterns/example.h
examples_network_darts_CFLAGS = $(pattern_cflags)
examples_network_darts_LDADD = $(pattern_libs)

examples_network_norms_SOURCES = examples/network/norms.c examples/patterns/example.h
examples_network_norms_CFLAGS = $(pattern_cflags)
examples_network_norms_LDADD = $(pattern_libs)

examples_network_transpose_SOURCES = examples/network/transpose.c examples/patterns/example.h
examples_network_transpose_CFLAGS = $(pattern_cflags)
examples_network_transpose_LDADD = $(pattern_libs)

examples_patterns_checkpoint_SOURCES = examples/patterns/checkpoint.c examples/patterns/example.h
examples_patterns_checkpoint_CFLAGS = $(pattern_cflags)
examples_patterns_checkpoint_LDADD = $(pattern_libs)

examples_patterns_heat_SOURCES = examples/patterns/heat.c examples/patterns/example.h
examples_patterns_heat_CFLAGS = $(pattern_cflags)
examples_patterns_heat_LDADD = $(pattern_libs)

examples_patterns_log_SOURCES = examples/patterns/log.c examples/patterns/example.h
examples_patterns_log_CFLAGS = $(pattern_cflags)
examples_patterns_log_LDADD = $(pattern_libs)

examples_patterns_mandelbrot_SOURCES = examples/patterns/mandelbrot.c examples/patterns/example.h
examples_patterns_mandelbrot_CFLAGS = $(pattern_cflags)
examples_patterns_mandelbrot_LDADD = $(pattern_libs)

examples_patterns_mesh_SOURCES = examples/patterns/mesh.c examples/patterns/example.h
examples_patterns_mesh_CFLAGS = $(pattern_cflags)
examples_patterns_mesh_LDADD = $(pattern_libs)

# The circuit's functions are recorded, so that its serial part has a name.
if WITH_OPENMP
noinst_PROGRAMS += examples/threads/circuit examples/threads/matmul-openmp
endif
examples_threads_circuit_SOURCES = examples/threads/circuit.c
examples_threads_circuit_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS) -finstrument-functions
examples_threads_circuit_LDADD = -lm

examples_threads_matmul_openmp_SOURCES = examples/threads/matmul.c
examples_threads_matmul_openmp_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
examples_threads_matmul_openmp_LDADD =

examples_threads_matmul_mpi_SOURCES = examples/threads/matmul.c
examples_threads_matmul_mpi_CFLAGS = $(mpi_cflags) -DWITH_MPI
examples_threads_matmul_mpi_LDADD = $(mpi_libs)

examples_threads_matmul_hybrid_SOURCES = examples/threads/matmul.c
examples_threads_matmul_hybrid_CFLAGS = $(mpi_cflags) $(OPENMP_CFLAGS) -DWITH_MPI
examples_threads_matmul_hybrid_LDADD = $(mpi_libs)

! Two ranks declare a grid, a mesh and a farm, with the least traffic that each needs.
program declare
  use weft
  use mpi
  integer :: rank, error, task, number

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call weft_declare_grid('u', [10, 4], [1 + 6 * rank, 1], [6 - 2 * rank, 4], 2)
  call weft_declare_mesh_part('wing', 'tip', 7 + rank, 0.5d0, -1d-3 * rank)
  if (rank == 0) call weft_declare_farm('jobs')
  call MPI_Barrier(MPI_COMM_WORLD, error)
  do task = 41, 43
    if (rank == 0) call MPI_Send(task, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, error)
    if (rank == 0) cycle
    call MPI_Recv(number, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call weft_task_begin(number)
    call weft_task_end()
  end do
  call MPI_Finalize(error)
end program

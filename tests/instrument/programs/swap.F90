! Two ranks swap ten integers three times, through the binding that BINDING names.
program swap
  use weft
#if BINDING == 2008
  use mpi_f08
  type(MPI_Request) :: request
#elif BINDING == 90
  use mpi
  integer :: request
#else
  include 'mpif.h'
  integer :: request
#endif
  integer :: rank, error, round, sent(10), received(10)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  sent = rank
  call weft_phase_begin('swapping')
  do round = 1, 3
    call MPI_Irecv(received, 10, MPI_INTEGER, 1 - rank, 5, MPI_COMM_WORLD, request, error)
    call MPI_Send(sent, 10, MPI_INTEGER, 1 - rank, 5, MPI_COMM_WORLD, error) ! the site
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end do
  call weft_phase_end()
  call MPI_Allreduce(MPI_IN_PLACE, sent, 10, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (any(sent /= 1)) error stop
  call MPI_Finalize(error)
end program

! SPDX-License-Identifier: MIT
! The calls of bindings.c, through mpif.h, or with -DUSE_MPI or -DUSE_MPI_F08 through a module.
program bindings
#if defined(USE_MPI_F08)
  use mpi_f08
  implicit none
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status
#define TAG status%MPI_TAG
#else
#if defined(USE_MPI)
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer :: requests(2), status(MPI_STATUS_SIZE)
#define TAG status(MPI_TAG)
#endif
  integer, asynchronous :: out(8), in(8)
  integer :: rank, other, sums(3), gathered(4), which, i, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  other = 1 - rank
  out = [(10 * rank + i, i = 1, 8)]
  in = 0

  if (rank == 1) then
    call MPI_Send(out, 5, MPI_INTEGER, other, 7, MPI_COMM_WORLD, error)
  else
    call MPI_Recv(in, 8, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, status, error)
  end if
  call MPI_Irecv(in, 8, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(out, 3, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)

  call MPI_Recv_init(in, 8, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Send_init(out, 2, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2), error)
  do i = 1, 5
    call MPI_Startall(2, requests, error)
    call MPI_Wait(requests(2), MPI_STATUS_IGNORE, error)
    call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE, error)
  end do
  call MPI_Request_free(requests(1), error)
  call MPI_Request_free(requests(2), error)
  call MPI_Sendrecv_replace(out, 1, MPI_INTEGER, other, 0, other, 0, MPI_COMM_WORLD, &
                            MPI_STATUS_IGNORE, error)

  sums = out(1:3)
  call MPI_Allreduce(MPI_IN_PLACE, sums, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  gathered = 0
  gathered(2 * rank + 1) = rank + 5
  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, gathered, 2, MPI_INTEGER, &
                     MPI_COMM_WORLD, error)
  call MPI_Bcast(out, 4, MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  call MPI_Pcontrol(0)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Pcontrol(1)
  call MPI_Barrier(MPI_COMM_WORLD, error)

  if (rank == 0) print '(i0, 6(1x, i0))', TAG, in(1), in(5), sums(1), sums(3), gathered(3), out(4)
  call MPI_Finalize(error)
end program

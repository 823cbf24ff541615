! SPDX-License-Identifier: MIT
! Some of the calls of waits.c, through the mpi module or with F08 the mpi_f08 one.
program waits
#ifdef F08
  use mpi_f08
  type(MPI_Comm) :: grid, made, both
#else
  use mpi
  integer :: grid, made, both
#endif
  integer :: rank, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [.false.], .false., grid, error)
  call MPI_Cart_sub(grid, [.true.], made, error)
  call MPI_Comm_free(made, error)
  call MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, both, error)
  call MPI_Intercomm_merge(both, rank == 1, made, error)
  call MPI_Finalize(error)
end program

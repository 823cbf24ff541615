! SPDX-License-Identifier: MIT
program ranks
  use mpi
  use prof
  implicit none
  integer :: error

  call MPI_Init(error)
  call prof_start('meet')
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call prof_stop('meet')
  call MPI_Finalize(error)
end program

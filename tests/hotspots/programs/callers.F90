! SPDX-License-Identifier: MIT
! As callers.c, with the module that -DBINDING names.
subroutine norm
  use BINDING
  double precision :: one = 1, total
  call MPI_Allreduce(one, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
end subroutine

subroutine bounds
  use BINDING
  double precision :: one = 1, total
  call MPI_Allreduce(one, total, 1, MPI_DOUBLE_PRECISION, MPI_MIN, MPI_COMM_WORLD, ierror)
  call MPI_Allreduce(one, total, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD, ierror)
end subroutine

program callers
  use BINDING
  call MPI_Init(ierror)
  do i = 1, 30
    if (i <= 10) call bounds
    if (i > 10) call norm
  end do
  call MPI_Finalize(ierror)
end program

! SPDX-License-Identifier: MIT
program team
  use prof
  implicit none
  integer :: i

  call prof_start("plain")
  !$omp parallel do num_threads(3)
  do i = 1, 12
    call prof_start("kernel")
    call prof_flops(1d0)
    call prof_stop("kernel")
  end do
  call prof_stop("plain")
end program

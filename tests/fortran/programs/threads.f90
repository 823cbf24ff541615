! SPDX-License-Identifier: MIT
! Threads that pass different names at the same time.
program threads
  use prof
  implicit none
  integer :: thread, i

  !$omp parallel do num_threads(4) private(i)
  do thread = 1, 4
    do i = 1, 20000
      call prof_start(repeat('t', 100*thread))
      call prof_stop(repeat('t', 100*thread))
    end do
  end do
end program

! SPDX-License-Identifier: MIT
! As shares.c, with the processor time of burn.h.
module work
  use iso_c_binding
  implicit none
  interface
    real(c_double) function thread_ms() bind(c)
      import
    end function
  end interface
contains
  subroutine light(ms)
    integer, intent(in) :: ms
    integer, volatile :: step
    real(c_double) :: last
    last = thread_ms() + ms
    do while (thread_ms() < last)
      do step = 1, 100000
      end do
    end do
  end subroutine

  subroutine heavy(ms)
    integer, intent(in) :: ms
    integer, volatile :: step
    real(c_double) :: last
    last = thread_ms() + ms
    do while (thread_ms() < last)
      do step = 1, 100001
      end do
    end do
  end subroutine
end module

program shares
  use prof
  use work
  !$omp parallel num_threads(2)
  call prof_start("first")
  call light(100)
  call heavy(300)
  call prof_stop("first")
  call prof_start("second")
  call heavy(300)
  call light(100)
  call prof_stop("second")
  !$omp end parallel
end program

! SPDX-License-Identifier: MIT
! Events in a pure procedure, which do concurrent calls for each column.
!
!   gfortran -O2 -IPREFIX/include relax.f90 -LPREFIX/lib -lprof && ./a.out
program relax
  use prof
  implicit none
  real :: grid(1000, 8)
  integer :: sweep, column

  grid = 0
  grid(1, :) = 1
  do sweep = 1, 50
    do concurrent (column = 1:size(grid, 2))
      call smooth(grid(:, column))
    end do
  end do
  print '(a, f5.3)', 'next to the edge: ', grid(2, 1)

contains

  pure subroutine smooth(x)
    real, intent(inout) :: x(:)
    integer :: n

    call prof_start('smooth')
    n = size(x)
    x(2:n - 1) = (x(:n - 2) + x(3:))/2
    call prof_flops(2*(n - 2))
    call prof_stop('smooth')
  end subroutine

end program

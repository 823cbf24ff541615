! SPDX-License-Identifier: MIT
! A program that knows TAU's timers and not prof.
!
!   gfortran tau_timers.f90 -lprof-tau && ./a.out
program timers
  implicit none
  character(len=32) :: name = 'relax'
  real :: field(100000) = 0
  integer :: step

  field(50000) = 1
  call TAU_START('solve')
  do step = 1, 20
    call TAU_START(name)
    field(2:99999) = (field(1:99998) + field(2:99999) + field(3:100000)) / 3
    call TAU_STOP('relax')
  end do
  call TAU_STOP('solve')
  print '(a, f5.3)', 'sum ', sum(field)
end program

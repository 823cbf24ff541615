! SPDX-License-Identifier: MIT
!
! Heat in a rod: stages, events by name and by handle, flops, and a query.
!
!     gfortran -O2 -I$PREFIX/include heat.f90 -L$PREFIX/lib -lprof -o heat && ./heat
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use prof
  implicit none
  integer, parameter :: points = 10000, steps = 500
  real(real64), allocatable :: u(:), next(:)
  integer(prof_event_t) :: stencil
  type(prof_perf_info) :: info
  integer :: step, stat

  call prof_set_metadata('scheme', 'explicit Euler')
  stencil = prof_event('stencil')

  call prof_start('initial state')
  allocate (u(0:points + 1), next(points), source=0.0_real64)
  u(points/2) = 1
  call prof_stop('initial state')

  call prof_stage_push('solve')
  do step = 1, steps
    call prof_event_start(stencil)
    next = 0.5_real64*u(1:points) + 0.25_real64*(u(:points - 1) + u(2:))
    u(1:points) = next
    call prof_flops(4*points)
    call prof_bytes(4*8*points)
    call prof_event_stop(stencil)
  end do
  call prof_stage_pop()

  print '(a, f8.6)', 'heat in the rod: ', sum(u)
  call prof_get_perf_info(prof_stage('solve'), stencil, info, stat)
  if (stat == 0) print '(i0, a, f0.2, a)', info%calls, ' steps at ', &
    info%flops/info%time_s/1e9_real64, ' Gflop/s'
end program

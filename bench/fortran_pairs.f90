! SPDX-License-Identifier: MIT
! The loops that fortran.c times.

subroutine pairs_by_handle(pairs) bind(c)
  use, intrinsic :: iso_c_binding
  use prof
  implicit none
  integer(c_int64_t), value :: pairs
  integer(c_int64_t) :: i
  integer(prof_event_t) :: event

  event = prof_event('pair')
  do i = 1, pairs
    call prof_event_start(event)
    call prof_event_stop(event)
  end do
end subroutine

subroutine pairs_by_name(pairs) bind(c)
  use, intrinsic :: iso_c_binding
  use prof
  implicit none
  integer(c_int64_t), value :: pairs
  integer(c_int64_t) :: i

  do i = 1, pairs
    call prof_start('pair')
    call prof_stop('pair')
  end do
end subroutine

subroutine pairs_by_padded_name(pairs) bind(c)
  use, intrinsic :: iso_c_binding
  use prof
  implicit none
  integer(c_int64_t), value :: pairs
  integer(c_int64_t) :: i
  character(len=64), parameter :: name = 'pair'

  do i = 1, pairs
    call prof_start(name)
    call prof_stop(name)
  end do
end subroutine

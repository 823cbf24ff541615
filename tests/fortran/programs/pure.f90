! SPDX-License-Identifier: MIT
! Each recording call where only pure ones may be, and with no result that would keep it alive.
module kernels
  use, intrinsic :: iso_c_binding
  use prof
  implicit none
contains
  pure subroutine nothing_but_calls(event)
    integer(prof_event_t), intent(in) :: event
    type(prof_span_t) :: span

    call prof_stage_push('stage')
    call prof_attr_begin('key', 'value')
    call prof_attr_end('key')
    call prof_stage_pop()
    call prof_event_start(event)
    call prof_bytes(8)
    call prof_event_stop(prof_event('handle'))
    call prof_span_begin('span', span)
    call prof_span_end(span)
    call prof_set_place(0_prof_place_t)
    call prof_device_record('device', 0_c_int64_t, 10_c_int64_t, 0.0_c_double, 0_c_int64_t)
    call prof_fence()
  end subroutine

  elemental subroutine halve(x)
    real, intent(inout) :: x

    call prof_start('halve')
    x = x/2
    call prof_flops(1)
    call prof_stop('halve')
  end subroutine

  elemental real function square(x)
    real, intent(in) :: x

    call prof_start('square')
    square = x*x
    call prof_flops(1)
    call prof_stop('square')
  end function
end module

program pure
  use kernels
  implicit none
  real :: x(100)
  integer(prof_event_t) :: event
  integer :: i

  event = prof_event('handle')
  x = [(real(i), i = 1, size(x))]
  call halve(x)
  x = square(x)
  call prof_start('loop')
  do concurrent (i = 1:size(x))
    call nothing_but_calls(event)
    call prof_flops(2)
  end do
  call prof_stop('loop')
  if (nint(x(100)) /= 2500) error stop
end program

! SPDX-License-Identifier: MIT
! Values that would pass for good ones if their high bits were cut off, or that trap as doubles.
program too_wide
  use prof
  implicit none
  integer, parameter :: long = selected_int_kind(30), quad = selected_real_kind(30)
  real(quad), volatile :: nan = transfer(-1_long, 1.0_quad)

  call prof_start('work')
  call prof_event_start(2_long**32 + prof_event('work'))
  call prof_bytes(2_long**64 + 5)
  call prof_bytes(nan)
  call prof_flops(nan)
  call prof_flops(real(nan, selected_real_kind(18)))
  call prof_flops(huge(nan))
  call prof_flops(tiny(nan))
  call prof_stop('work')
end program

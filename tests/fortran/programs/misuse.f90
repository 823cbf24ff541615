! SPDX-License-Identifier: MIT
! Bad input, in a program that traps invalid arithmetic.
program misuse
  use, intrinsic :: iso_fortran_env
  use prof
  implicit none
  type(prof_perf_info) :: info
  integer :: bad_handle, bad_setting

  call prof_stop('never started  ')
  call prof_start('work')
  call prof_bytes(transfer(-1_int64, 1.0_real64))
  call prof_bytes(1e30_real64)
  call prof_bytes(-1)
  call prof_bytes(5)
  call prof_stop('work')
  call prof_get_perf_info(PROF_STAGE_ALL, 999, info, bad_handle)
  call prof_set('colour', 'red', bad_setting)
  print '(3(i0, 1x), i0)', bad_handle, info%calls, bad_setting, len(prof_event_name(999))
end program

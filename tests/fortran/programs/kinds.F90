! SPDX-License-Identifier: MIT
! Amounts, handles and statuses of every kind. It prints how many amounts of 3 it logged.
#define LOG(n) call prof_flops(n); call prof_bytes(n); logged = logged + 1
program kinds
  use prof
  implicit none
  type(prof_span_t) :: span
  integer :: event, place, stat, logged = 0
  integer(1) :: small_event
  double precision :: double = 3

  event = prof_event('kinds')
  small_event = int(event, 1)
  call prof_event_start(event)
  LOG(3)
  LOG(3.0)
  LOG(double)
  LOG(3_1)
  LOG(3_2)
  LOG(3_4)
  LOG(3_8)
  LOG(3.0_4)
  LOG(3.0_8)
#ifdef __GFC_INT_16__
  LOG(3_16)
#endif
#ifdef __GFC_REAL_10__
  LOG(3.0_10)
#endif
#ifdef __GFC_REAL_16__
  LOG(3.0_16)
#endif
  call prof_event_stop(small_event)

  place = prof_get_place()
  call prof_set_place(place)
  stat = 1
  call prof_span_begin('span', span, stat)
  if (stat /= 0) error stop
  call prof_span_end(span)
  call prof_switch_events('off', .false.)
  call prof_start('off')
  call prof_stop('off')
  call prof_switch_class('any', .true., stat)
  print '(i0)', logged
end program

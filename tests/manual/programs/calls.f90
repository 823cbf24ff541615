! SPDX-License-Identifier: MIT
! The program around the calls that prof-fortran(7) lists.
include 'visit.inc'
program calls
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use prof
  implicit none
  procedure(prof_walk_fn) :: visit
  character(len=16) :: name = 'solve', key = 'solver', class_name = 'kernels', pattern = '*'
  character(len=16) :: outputs = 'none'
  integer(prof_event_t) :: event
  integer(prof_stage_t) :: stage
  integer(prof_place_t) :: place
  type(prof_span_t) :: span
  integer(int64) :: start_ns = 10, end_ns = 30, bytes = 0, first = 1, second = 2, third = 3
  integer(c_int) :: marks = PROF_THREAD_WORKER
  integer :: n = 100, stat
  real(real64) :: flops = 50, level = 64
  logical :: on = .true.
  type(prof_perf_info) :: info

  block
    character(len=16) :: name = 'strict', value = '1'
    event = prof_event(name)
    include 'control.inc'
  end block
  block
    character(len=16) :: value = 'cg'
    include 'recording.inc'
  end block
  block
    character(len=16) :: name = 'calls'
    integer(int64) :: value
    stage = PROF_STAGE_ALL
    include 'queries.inc'
    if (value /= 3 .or. stat /= 7) error stop
  end block
end program

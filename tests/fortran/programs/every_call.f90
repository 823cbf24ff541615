! SPDX-License-Identifier: MIT
! Every procedure of the module. A check that fails stops the program with its name.
module checks
  use, intrinsic :: iso_fortran_env, only: error_unit, int32, int64, real32, real64
  use prof
  implicit none
  integer, parameter :: ENOENT = 2
  integer(int64) :: calls_seen = 0
contains
  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what

    if (holds) return
    write (error_unit, *) 'not true: ', what
    error stop
  end subroutine

  subroutine pair(name)
    character(len=*), intent(in) :: name

    call prof_start(name)
    call prof_stop(trim(name))
  end subroutine

  integer function find_work(stage, name, info)
    character(len=*), intent(in) :: stage, name
    type(prof_perf_info), intent(in) :: info

    find_work = 0
    if (stage//'/'//name//'.' /= 'solve/work.') return
    calls_seen = info%calls
    find_work = 9
  end function
end module

program every_call
  use checks
  implicit none
  integer(prof_event_t) :: work
  integer :: stat

  call prof_set('strict  ', '1  ', stat)
  call check(stat == 0, 'set')
  call prof_init(stat)
  call check(stat == 0, 'init')
  call pair('warm-up')
  call prof_reset()
  work = prof_event('work   ')
  call use_names()
  call use_switches()
  call use_sampler_and_trace()
  call prof_stage_push('solve   ')
  call log_work()
  call query()
  call prof_stage_pop()
  call prof_device_record('kernel ', 1000_int64, 3000_int64, 5.0_real64, 64_int64, stat)
  call check(stat == 0, 'device_record')
  call prof_fence()
  call prof_set_metadata('mesh  ', ' fine  ')
  call prof_report('early.json  ', stat)
  call check(stat == 0, 'report')
  call prof_report(stat=stat)
  call check(stat == 0, 'report to the setting')
  call prof_finalize(stat)
  call check(stat == 0, 'finalize')

contains

  subroutine use_names()
    character(len=2000) :: padded
    integer :: length

    padded = ' two words'
    call pair(padded)
    call pair('   ')
    call prof_start(padded(2:4))
    call prof_event_stop(prof_event('two'))
    do length = 255, 257
      padded = repeat('x', length)
      call pair(padded)
    end do
    call prof_attr_begin('level ', '3 ')
    call prof_attr_end('level   ')
    call check(prof_event_name(work)//'.' == 'work.', 'event_name')
  end subroutine

  subroutine use_sampler_and_trace()
    integer :: stat

    call prof_trace_objects(1_int64, 2_int64, 0_int64, stat)
    call check(stat == 0, 'trace_objects')
    call prof_mark_thread(ior(PROF_THREAD_WORKER, PROF_THREAD_THROTTLED), stat)
    call check(stat == 0, 'mark_thread')
    call prof_mark_thread(PROF_THREAD_THROTTLED + PROF_THREAD_THROTTLED, stat)
    call check(stat < 0, 'mark_thread with an unknown mark')
    call prof_set_gauge('block  ', 1e100_real64, stat)
    call check(stat == 0, 'set_gauge')
  end subroutine

  subroutine use_switches()
    call prof_pause()
    call pair('switched')
    call prof_resume()
    call prof_switch_events('swi*  ', .false.)
    call pair('switched')
    call prof_switch_events('swi*', .true.)
    call pair('switched')
    call prof_set_class(prof_event('classed'), 'io  ')
    call prof_switch_class('io ', .false.)
    call pair('classed')
    call prof_switch_class('io', .true.)
    call pair('classed')
  end subroutine

  subroutine log_work()
    integer :: i

    do i = 1, 3
      call prof_event_start(work)
      call prof_flops(1_int32)
      call prof_flops(2_int64**40)
      call prof_flops(0.5_real32)
      call prof_flops(0.25_real64)
      call prof_bytes(1_int32)
      call prof_bytes(2_int64**55 + 1)
      call prof_bytes(4.5_real32)
      call prof_bytes(8.0_real64)
      call prof_stop('work')
    end do
  end subroutine

  subroutine query()
    real(real64), parameter :: logged = 3*(2.0_real64**40 + 1.75_real64)
    type(prof_perf_info) :: info(2)
    integer(int64) :: count
    real(real64) :: flops

    info(2)%flags = 77
    call prof_get_perf_info(prof_stage('solve '), work, info(1), stat)
    call check(stat == 0 .and. info(1)%calls == 3 .and. info(2)%flags == 77, 'perf_info')
    call check(info(1)%bytes == 3*(2_int64**55 + 14), 'bytes')
    call prof_get_thread_info(PROF_STAGE_ALL, work, info(2))
    call check(abs(info(2)%flops - logged) < 0.01, 'thread_info')
    call prof_get_stage_info(PROF_STAGE_CURRENT, info(1))
    call check(abs(info(1)%flops - logged) < 0.01, 'stage_info')
    call prof_get_counter(PROF_STAGE_ALL, work, 'bytes  ', count, stat)
    call check(stat == 0 .and. count == info(2)%bytes, 'counter')
    call prof_get_counter(PROF_STAGE_ALL, work, 'nothing', count, stat)
    call check(stat == -ENOENT, 'unknown counter')
    call prof_walk(find_work, stat)
    call check(stat == 9 .and. calls_seen == 3, 'walk')
    call prof_get_flops(work, flops)
    call check(abs(flops - logged) < 0.01, 'get_flops')
    call prof_zero_flops(work)
    call prof_get_flops(work, flops)
    call check(abs(flops) < 0.01, 'zero_flops')
  end subroutine
end program

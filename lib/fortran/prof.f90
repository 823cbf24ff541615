! SPDX-License-Identifier: MIT
!
! use prof: see prof-fortran(7). It is one file of standard Fortran 2008, so that users of another
! compiler can build it with their program.
!
! Its object lies in archives that C programs link, so it calls nothing in the Fortran run-time
! library: no trim, len_trim, concatenation or I/O, and no allocate without stat.
!
! The calls that record are pure, as they change nothing that a program computes with. Each reaches
! C by a subroutine, since a compiler may drop the call of a pure function.
!
! For the installed module, add-kinds extends this with the other kinds that the compiler has.
module prof
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: prof_start, prof_stop, prof_event, prof_event_name, prof_event_start, prof_event_stop
  public :: prof_attr_begin, prof_attr_end, prof_stage, prof_stage_push, prof_stage_pop
  public :: prof_flops, prof_bytes, prof_device_record, prof_fence
  public :: prof_init, prof_finalize, prof_set, prof_pause, prof_resume, prof_reset
  public :: prof_set_class, prof_switch_class, prof_switch_events, prof_report, prof_set_metadata
  public :: prof_get_flops, prof_zero_flops, prof_get_perf_info, prof_get_thread_info
  public :: prof_get_stage_info, prof_get_counter, prof_walk, prof_walk_fn
  public :: prof_trace_objects, prof_set_gauge, prof_mark_thread
  public :: prof_get_place, prof_set_place, prof_span_begin, prof_span_end

  integer, parameter, public :: prof_event_t = c_int32_t, prof_stage_t = c_int32_t
  integer, parameter, public :: prof_place_t = c_int32_t

  integer(prof_stage_t), parameter, public :: PROF_STAGE_CURRENT = -1
  integer(prof_stage_t), parameter, public :: PROF_STAGE_ALL = -2

  integer(c_int64_t), parameter, public :: PROF_INFO_ESTIMATED = 1
  integer(c_int64_t), parameter, public :: PROF_INFO_OPEN = 2
  integer(c_int64_t), parameter, public :: PROF_INFO_MISUSED = 4
  integer(c_int64_t), parameter, public :: PROF_INFO_TORN = 8
  integer(c_int64_t), parameter, public :: PROF_INFO_BOUNDED = 16
  integer(c_int64_t), parameter, public :: PROF_INFO_PARTIAL = 32

  integer(c_int), parameter, public :: PROF_THREAD_WORKER = 1
  integer(c_int), parameter, public :: PROF_THREAD_THROTTLED = 2

  ! The struct of prof.h, member for member.
  type, bind(c), public :: prof_perf_info
    integer(c_int64_t) :: flags
    integer(c_int64_t) :: ranks
    integer(c_int64_t) :: threads
    integer(c_int64_t) :: calls
    integer(c_int64_t) :: reentries
    real(c_double) :: time_s
    real(c_double) :: self_s
    real(c_double) :: max_thread_s
    real(c_double) :: min_thread_s
    real(c_double) :: min_s
    real(c_double) :: max_s
    real(c_double) :: stddev_s
    real(c_double) :: p50_s
    real(c_double) :: p90_s
    real(c_double) :: p99_s
    real(c_double) :: flops
    real(c_double) :: flops_stddev
    integer(c_int64_t) :: bytes
    integer(c_int64_t) :: messages_sent
    integer(c_int64_t) :: bytes_sent
    integer(c_int64_t) :: messages_received
    integer(c_int64_t) :: bytes_received
    integer(c_int64_t) :: reductions
    integer(c_int64_t) :: device_calls
    real(c_double) :: device_time_s
    real(c_double) :: device_flops
    integer(c_int64_t) :: collectives
    integer(c_int64_t) :: collective_bytes
    integer(c_int64_t) :: rma_calls
    integer(c_int64_t) :: rma_bytes
    integer(c_int64_t) :: io_bytes_read
    integer(c_int64_t) :: io_bytes_written
    real(c_double) :: mpi_time_s
    real(c_double) :: min_rank_s
    real(c_double) :: mean_rank_s
    real(c_double) :: max_rank_s
    real(c_double) :: imbalance
    integer(c_int64_t) :: slowest_rank
    real(c_double) :: device_queued_s
    integer(c_int64_t) :: device_bytes
    real(c_double) :: device_transfer_s
    real(c_double) :: memory_peak_bytes
    real(c_double) :: memory_growth_bytes
    integer(c_int64_t) :: untimed_calls
    real(c_double) :: time_error_s
    real(c_double) :: wall_s
    real(c_double) :: mpi_wait_s
  end type

  type, bind(c), public :: prof_span_t
    private
    integer(c_int64_t) :: start
    integer(c_int32_t) :: place
  end type

  ! Room for a name and its NUL. Only a long one takes the heap.
  type :: c_string
    character(kind=c_char) :: short(256)
    character(kind=c_char), allocatable :: long(:)
    type(c_ptr) :: address
  end type

  abstract interface
    integer function prof_walk_fn(stage, name, info)
      import
      character(len=*), intent(in) :: stage, name
      type(prof_perf_info), intent(in) :: info
    end function
  end interface

  type :: walker
    procedure(prof_walk_fn), pointer, nopass :: visit
  end type

  interface prof_flops
    module procedure flops_int32, flops_int64, flops_real32, flops_real64
  end interface

  interface prof_bytes
    module procedure bytes_int32, bytes_int64, bytes_real32, bytes_real64
  end interface

  interface
    pure subroutine prof_event_start(event) bind(c, name='prof_event_start')
      import
      integer(c_int32_t), value :: event
    end subroutine
    pure subroutine prof_event_stop(event) bind(c, name='prof_event_stop')
      import
      integer(c_int32_t), value :: event
    end subroutine
    pure subroutine prof_stage_pop() bind(c, name='prof_stage_pop')
      import
    end subroutine
    pure subroutine c_start(name, length) bind(c, name='prof_impl_fortran_start')
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: length
    end subroutine
    pure subroutine c_stop(name, length) bind(c, name='prof_impl_fortran_stop')
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: length
    end subroutine
    pure subroutine c_attr_begin(key, text) bind(c, name='prof_attr_begin')
      import
      type(c_ptr), value :: key, text
    end subroutine
    pure subroutine c_attr_end(key) bind(c, name='prof_attr_end')
      import
      type(c_ptr), value :: key
    end subroutine
    pure subroutine c_stage_push(name) bind(c, name='prof_stage_push')
      import
      type(c_ptr), value :: name
    end subroutine
    pure subroutine c_flops(flops) bind(c, name='prof_flops')
      import
      real(c_double), value :: flops
    end subroutine
    pure subroutine c_bytes(bytes) bind(c, name='prof_bytes')
      import
      integer(c_int64_t), value :: bytes
    end subroutine
    pure integer(c_int32_t) function c_event(name) bind(c, name='prof_event')
      import
      type(c_ptr), value :: name
    end function
    type(c_ptr) function c_event_name(event) bind(c, name='prof_event_name')
      import
      integer(c_int32_t), value :: event
    end function
    integer(c_int32_t) function c_stage(name) bind(c, name='prof_stage')
      import
      type(c_ptr), value :: name
    end function
    integer(c_int) function c_init(argc, argv) bind(c, name='prof_init')
      import
      type(c_ptr), value :: argc, argv
    end function
    integer(c_int) function c_finalize() bind(c, name='prof_finalize')
      import
    end function
    integer(c_int) function c_set(name, text) bind(c, name='prof_set')
      import
      type(c_ptr), value :: name, text
    end function
    integer(c_int) function c_pause() bind(c, name='prof_pause')
      import
    end function
    integer(c_int) function c_resume() bind(c, name='prof_resume')
      import
    end function
    integer(c_int) function c_reset() bind(c, name='prof_reset')
      import
    end function
    integer(c_int) function c_set_class(event, class_name) bind(c, name='prof_set_class')
      import
      integer(c_int32_t), value :: event
      type(c_ptr), value :: class_name
    end function
    integer(c_int) function c_switch_class(pattern, on) bind(c, name='prof_switch_class')
      import
      type(c_ptr), value :: pattern
      integer(c_int), value :: on
    end function
    integer(c_int) function c_switch_events(pattern, on) bind(c, name='prof_switch_events')
      import
      type(c_ptr), value :: pattern
      integer(c_int), value :: on
    end function
    integer(c_int) function c_trace_objects(first, second, third) &
        bind(c, name='prof_trace_objects')
      import
      integer(c_int64_t), value :: first, second, third
    end function
    integer(c_int) function c_set_gauge(name, level) bind(c, name='prof_set_gauge')
      import
      type(c_ptr), value :: name
      real(c_double), value :: level
    end function
    pure integer(c_int32_t) function prof_get_place() bind(c, name='prof_get_place')
      import
    end function
    pure subroutine c_set_place(place, result) bind(c, name='prof_impl_fortran_set_place')
      import
      integer(c_int32_t), value :: place
      integer(c_int), intent(out) :: result
    end subroutine
    pure subroutine c_span_begin(name, span, result) bind(c, name='prof_impl_fortran_span_begin')
      import
      type(c_ptr), value :: name
      type(prof_span_t), intent(out) :: span
      integer(c_int), intent(out) :: result
    end subroutine
    pure subroutine c_span_end(span, result) bind(c, name='prof_impl_fortran_span_end')
      import
      type(prof_span_t), intent(inout) :: span
      integer(c_int), intent(out) :: result
    end subroutine
    integer(c_int) function c_mark_thread(marks) bind(c, name='prof_mark_thread')
      import
      integer(c_int), value :: marks
    end function
    integer(c_int) function c_get_flops(event, flops) bind(c, name='prof_get_flops')
      import
      integer(c_int32_t), value :: event
      real(c_double), intent(out) :: flops
    end function
    integer(c_int) function c_zero_flops(event) bind(c, name='prof_zero_flops')
      import
      integer(c_int32_t), value :: event
    end function
    integer(c_int) function c_get_perf_info(stage, event, info, size) &
        bind(c, name='prof_get_perf_info_sized')
      import
      integer(c_int32_t), value :: stage, event
      type(prof_perf_info), intent(out) :: info
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_get_thread_info(stage, event, info, size) &
        bind(c, name='prof_get_thread_info_sized')
      import
      integer(c_int32_t), value :: stage, event
      type(prof_perf_info), intent(out) :: info
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_get_stage_info(stage, info, size) &
        bind(c, name='prof_get_stage_info_sized')
      import
      integer(c_int32_t), value :: stage
      type(prof_perf_info), intent(out) :: info
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_walk(visit, arg, size) bind(c, name='prof_walk_sized')
      import
      type(c_funptr), value :: visit
      type(c_ptr), value :: arg
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_get_counter(stage, event, name, count) &
        bind(c, name='prof_get_counter')
      import
      integer(c_int32_t), value :: stage, event
      type(c_ptr), value :: name
      integer(c_int64_t), intent(out) :: count
    end function
    pure subroutine c_device_record(name, start_ns, end_ns, flops, bytes, result) &
        bind(c, name='prof_impl_fortran_device_record')
      import
      type(c_ptr), value :: name
      integer(c_int64_t), value :: start_ns, end_ns
      real(c_double), value :: flops
      integer(c_int64_t), value :: bytes
      integer(c_int), intent(out) :: result
    end subroutine
    pure subroutine c_fence(result) bind(c, name='prof_impl_fortran_fence')
      import
      integer(c_int), intent(out) :: result
    end subroutine
    integer(c_int) function c_report(outputs) bind(c, name='prof_report')
      import
      type(c_ptr), value :: outputs
    end function
    integer(c_int) function c_set_metadata(key, text) bind(c, name='prof_set_metadata')
      import
      type(c_ptr), value :: key, text
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! Names often lie in long variables, so blanks go eight at a time.
  pure integer function trimmed_length(text) result(length)
    character(len=*), intent(in) :: text
    integer(c_int64_t), parameter :: blanks = transfer(repeat(' ', 8), 0_c_int64_t)
    character(len=8) :: word

    length = len(text)
    do while (length >= 8)
      word = text(length - 7:length)
      if (transfer(word, blanks) /= blanks) exit
      length = length - 8
    end do
    do while (length > 0)
      if (ichar(text(length:length)) /= ichar(' ')) exit
      length = length - 1
    end do
  end function

  ! Makes a C string without the trailing blanks. Its address is null if there is no memory.
  pure subroutine copy_text(text, copy)
    character(len=*), intent(in) :: text
    type(c_string), intent(inout), target :: copy
    integer :: length, error

    length = trimmed_length(text)
    if (length < size(copy%short)) then
      call terminate(text, length, copy%short)
      copy%address = c_loc(copy%short)
      return
    end if
    copy%address = c_null_ptr
    allocate (copy%long(length + 1), stat=error)
    if (error /= 0) return
    call terminate(text, length, copy%long)
    copy%address = c_loc(copy%long)
  end subroutine

  ! The same as a function, which cannot be pure.
  type(c_ptr) function to_c(text, copy)
    character(len=*), intent(in) :: text
    type(c_string), intent(inout), target :: copy

    call copy_text(text, copy)
    to_c = copy%address
  end function

  pure subroutine terminate(text, length, copy)
    character(kind=c_char), intent(in) :: text(*)
    integer, intent(in) :: length
    character(kind=c_char), intent(out) :: copy(length + 1)

    copy(:length) = text(:length)
    copy(length + 1) = c_null_char
  end subroutine

  ! A null pointer gives an empty string.
  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(len=:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: length, i, error

    length = 0
    if (c_associated(address)) length = int(c_strlen(address))
    allocate (character(len=length) :: text, stat=error)
    if (error /= 0) text = ''
    if (error /= 0 .or. length == 0) return
    call c_f_pointer(address, letters, [length])
    do i = 1, length
      text(i:i) = letters(i)
    end do
  end subroutine

  pure subroutine give(result, stat)
    integer(c_int), intent(in) :: result
    integer, intent(out), optional :: stat

    if (present(stat)) stat = result
  end subroutine

  ! What is out of range becomes negative, which prof refuses. Tests the bits, as to compare or
  ! convert NaN would trap in some programs.
  pure integer(c_int64_t) function whole_bytes(n)
    real(c_double), intent(in) :: n
    integer(c_int64_t), parameter :: limit = transfer(2.0_c_double**63, 0_c_int64_t)

    whole_bytes = -huge(limit)
    if (ibclr(transfer(n, limit), 63) < limit) whole_bytes = int(n, c_int64_t)
  end function

  pure integer(prof_event_t) function prof_event(name)
    character(len=*), intent(in) :: name
    type(c_string), target :: copy

    call copy_text(name, copy)
    prof_event = c_event(copy%address)
  end function

  function prof_event_name(event) result(name)
    integer(prof_event_t), intent(in) :: event
    character(len=:), allocatable :: name

    call from_c(c_event_name(event), name)
  end function

  integer(prof_stage_t) function prof_stage(name)
    character(len=*), intent(in) :: name
    type(c_string), target :: copy

    prof_stage = c_stage(to_c(name, copy))
  end function

  pure subroutine prof_start(name)
    character(len=*), intent(in) :: name

    call c_start(name, len(name, c_size_t))
  end subroutine

  pure subroutine prof_stop(name)
    character(len=*), intent(in) :: name

    call c_stop(name, len(name, c_size_t))
  end subroutine

  pure subroutine prof_attr_begin(key, value)
    character(len=*), intent(in) :: key, value
    type(c_string), target :: key_copy, value_copy

    call copy_text(key, key_copy)
    call copy_text(value, value_copy)
    call c_attr_begin(key_copy%address, value_copy%address)
  end subroutine

  pure subroutine prof_attr_end(key)
    character(len=*), intent(in) :: key
    type(c_string), target :: copy

    call copy_text(key, copy)
    call c_attr_end(copy%address)
  end subroutine

  pure subroutine prof_stage_push(name)
    character(len=*), intent(in) :: name
    type(c_string), target :: copy

    call copy_text(name, copy)
    call c_stage_push(copy%address)
  end subroutine

  pure subroutine flops_int32(n)
    integer(c_int32_t), intent(in) :: n

    call c_flops(real(n, c_double))
  end subroutine

  pure subroutine flops_int64(n)
    integer(c_int64_t), intent(in) :: n

    call c_flops(real(n, c_double))
  end subroutine

  pure subroutine flops_real32(n)
    real(c_float), intent(in) :: n

    call c_flops(real(n, c_double))
  end subroutine

  pure subroutine flops_real64(n)
    real(c_double), intent(in) :: n

    call c_flops(n)
  end subroutine

  pure subroutine bytes_int32(n)
    integer(c_int32_t), intent(in) :: n

    call c_bytes(int(n, c_int64_t))
  end subroutine

  pure subroutine bytes_int64(n)
    integer(c_int64_t), intent(in) :: n

    call c_bytes(n)
  end subroutine

  pure subroutine bytes_real32(n)
    real(c_float), intent(in) :: n

    call c_bytes(whole_bytes(real(n, c_double)))
  end subroutine

  pure subroutine bytes_real64(n)
    real(c_double), intent(in) :: n

    call c_bytes(whole_bytes(n))
  end subroutine

  subroutine prof_init(stat)
    integer, intent(out), optional :: stat

    call give(c_init(c_null_ptr, c_null_ptr), stat)
  end subroutine

  subroutine prof_finalize(stat)
    integer, intent(out), optional :: stat

    call give(c_finalize(), stat)
  end subroutine

  subroutine prof_set(name, value, stat)
    character(len=*), intent(in) :: name, value
    integer, intent(out), optional :: stat
    type(c_string), target :: name_copy, value_copy

    call give(c_set(to_c(name, name_copy), to_c(value, value_copy)), stat)
  end subroutine

  subroutine prof_pause(stat)
    integer, intent(out), optional :: stat

    call give(c_pause(), stat)
  end subroutine

  subroutine prof_resume(stat)
    integer, intent(out), optional :: stat

    call give(c_resume(), stat)
  end subroutine

  subroutine prof_reset(stat)
    integer, intent(out), optional :: stat

    call give(c_reset(), stat)
  end subroutine

  subroutine prof_set_class(event, class_name, stat)
    integer(prof_event_t), intent(in) :: event
    character(len=*), intent(in) :: class_name
    integer, intent(out), optional :: stat
    type(c_string), target :: copy

    call give(c_set_class(event, to_c(class_name, copy)), stat)
  end subroutine

  subroutine prof_switch_class(pattern, on, stat)
    character(len=*), intent(in) :: pattern
    logical, intent(in) :: on
    integer, intent(out), optional :: stat
    type(c_string), target :: copy

    call give(c_switch_class(to_c(pattern, copy), merge(1_c_int, 0_c_int, on)), stat)
  end subroutine

  subroutine prof_switch_events(pattern, on, stat)
    character(len=*), intent(in) :: pattern
    logical, intent(in) :: on
    integer, intent(out), optional :: stat
    type(c_string), target :: copy

    call give(c_switch_events(to_c(pattern, copy), merge(1_c_int, 0_c_int, on)), stat)
  end subroutine

  subroutine prof_trace_objects(first, second, third, stat)
    integer(c_int64_t), intent(in) :: first, second, third
    integer, intent(out), optional :: stat

    call give(c_trace_objects(first, second, third), stat)
  end subroutine

  subroutine prof_set_gauge(name, value, stat)
    character(len=*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    type(c_string), target :: copy

    call give(c_set_gauge(to_c(name, copy), value), stat)
  end subroutine

  subroutine prof_mark_thread(marks, stat)
    integer(c_int), intent(in) :: marks
    integer, intent(out), optional :: stat

    call give(c_mark_thread(marks), stat)
  end subroutine

  pure subroutine prof_set_place(place, stat)
    integer(prof_place_t), intent(in) :: place
    integer, intent(out), optional :: stat
    integer(c_int) :: result

    call c_set_place(place, result)
    call give(result, stat)
  end subroutine

  pure subroutine prof_span_begin(name, span, stat)
    character(len=*), intent(in) :: name
    type(prof_span_t), intent(out) :: span
    integer, intent(out), optional :: stat
    type(c_string), target :: copy
    integer(c_int) :: result

    call copy_text(name, copy)
    call c_span_begin(copy%address, span, result)
    call give(result, stat)
  end subroutine

  pure subroutine prof_span_end(span, stat)
    type(prof_span_t), intent(inout) :: span
    integer, intent(out), optional :: stat
    integer(c_int) :: result

    call c_span_end(span, result)
    call give(result, stat)
  end subroutine

  subroutine prof_get_flops(event, flops, stat)
    integer(prof_event_t), intent(in) :: event
    real(c_double), intent(out) :: flops
    integer, intent(out), optional :: stat

    call give(c_get_flops(event, flops), stat)
  end subroutine

  subroutine prof_zero_flops(event, stat)
    integer(prof_event_t), intent(in) :: event
    integer, intent(out), optional :: stat

    call give(c_zero_flops(event), stat)
  end subroutine

  subroutine prof_get_perf_info(stage, event, info, stat)
    integer(prof_stage_t), intent(in) :: stage
    integer(prof_event_t), intent(in) :: event
    type(prof_perf_info), intent(out) :: info
    integer, intent(out), optional :: stat

    call give(c_get_perf_info(stage, event, info, c_sizeof(info)), stat)
  end subroutine

  subroutine prof_get_thread_info(stage, event, info, stat)
    integer(prof_stage_t), intent(in) :: stage
    integer(prof_event_t), intent(in) :: event
    type(prof_perf_info), intent(out) :: info
    integer, intent(out), optional :: stat

    call give(c_get_thread_info(stage, event, info, c_sizeof(info)), stat)
  end subroutine

  subroutine prof_get_stage_info(stage, info, stat)
    integer(prof_stage_t), intent(in) :: stage
    type(prof_perf_info), intent(out) :: info
    integer, intent(out), optional :: stat

    call give(c_get_stage_info(stage, info, c_sizeof(info)), stat)
  end subroutine

  subroutine prof_get_counter(stage, event, name, value, stat)
    integer(prof_stage_t), intent(in) :: stage
    integer(prof_event_t), intent(in) :: event
    character(len=*), intent(in) :: name
    integer(c_int64_t), intent(out) :: value
    integer, intent(out), optional :: stat
    type(c_string), target :: copy

    call give(c_get_counter(stage, event, to_c(name, copy), value), stat)
  end subroutine

  pure subroutine prof_device_record(name, start_ns, end_ns, flops, bytes, stat)
    character(len=*), intent(in) :: name
    integer(c_int64_t), intent(in) :: start_ns, end_ns
    real(c_double), intent(in) :: flops
    integer(c_int64_t), intent(in) :: bytes
    integer, intent(out), optional :: stat
    type(c_string), target :: copy
    integer(c_int) :: result

    call copy_text(name, copy)
    call c_device_record(copy%address, start_ns, end_ns, flops, bytes, result)
    call give(result, stat)
  end subroutine

  pure subroutine prof_fence(stat)
    integer, intent(out), optional :: stat
    integer(c_int) :: result

    call c_fence(result)
    call give(result, stat)
  end subroutine

  subroutine prof_set_metadata(key, value, stat)
    character(len=*), intent(in) :: key, value
    integer, intent(out), optional :: stat
    type(c_string), target :: key_copy, value_copy

    call give(c_set_metadata(to_c(key, key_copy), to_c(value, value_copy)), stat)
  end subroutine

  subroutine prof_report(outputs, stat)
    character(len=*), intent(in), optional :: outputs
    integer, intent(out), optional :: stat
    type(c_string), target :: copy

    if (present(outputs)) then
      call give(c_report(to_c(outputs, copy)), stat)
    else
      call give(c_report(c_null_ptr), stat)
    end if
  end subroutine

  recursive integer(c_int) function visit_row(stage, name, info, arg) bind(c, name='')
    type(c_ptr), value :: stage, name, arg
    type(prof_perf_info), intent(in) :: info
    character(len=:), allocatable :: stage_text, name_text
    type(walker), pointer :: walk

    call c_f_pointer(arg, walk)
    call from_c(stage, stage_text)
    call from_c(name, name_text)
    visit_row = int(walk%visit(stage_text, name_text, info), c_int)
  end function

  recursive subroutine prof_walk(visit, stat)
    procedure(prof_walk_fn) :: visit
    integer, intent(out), optional :: stat
    type(walker), target :: walk
    type(prof_perf_info) :: info

    walk%visit => visit
    call give(c_walk(c_funloc(visit_row), c_loc(walk), c_sizeof(info)), stat)
  end subroutine

end module

! SPDX-License-Identifier: MIT
! The cases in Fortran, through each tool's own binding.

#if defined(TOOL_prof)
#define BINDING use prof
#define REGISTER(name, event) event = prof_event(name)
#define EVENT_PAIR(event) call prof_event_start(event); call prof_event_stop(event)
#define NAME_PAIR(name) call prof_start(name); call prof_stop(name)
#elif defined(TOOL_petsc)
#define BINDING
#define REGISTER(name, event) event = peer_event(name // c_null_char)
#define EVENT_PAIR(event) call PetscLogEventBegin(event, error); call PetscLogEventEnd(event, error)
#elif defined(TOOL_papi_hl)
#define BINDING
#define NAME_PAIR(name) call PAPIf_hl_region_begin(name, error); call PAPIf_hl_region_end(name, error)
#endif

#ifdef EVENT_PAIR
subroutine fortran_by_handle(pairs) bind(c)
  use, intrinsic :: iso_c_binding
  BINDING
  implicit none
  interface
    integer(c_int) function peer_event(name) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
    end function
  end interface
  integer(c_int64_t), value :: pairs
  integer(c_int64_t) :: i
  integer(c_int), save :: event = 0
  integer :: error

  if (event == 0) REGISTER('pair', event)
  do i = 1, pairs
    EVENT_PAIR(event)
  end do
end subroutine
#endif

#ifdef NAME_PAIR
subroutine fortran_by_name(pairs) bind(c)
  use, intrinsic :: iso_c_binding
  BINDING
  implicit none
  integer(c_int64_t), value :: pairs
  integer(c_int64_t) :: i
  integer :: error

  do i = 1, pairs
    NAME_PAIR('pair')
  end do
end subroutine

subroutine fortran_by_padded_name(pairs) bind(c)
  use, intrinsic :: iso_c_binding
  BINDING
  implicit none
  integer(c_int64_t), value :: pairs
  integer(c_int64_t) :: i
  integer :: error
  character(len=64), parameter :: name = 'pair'

  do i = 1, pairs
    NAME_PAIR(name)
  end do
end subroutine
#endif

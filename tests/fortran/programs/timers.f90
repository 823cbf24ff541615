! SPDX-License-Identifier: MIT
! The two kinds of wrapper that prof-fortran(7) advises. Their caller must be in another file.
module timers
  use prof
  implicit none
contains
  integer function timer_on(name)
    character(len=*), intent(in) :: name
    logical, save :: called

    called = .true.
    call prof_start(name)
    timer_on = 0
  end function

  subroutine timer_off(name)
    character(len=*), intent(in) :: name

    call prof_stop(name)
  end subroutine
end module

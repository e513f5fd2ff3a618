! Names the parts of a program for Weft's traces, as weft.h does in C. Without the recorder these
! subroutines do nothing. A module file fits only the compiler that made it, so compile this file
! with the program:
!
!     mpifort "$(pkg-config --variable=fortran weft)" program.f90 $(pkg-config --libs weft)
module weft
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: weft_phase_begin, weft_phase_end, weft_marker

  integer(c_int), parameter :: phase_begin = 0, phase_end = 1, marker = 2, rtld_lazy = 1

  interface
    type(c_ptr) function dlopen(path, flags) bind(c)
      import
      type(c_ptr), value :: path
      integer(c_int), value :: flags
    end function

    type(c_funptr) function dlsym(handle, name) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: name(*)
    end function
  end interface

  abstract interface
    subroutine annotator(action, name) bind(c)
      import
      integer(c_int), value :: action
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
  end interface

contains

  subroutine annotate(action, name)
    integer(c_int), intent(in) :: action
    character(*), intent(in) :: name
    type(c_funptr), save, volatile :: address = c_null_funptr
    logical, save, volatile :: is_looked_up = .false.
    procedure(annotator), pointer :: recorder

    if (.not. is_looked_up) then
      address = dlsym(dlopen(c_null_ptr, rtld_lazy), 'weft_recorder_annotate' // c_null_char)
      is_looked_up = .true.
    end if
    if (.not. c_associated(address)) return
    call c_f_procpointer(address, recorder)
    call recorder(action, trim(name) // c_null_char)
  end subroutine

  subroutine weft_phase_begin(name)
    character(*), intent(in) :: name
    call annotate(phase_begin, name)
  end subroutine

  subroutine weft_phase_end()
    call annotate(phase_end, '')
  end subroutine

  subroutine weft_marker(name)
    character(*), intent(in) :: name
    call annotate(marker, name)
  end subroutine
end module

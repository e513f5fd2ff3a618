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
  public :: weft_declare_grid, weft_declare_mesh_part, weft_declare_farm, weft_task_begin, weft_task_end

  integer(c_int), parameter :: phase_begin = 0, phase_end = 1, marker = 2, rtld_lazy = 1
  integer(c_int), parameter :: declaration = 3, task_begin = 4, task_end = 5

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

  ! The three lists are equally long, and starts may count from 0 or 1.
  subroutine weft_declare_grid(name, extents, starts, counts, halo_width)
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:), starts(:), counts(:), halo_width
    character(200) :: numbers
    integer :: i
    if (size(extents) > 4 .or. size(starts) /= size(extents) .or. size(counts) /= size(extents)) return
    write (numbers, '(13(1x, i0))') halo_width, (extents(i), starts(i), counts(i), i = 1, size(extents))
    call annotate(declaration, 'grid' // trim(numbers) // ';' // name)
  end subroutine

  subroutine weft_declare_mesh_part(name, part_name, n_cells, x, y)
    character(*), intent(in) :: name, part_name
    integer, intent(in) :: n_cells
    real(c_double), intent(in) :: x, y
    character(200) :: numbers
    write (numbers, '(1x, i0, 2(1x, es17.9e3))') n_cells, x, y
    call annotate(declaration, 'mesh' // trim(numbers) // ';' // trim(name) // ';' // part_name)
  end subroutine

  subroutine weft_declare_farm(name)
    character(*), intent(in) :: name
    call annotate(declaration, 'farm;' // name)
  end subroutine

  subroutine weft_task_begin(id)
    integer, intent(in) :: id
    character(24) :: number
    write (number, '(i0)') id
    call annotate(task_begin, number)
  end subroutine

  subroutine weft_task_end()
    call annotate(task_end, '')
  end subroutine
end module

# Libraries' headers count as the system's, so that strict warnings apply to Weft alone.
AC_DEFUN([WEFT_AS_SYSTEM_HEADERS],
  [$1_CFLAGS=`echo " $$1_CFLAGS" | sed 's| -I/usr/include/* | |g; s| -I| -isystem |g'`])

# WEFT_REQUIRE(PREFIX, MODULES, DEBIAN-PACKAGE)
AC_DEFUN([WEFT_REQUIRE], [
  PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([Weft needs $2; on Debian and Ubuntu, install $3])])
  WEFT_AS_SYSTEM_HEADERS([$1])])

AC_DEFUN([WEFT_FIND_OTF2], [
  PKG_CHECK_MODULES([OTF2], [otf2 >= 3.0], [], [
    AS_CASE([`otf2-config --version 2>/dev/null`],
      [*" "[[3-9]].*], [
        OTF2_CFLAGS=`otf2-config --cppflags`
        OTF2_LIBS="`otf2-config --ldflags` `otf2-config --libs`"],
      [AC_MSG_ERROR([Weft needs OTF2 3; on Debian and Ubuntu, install libopen-trace-format2-dev])])])
  WEFT_AS_SYSTEM_HEADERS([OTF2])])

# WEFT_FIND_MPI_FAMILY(PREFIX, NAME, MACRO-OF-ITS-HEADER, SUFFIX-OF-ITS-COMMANDS)
# Only flags are taken from the compiler wrapper, so all is built with one compiler.
AC_DEFUN([WEFT_FIND_MPI_FAMILY], [
  AC_MSG_CHECKING([for $2])
  have_$1=no
  for wrapper in $MPICC mpicc mpicc.$4; do
    test "$with_mpi" != no || break
    flags=`$wrapper -show 2>/dev/null` || continue
    $1_CFLAGS=
    $1_LIBS=
    for flag in $flags; do
      AS_CASE([$flag],
        [-I*], [$1_CFLAGS="$$1_CFLAGS $flag"],
        [-L*|-l*|-Wl,*|-pthread], [$1_LIBS="$$1_LIBS $flag"])
    done
    saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $$1_CFLAGS"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return $3;]])], [have_$1=yes])
    CPPFLAGS=$saved_CPPFLAGS
    test "$have_$1" = no || break
  done
  AS_IF([test "$have_$1" = yes], [
    $1_MPICC=`command -v $wrapper`
    $1_MPIRUN=`echo "$$1_MPICC" | sed 's|mpicc\(@<:@^/@:>@*\)$|mpirun\1|'`
    WEFT_AS_SYSTEM_HEADERS([$1])
    AC_MSG_RESULT([$$1_MPICC])], [AC_MSG_RESULT([no])])
  AC_SUBST([$1_CFLAGS])
  AC_SUBST([$1_LIBS])
  AC_SUBST([$1_MPICC])
  AC_SUBST([$1_MPIRUN])
  AM_CONDITIONAL([WITH_$1], [test "$have_$1" = yes])])

AC_DEFUN([WEFT_FIND_MPI], [
  AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [build no MPI recorder, only to view traces])])
  AC_ARG_VAR([MPICC], [MPI compiler wrappers to try first, separated by spaces])
  WEFT_FIND_MPI_FAMILY([OPENMPI], [Open MPI], [OMPI_MAJOR_VERSION], [openmpi])
  WEFT_FIND_MPI_FAMILY([MPICH], [MPICH], [MPICH_NUMVERSION], [mpich])
  AS_IF([test "$with_mpi" != no && test "$have_OPENMPI$have_MPICH" = nono],
    [AC_MSG_ERROR([Weft needs Open MPI or MPICH; on Debian and Ubuntu, install libopenmpi-dev, or configure with --without-mpi])])])

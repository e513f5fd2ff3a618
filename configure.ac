AC_PREREQ([2.69])
AC_INIT([Weft], [0.1.0], [], [weft])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AM_GNU_GETTEXT([external])
AM_GNU_GETTEXT_VERSION([0.19.8])
AC_DEFINE([GETTEXT_PACKAGE], ["weft"], [The domain of the translations.])
AC_DEFINE([WEFT_APPLICATION_ID], ["org.weft.Weft"], [The window's name on the desktop.])
AC_DEFINE([WEFT_RESOURCE_PATH], ["/org/weft/Weft"], [Where the window's resources lie.])

# Clusters run old systems.
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_56], [The oldest GLib.])
AC_DEFINE([GLIB_VERSION_MAX_ALLOWED], [GLIB_VERSION_2_56], [Use nothing newer.])
AC_DEFINE([GDK_VERSION_MIN_REQUIRED], [GDK_VERSION_3_22], [The oldest GTK.])
AC_DEFINE([GDK_VERSION_MAX_ALLOWED], [GDK_VERSION_3_22], [Use nothing newer.])

AC_ARG_ENABLE([recorder-only],
  [AS_HELP_STRING([--enable-recorder-only],
    [build only weft record, recover and add-mpi, which need no more than OTF2 and zstd])],
  [], [enable_recorder_only=no])
AM_CONDITIONAL([RECORDER_ONLY], [test "$enable_recorder_only" = yes])
AS_IF([test "$enable_recorder_only" = yes], [enable_gui=no], [
  WEFT_REQUIRE([GLIB], [glib-2.0 >= 2.56 gio-2.0], [libglib2.0-dev, or configure with --enable-recorder-only])
  WEFT_REQUIRE([JSON], [json-glib-1.0 >= 1.2], [libjson-glib-dev])
  WEFT_REQUIRE([CAIRO], [pangocairo cairo-svg cairo-pdf libpng], [libpango1.0-dev])
  WEFT_REQUIRE([DW], [libdw], [libdw-dev])])
WEFT_REQUIRE([ZSTD], [libzstd >= 1.4], [libzstd-dev])
WEFT_FIND_OTF2

AC_ARG_ENABLE([gui], [AS_HELP_STRING([--disable-gui], [build without the window, for a cluster])],
  [], [enable_gui=yes])
AS_IF([test "$enable_gui" = yes], [
  WEFT_REQUIRE([GTK], [gtk+-3.0 >= 3.22], [libgtk-3-dev, or configure with --disable-gui])
  AC_PATH_PROG([GLIB_COMPILE_RESOURCES], [glib-compile-resources])])
AS_IF([test "$enable_recorder_only" != yes], [GLIB_GSETTINGS])
AM_CONDITIONAL([WITH_GUI], [test "$enable_gui" = yes])

WEFT_FIND_MPI

AC_ARG_WITH([libunwind],
  [AS_HELP_STRING([--without-libunwind], [sample only the innermost function, not whole stacks])])
have_unwinder=no
AS_IF([test "$with_libunwind" != no], [
  PKG_CHECK_MODULES([UNWIND], [libunwind >= 1.3], [have_unwinder=yes], [
    AS_IF([test "$with_libunwind" = yes],
      [AC_MSG_ERROR([Weft needs libunwind 1.3; on Debian and Ubuntu, install libunwind-dev])])])])
AM_CONDITIONAL([WITH_UNWINDER], [test "$have_unwinder" = yes])

# Only examples use OpenMP themselves.
AC_OPENMP
AM_CONDITIONAL([WITH_OPENMP], [test -n "$OPENMP_CFLAGS"])

# A wrapper is many small steps in several files, and its cost is what users pay for each call.
AC_MSG_CHECKING([whether $CC optimises across files])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -flto=auto"
AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])], [LTO_CFLAGS=-flto=auto])
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([${LTO_CFLAGS:-no}])
AC_SUBST([LTO_CFLAGS])

# The recorder is loaded into programs that have no sanitizer, so it can only trap.
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=LIST], [for tests: address,undefined or thread])],
  [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
AS_IF([test "$enable_sanitizers" != no],
  [SANITIZER_CFLAGS="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AS_CASE([$enable_sanitizers], [*undefined*], [
  TRAP_CFLAGS="-fsanitize=undefined -fsanitize-undefined-trap-on-error"
  SANITIZER_CFLAGS="$SANITIZER_CFLAGS -fno-sanitize-undefined-trap-on-error"])
AC_SUBST([SANITIZER_CFLAGS])
AC_SUBST([TRAP_CFLAGS])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla \
-Wmissing-prototypes -Wstrict-prototypes -Wwrite-strings -Wno-unused-parameter \
-Wno-missing-field-initializers -Wno-format-nonliteral"
# Clang also objects where an enumeration becomes a number, and to what is only there to be freed.
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [[return __clang__;]])],
  [WARNING_CFLAGS="$WARNING_CFLAGS -Wno-sign-conversion -Wno-enum-float-conversion -Wno-unused-variable"])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile po/Makefile.in weft.pc:src/instrument/weft.pc.in
  weft-recorder.pc:src/instrument/weft-recorder.pc.in])
AC_OUTPUT

AC_MSG_NOTICE([the window: $enable_gui; recorders: Open MPI $have_OPENMPI, MPICH $have_MPICH; whole stacks: $have_unwinder])

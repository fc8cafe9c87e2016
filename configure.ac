AC_INIT([berth], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_AWK
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.74 yaml-0.1 libcjson sqlite3 libevent libevent_openssl openssl])
# Only its headers are used: src/cli/libcurl.c loads the library.
PKG_CHECK_MODULES([CURL], [libcurl >= 7.88])
PKG_CHECK_MODULES([CMOCKA], [cmocka])
AC_SEARCH_LIBS([log], [m])
AC_SEARCH_LIBS([dlsym], [dl])
AC_SEARCH_LIBS([http_parser_set_max_header_size], [http_parser], [],
  [AC_MSG_ERROR([http-parser 2.9 or later is needed])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "x$enable_werror" = xyes], [AC_SUBST([WERROR], [-Werror])])

# BERTH_TRY_FLAG(VARIABLE, FLAG, [PROLOGUE]): adds the flag if a program builds with it, unwarned.
AC_DEFUN([BERTH_TRY_FLAG], [
  flag="$2"
  AC_MSG_CHECKING([whether $CC takes $flag])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Werror $HARDENING_CFLAGS $flag"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[$3]])],
    [AC_MSG_RESULT([yes]); $1="$$1 $flag"], [AC_MSG_RESULT([no])])
  CFLAGS=$saved_CFLAGS])

AC_ARG_ENABLE([hardening],
  [AS_HELP_STRING([--disable-hardening], [add no flags for PIE, RELRO and checks of the stack])])
AS_IF([test "x$enable_hardening" != xno], [
  BERTH_TRY_FLAG([HARDENING_CFLAGS], [-fPIE])
  BERTH_TRY_FLAG([HARDENING_CFLAGS], [-fstack-protector-strong])
  BERTH_TRY_FLAG([HARDENING_CFLAGS], [-fstack-clash-protection])
  BERTH_TRY_FLAG([HARDENING_CFLAGS], [-D_FORTIFY_SOURCE=2], [
#if !defined __OPTIMIZE__ || defined __SANITIZE_ADDRESS__
#error it needs optimisation, and hides faults from AddressSanitizer
#endif])
  BERTH_TRY_FLAG([HARDENING_LDFLAGS], [-pie])
  BERTH_TRY_FLAG([HARDENING_LDFLAGS], [-Wl,-z,relro])
  BERTH_TRY_FLAG([HARDENING_LDFLAGS], [-Wl,-z,now])])
AC_SUBST([HARDENING_CFLAGS])
AC_SUBST([HARDENING_LDFLAGS])

# Objects keep their ordinary code too, so that only berth, and not each test, pays for a slow link.
AC_ARG_ENABLE([lto], [AS_HELP_STRING([--disable-lto], [link quickly, for a slightly slower berth])])
AS_IF([test "x$enable_lto" != xno], [BERTH_TRY_FLAG([LTO_CFLAGS], [-flto=auto -ffat-lto-objects], [
#if !defined __OPTIMIZE__ || defined __SANITIZE_ADDRESS__
#error such a build is not meant to be quick
#endif])])
AS_IF([test -n "$LTO_CFLAGS"], [AC_SUBST([NO_LTO], [-fno-lto])])
AC_SUBST([LTO_CFLAGS])

AC_ARG_WITH([zsh-completion-dir],
  [AS_HELP_STRING([--with-zsh-completion-dir=DIR], [default: DATADIR/zsh/site-functions])],
  [zshcompletiondir=$withval], [zshcompletiondir='${datadir}/zsh/site-functions'])
AC_SUBST([zshcompletiondir])

AC_ARG_ENABLE([target-clones],
  [AS_HELP_STRING([--disable-target-clones], [build no AVX2 and AVX-512 versions of hot loops])])
AS_IF([test "x$enable_target_clones" != xno], [
  AC_CACHE_CHECK([for target_clones], [berth_cv_target_clones], [
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
      __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
      static int twice(int n) { return 2 * n; }]], [[return twice(0);]])],
      [berth_cv_target_clones=yes], [berth_cv_target_clones=no])
    CFLAGS=$saved_CFLAGS])
  AS_IF([test "x$berth_cv_target_clones" = xyes],
    [AC_DEFINE([HAVE_TARGET_CLONES], [1], [Define to build hot loops for several CPUs.])])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

dnl Cargo does the build. This directory is apart because phpize and configure write build/ and Makefile.

PHP_ARG_ENABLE([flow_php],
  [whether to build flow_php],
  [AS_HELP_STRING([--enable-flow_php], [Build the engine of Flow Native])],
  [yes])

AC_ARG_WITH([flow-features],
  [AS_HELP_STRING([--with-flow-features=LIST], [Build only these of excel,object-stores,spark, or none])],
  [], [with_flow_features=all])

if test "$PHP_FLOW_PHP" != "no"; then
  AC_PATH_PROG([CARGO], [cargo], [], [$PATH$PATH_SEPARATOR${CARGO_HOME:-$HOME/.cargo}/bin])
  if test -z "$CARGO"; then
    AC_MSG_ERROR([cargo is missing. Install Rust from https://rustup.rs and try again.])
  fi

  dnl The build runs in another directory, and takes no bare name for php-config.
  FLOW_PHP_CONFIG=$(command -v "$PHP_CONFIG")
  FLOW_PHP_CONFIG=$(cd "$(dirname "$FLOW_PHP_CONFIG")" && pwd)/$(basename "$FLOW_PHP_CONFIG")

  AS_CASE([$host_os],
    [darwin*], [FLOW_LIBRARY=libflow_php.dylib],
    [FLOW_LIBRARY=libflow_php.so])

  dnl Cargo refuses a name that it does not know.
  AS_CASE([$with_flow_features],
    [all|yes], [FLOW_FEATURES=],
    [none|no], [FLOW_FEATURES=--no-default-features],
    [FLOW_FEATURES="--no-default-features --features='$with_flow_features'"])

  PHP_SUBST([CARGO])
  PHP_SUBST([FLOW_FEATURES])
  PHP_SUBST([FLOW_PHP_CONFIG])
  PHP_SUBST([FLOW_LIBRARY])
  PHP_ADD_BUILD_DIR([modules])
  PHP_ADD_MAKEFILE_FRAGMENT([$abs_srcdir/Makefile.frag], [$abs_srcdir], [.])
fi

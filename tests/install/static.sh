#!/usr/bin/env bash
# A static cltile installs, and links through both its CMake package and pkg-config.
source "$SOURCE/tests/install/examples.sh"

build_project "$SOURCE" -DCMAKE_BUILD_TYPE=None -DCMAKE_INSTALL_LIBDIR="$LIBDIR" \
  -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCLTILE_BUILD_COMMAND=OFF
install_from "$work/build"
rm -r build
[[ -f $libraries/libcltile.a && ! -e $libraries/libcltile.so ]] || fail "the library is not static"
example_find_package
example_pkg_config

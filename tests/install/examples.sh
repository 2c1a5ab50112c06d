# shellcheck shell=bash
# Builds and runs copies of examples/embedding against an installation in ./prefix.
source "$SOURCE/tests/support/script.sh"

cp -r "$SOURCE/examples/embedding" examples
libraries=$work/prefix/$LIBDIR
warnings=(-Wall -Wextra -Wpedantic -Werror)

# install_from BUILD: elsewhere first, to show that an installation can be moved.
install_from() {
  cmake --install "$1" --prefix "$work/before-moving" >/dev/null
  mv before-moving prefix
  ! grep -rIlF -e "$SOURCE" -e "$1" prefix || fail "these files name the checkout or the build"
}

# build_project FOLDER [CMAKE OPTION...]: into ./build
build_project() {
  cmake -S "$1" -B build -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=24 -DCMAKE_CXX_FLAGS="${warnings[*]}" "${@:2}"
  cmake --build build
}

# XᵀX is [3 1; 1 2]. A project that asks for the first release must get this one.
example_find_package() {
  sed -Ei 's/(find_package\(cltile) [0-9.]+/\1 0.1/' examples/find_package/CMakeLists.txt
  build_project examples/find_package
  expect_output $'inverse: 0.4 -0.2 -0.2 0.6\ncondition: 3.2' build/gram
}

example_clblast() { bash "$SOURCE/tests/clblast/ways_in.sh" "$libraries"; }

# The identity plus the outer product of (2, 3) with itself
example_bundle() {
  build_project examples/bundle
  expect_output 'updated: 5 6 6 10' build/outer
}

example_pkg_config() {
  local flags
  # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes
  read -a flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs cltile)
  cc -std=c99 "${warnings[@]}" examples/pkg_config/main.c "${flags[@]}" -o invert
  LD_LIBRARY_PATH=$libraries expect_output $'inverse: 0.6 -0.7 -0.2 0.4\ncondition: 14.3' ./invert
}

# [7 8 9; 12 13 14] times [0 1; 5 6; 10 11]
example_pyopencl() {
  local python
  for python in python3 /usr/bin/python3; do
    "$python" -c 'import pyopencl' 2>/dev/null || continue
    expect_output 'product: 130 154 205 244' \
      "$python" examples/pyopencl/main.py "$libraries/libcltile.so"
    return
  done
  skip "no Python here has PyOpenCL"
}

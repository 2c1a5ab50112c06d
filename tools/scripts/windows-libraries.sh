#!/usr/bin/env bash
# windows-libraries.sh [--tests]: builds what cltile needs on Windows into build-tools/windows, from
# Debian's packages. Its bin/ then holds the DLLs that travel with cltile, and licenses/ their terms.
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/common.sh"

prefix=$toolbox/windows
mingw=x86_64-w64-mingw32

# Apt, on the source packages of the system's own repositories, without changing the system.
apt_for_sources() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Unpacks a source package, and enters it.
enter_source() {
  if [[ ! -d $work/lists ]]; then
    mkdir -p "$work/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' |
      sort -u >"$work/sources.list"
    apt_for_sources update
  fi
  apt_for_sources source "$1"
  cd "$1"-*/
  cp debian/copyright "$prefix/licenses/$1.txt"
}

# cmake_install FOLDER [OPTION...]
cmake_install() {
  cmake -S "$1" -B cross-build -G Ninja --toolchain "$root/cmake/MinGW.cmake" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DBUILD_TESTING=OFF \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_BINDIR=bin "${@:2}"
  cmake --build cross-build --parallel "$jobs"
  cmake --install cross-build --strip
}

# import_library NAME DLL: from a list of the DLL's functions, on standard input.
import_library() {
  { echo EXPORTS && cat; } >exports.def
  $mingw-dlltool --input-def exports.def --dllname "$2" --output-lib "$prefix/lib/lib$1.dll.a"
}

# describe NAME FLAGS: for pkg-config.
describe() {
  printf 'Name: %s\nDescription:\nVersion: 0\nCflags: -I%s\nLibs: -L%s %s\n' \
    "$1" "${prefix// /\\ }/include" "${prefix// /\\ }/lib" "$2" >"$prefix/lib/pkgconfig/$1.pc"
}

# These are only headers, so the installed ones serve.
make_headers() {
  local package
  for package in opencl-c-headers opencl-clhpp-headers nlohmann-json3-dev libcli11-dev \
    libfast-float-dev libutfcpp-dev libxxhash-dev; do
    dpkg-query -L $package | sed -nE 's,^/usr/((include|.*/cmake)/.*),\1,p' |
      tar -C /usr --no-recursion -cf - -T - | tar -C "$prefix" -xf -
    cp "/usr/share/doc/$package/copyright" "$prefix/licenses/$package.txt"
  done
  cp -r /usr/share/common-licenses "$prefix/licenses" # which those files refer to
}

make_runtime() {
  local dll package
  for dll in libstdc++-6 libgcc_s_seh-1 libwinpthread-1 zlib1; do
    $mingw-strip "$($mingw-g++-posix -print-file-name=$dll.dll)" -o "$prefix/bin/$dll.dll"
  done
  for package in gcc-mingw-w64-base mingw-w64-common libz-mingw-w64; do
    cp "/usr/share/doc/$package/copyright" "$prefix/licenses/$package.txt"
  done
}

# OpenCL.dll comes with a GPU's driver. Only OpenCL 1.2 is listed, so that nothing later can link.
make_opencl() {
  $mingw-gcc-posix -E -P -DCL_TARGET_OPENCL_VERSION=120 -I "$prefix/include" "$prefix/include/CL/cl.h" |
    grep -oP '\bcl[A-Z]\w+(?=\()' | import_library OpenCL OpenCL.dll
}

make_fmt() {
  enter_source fmtlib
  cmake_install . -DBUILD_SHARED_LIBS=OFF -DFMT_TEST=OFF -DFMT_DOC=OFF
}

make_libuv() {
  enter_source libuv1
  cmake_install . -DLIBUV_BUILD_TESTS=OFF
}

make_bzip2() {
  enter_source bzip2
  $mingw-gcc-posix -O2 -c {blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c
  $mingw-ar rcs "$prefix/lib/libbz2.a" ./*.o
  cp bzlib.h "$prefix/include"
}

make_xz() {
  enter_source xz-utils
  cmake_install . -DBUILD_SHARED_LIBS=OFF -DCMAKE_INSTALL_BINDIR="$PWD/unused" \
    -DCREATE_XZ_SYMLINKS=OFF -DCREATE_LZMA_SYMLINKS=OFF
}

make_libarchive() {
  enter_source libarchive
  # Its one check that would have to run on Windows is answered here.
  cmake_install . -DZLIB_WINAPI_EXITCODE=1 -DZLIB_WINAPI_EXITCODE__TRYRUN_OUTPUT= \
    -DENABLE_{OPENSSL,CNG,LIBB2,LZ4,ZSTD,LIBXML2,EXPAT,PCREPOSIX,ICONV,TAR,CPIO,CAT,TEST,WERROR}=OFF
}

# Without HDF5, which is large, and whose build has to run programs on Windows.
make_matio() {
  enter_source libmatio
  cmake_install . -DMATIO_WITH_HDF5=OFF -DMATIO_MAT73=OFF
  rm "$prefix/bin/matdump.exe"
  describe matio -lmatio
}

make_clblast() {
  enter_source clblast
  cmake_install . -DTUNERS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=40 \
    -DCMAKE_CXX_FLAGS=-Wa,-mbig-obj -DOPENCL_INCLUDE_DIRS="$prefix/include" \
    -DOPENCL_LIBRARIES="$prefix/lib/libOpenCL.dll.a"
  cp "$prefix/lib/libclblast.dll" "$prefix/bin"
}

make_googletest() {
  cmake_install /usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O0
}

# The tests' LAPACK is SciPy's build of OpenBLAS, whose functions all have a prefix.
make_oracles() {
  python3 -m venv python
  python/bin/pip install --no-deps --only-binary :all: --platform win_amd64 --target . \
    scipy-openblas32==0.3.34.481.8
  install -D -t "$prefix/test-bin" scipy_openblas32/lib/scipy_openblas.dll
  $mingw-objdump -p "$prefix/test-bin/scipy_openblas.dll" |
    sed -nE 's/.*\] (scipy_((LAPACKE|cblas)_\w+))$/\2 == \1/p' |
    import_library openblas scipy_openblas.dll
  cp /usr/include/lapack{,e,e_config,e_mangling}.h /usr/include/*/cblas_mangling.h "$prefix/include"
  cp /usr/include/*/cblas-netlib.h "$prefix/include/cblas.h"
  describe openblas -lopenblas
  describe lapacke -lopenblas
}

# Makes each library, unless that was done by the same recipe.
make_missing() {
  local library
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$prefix"/{bin,include,lib/{cmake,pkgconfig},licenses,recipes}
  for library; do
    if declare -f "make_$library" | cmp -s - "$prefix/recipes/$library"; then continue; fi
    say "building $library for Windows"
    mkdir "$work/$library" && cd "$work/$library"
    attempt "make_$library" &>"$work/log"
    ((status == 0)) || die "cannot build $library:"$'\n'"$(tail -40 "$work/log")"
    declare -f "make_$library" >"$prefix/recipes/$library"
  done
}

uses_apt || die "the libraries come from Debian's packages, so this needs Debian"
libraries=(headers runtime opencl fmt libuv bzip2 xz libarchive matio clblast)
require "${build_packages[@]}" "${mingw_packages[@]}"
if [[ ${1-} == --tests ]]; then
  require "${test_packages[@]}" "${wine_packages[@]}"
  libraries+=(googletest oracles)
fi
one_at_a_time windows make_missing "${libraries[@]}"

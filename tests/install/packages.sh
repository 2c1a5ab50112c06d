#!/usr/bin/env bash
# CPack's packages hold everything, and the command in each inverts a matrix once unpacked.
source "$SOURCE/tests/support/script.sh"

check_tree() {
  local file
  for file in include/cltile/cltile.{h,hpp} "$LIBDIR"/{pkgconfig/cltile.pc,cmake/cltile}; do
    [[ -e $1/$file ]] || fail "$1 lacks $file"
  done
  "$1/bin/cltile" invert a.csv -o "$2.csv"
  expect_output $'0.75,-0.5\n-0.25,0.5' cat "$2.csv"
}

printf '2,2\n1,3\n' >a.csv
cpack --config "$BUILD/CPackConfig.cmake" -B .

mkdir tarball
tar -xf cltile-*.tar.gz -C tarball --strip-components=1
check_tree tarball tarball

[[ -f /etc/debian_version ]] || exit 0
dpkg-deb --extract cltile_*.deb deb
check_tree deb/usr deb
for library in libopencl libmatio libarchive; do
  [[ $(dpkg-deb --field cltile_*.deb Depends) == *$library* ]] || fail "the .deb must depend on $library"
done
mapfile -t libraries < <(find deb/usr -name 'libcltile*.so')
needed=$(readelf --dynamic "${libraries[@]}")
[[ $needed != *libmatio* && $needed != *libarchive* ]] || fail "only the command may need the formats' libraries"

#!/usr/bin/env bash
# zip.sh CHECK: one check of the unpacked zip, in a Windows where nothing else is installed.
source "$SOURCE/tests/windows/wine.sh"

unpack_zip
umask 022
mkdir files && cd files
printf '1,2\n3,4\n' >a.csv
square=$'7 10\n15 22'
mingw=x86_64-w64-mingw32

cltile() { wine "$unpacked/bin/cltile.exe" "$@"; }
on_drive_z() { echo "Z:${1//\//\\}"; }
expect_in() { grep -qF -- "$2" "$1" || fail "$1 lacks \"$2\":"$'\n'"$(cat "$1")"; }
expect_files() { expect_output "$(printf '%s\n' "$@")" ls -A; }
# Wine turns access lists into permissions, and back. It gives the group what the owner has.
expect_private() { expect_output '' find "$@" -maxdepth 0 -perm /o=rwx; }

# expect_failure STATUS CAUSE COMMAND...
expect_failure() {
  local status=0
  "${@:3}" 2>../log || status=$?
  ((status == $1)) || fail "${*:3} gave status $status: $(cat ../log)"
  expect_in ../log "$2"
}

check_contents() {
  # Wine has DLLs that Windows lacks, such as zlib's.
  local dll of_windows=' advapi32 iphlpapi kernel32 msvcrt opencl user32 userenv ws2_32 '
  $mingw-objdump -p "$unpacked"/bin/* | sed -n 's/.*DLL Name: //p' | sort -u >imports
  expect_in imports libclblast.dll
  while read -r dll; do
    [[ -f $unpacked/bin/$dll || $of_windows == *" $(basename "${dll,,}" .dll) "* ]] || fail "$dll is missing"
  done <imports
  expect_in "$unpacked/share/doc/cltile/licenses/clblast.txt" Apache

  # A path that is made from plain chars, without path_of, leaves this name in the object file.
  # CLI11 makes some, for options that the command does not have.
  local latin_1=path10_S_convertIcE
  expect_output subcommand.cpp.obj find "$windows"/{host,tools,bench} -name '*.obj' \
    -exec grep -qF $latin_1 {} \; -printf '%f\n'

  local libraries=$SOURCE/build-tools/windows
  $mingw-gcc-posix -std=c99 -Wall -Werror "$SOURCE/examples/embedding/pkg_config/main.c" -o invert.exe \
    -I "$unpacked/include" -I "$libraries/include" -L "$unpacked/lib" -L "$libraries/lib" -lcltile -lOpenCL
  mv invert.exe "$unpacked/bin"
  expect_output $'inverse: 0.6 -0.7 -0.2 0.4\r\ncondition: 14.3\r' wine "$unpacked/bin/invert.exe"
}

check_bench() {
  cltile bench --operation gemm --type float --shape 64 --rounds 1 --json "$odd.json" --html r.html
  python3 - "$odd.json" <<'END'
import json, sys
run = json.load(open(sys.argv[1], encoding="utf-8"))
timed = {c["name"] for r in run["results"] for c in r["contenders"] if c["seconds"] > 0}
assert run["limits"]["float_gflops"] > 0 and "cltile" in timed, run
assert any("clblast" in name.lower() for name in timed), timed
END
  expect_in r.html '</html>'
  cltile bench --compare "$odd.json" "$odd.json" --html c.html >table
  expect_in table '1.00×'
  expect_in c.html "A is $odd.json"
}

# Every operation, each in a process of its own.
check_check() {
  cltile check --type float --kernels cpu --jobs 2 --time-limit 0 >table
  expect_in table ' passed and 0 failed'
  expect_in table '| invert '
}

check_compile() {
  cltile compile --operation rank1 --type float -o "$odd.bundle"
  cltile compile --from "$odd.bundle" -o "$odd.bundle" --emit-source "$odd"
  expect_in "$odd/programs.json" rank1
  echo 2 3 >x.txt
  export CLTILE_BUNDLE=$odd.bundle CLTILE_NO_COMPILE=1
  CLTILE_LOG=1 expect_output $'4 6\n6 9' cltile rank1 x.txt x.txt --type float 2>log
  expect_in log 'from the bundle'
}

check_tools() {
  local compile=(compile --target tgllp --operation rank1 --type float -o bundle)
  $mingw-gcc-posix -municode "$SOURCE/tests/windows/ocloc.c" -o ocloc.exe
  expect_failure 1 "needs Intel's ocloc" cltile "${compile[@]}" # one in the working directory is not run

  mkdir "../$odd tools" "../$odd temp"
  mv ocloc.exe "../$odd tools"
  WINEPATH=$(printf '"%s"' "$(on_drive_z "$work/$odd tools")") && export WINEPATH
  # Wine sets TMP itself when it starts a program from here.
  printf '@set TMP=%%FOLDER%%\r\n@"%%PROGRAM%%" %%*\r\n' >run.bat
  cltile() {
    FOLDER=$(on_drive_z "$work/$odd temp") PROGRAM=$(on_drive_z "$unpacked/bin/cltile.exe") \
      wine cmd /c run.bat "$@"
  }
  touch -d 2000-01-01 "../$odd temp"
  cltile "${compile[@]}" --options='-g -DMARK=1'
  grep -qa 'given <.* -g -DMARK=1 .*>' bundle || fail "the options did not arrive as one argument"
  expect_failure 1 'the log of a failure' cltile "${compile[@]}" --options=-DMAKE_OCLOC_GIVE_UP
  [[ "../$odd temp" -nt a.csv ]] || fail "TMP was not used"
  expect_output '' ls -A "../$odd temp"
}

check_cache() {
  local job=(cltile gemm a.csv a.csv --type float) first
  export CLTILE_NO_CACHE=0 CLTILE_LOG=1 CLTILE_CACHE_DIR=$odd/cache
  expect_output "$square" "${job[@]}" 2>log.1 &
  first=$!
  expect_output "$square" "${job[@]}" 2>log.2
  wait $first
  CLTILE_NO_COMPILE=1 expect_output "$square" "${job[@]}" 2>log
  expect_in log 'from the disk cache'

  expect_private "$odd" "$odd/cache" "$odd/cache/programs"
  cp -r "$odd/cache" open
  CLTILE_CACHE_DIR=open CLTILE_NO_COMPILE=1 expect_output "$square" "${job[@]}"
  chmod o+w open/programs
  CLTILE_CACHE_DIR=open CLTILE_NO_COMPILE=1 expect_failure 1 'forbids building' "${job[@]}"
}

# The bytes of these floats include a line feed, a carriage return and a Ctrl+Z.
check_streams() {
  python3 - <<'END'
import struct
header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2), }".ljust(117) + b"\n"
start = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header
open("bytes.npy", "wb").write(start + b"\r\n\x1a@\n\x1a\r@")
END
  "$BUILD/bin/cltile" rank1 bytes.npy bytes.npy >expected.txt
  cltile rank1 - bytes.npy < <(cat bytes.npy) >given.txt
  cmp given.txt expected.txt

  # A bundle has a checksum.
  cltile compile --operation rank1 --type float -o - | cat >bundle
  CLTILE_BUNDLE=bundle CLTILE_NO_COMPILE=1 cltile rank1 bytes.npy bytes.npy | cmp - expected.txt

  cltile print a.csv -o a.mat
  expect_output "$square" cltile gemm - a.csv --type float < <(cat a.mat)
}

check_names() {
  mkdir "$odd"
  cltile print a.csv -o "$odd\\$odd.mat"
  cltile gemm "$(on_drive_z "$PWD/$odd/$odd.mat"):result" a.csv --type float -o "$odd/$odd.txt"
  expect_output "$square" cat "$odd/$odd.txt"
  expect_failure 2 "$odd.csv: cannot read" cltile print "$odd.csv"
  expect_failure 2 'would replace all of' cltile print "$odd/$odd.mat:result" -o "./$odd/$odd.mat"

  # A zip file states that its names are UTF-8, and a tar file does not.
  cp a.csv é.csv
  python3 -m zipfile -c "$odd.zip" "$odd" é.csv
  tar -cf "$odd.tar" "$odd" é.csv
  for archive in "$odd.zip" "$odd.tar"; do
    expect_output "$square" cltile gemm "$archive:$odd/$odd.mat" "$archive:é.csv" --type float
  done
}

check_replacing() {
  echo old >private.txt
  chmod 600 private.txt
  expect_failure 2 missing.csv cltile gemm a.csv missing.csv -o private.txt
  expect_output old cat private.txt
  cltile gemm a.csv a.csv --type float -o private.txt
  expect_output "$square" cat private.txt
  expect_private private.txt
  cltile print a.csv -o a.csv
  cltile print a.csv -o NUL
  expect_files a.csv private.txt
}

# interrupt_at PATTERN ARGUMENT...: once such a file exists. Wine turns SIGINT into Ctrl+C.
interrupt_at() {
  wine "$unpacked/bin/cltile.exe" "${@:2}" &
  until compgen -G "$1" >/dev/null; do
    kill -0 $! || fail "it ended first"
    sleep 0.1
  done
  kill -INT $!
  wait $!
}

check_interrupt() {
  # The bundle's temporary file is open while the kernels compile.
  echo old >bundle
  if POCL_KERNEL_CACHE=0 interrupt_at '.cltile-*' compile --type float -o bundle; then
    fail "it was not interrupted"
  fi
  wine cmd /c exit # by now Wine has closed the files
  expect_files a.csv bundle
  expect_output old cat bundle

  interrupt_at t.json tune --size 128 -o t.json 2>../log
  expect_in ../log 'run tune again'
  expect_in t.json '"trials"'
}

"check_$1"

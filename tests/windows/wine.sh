# shellcheck shell=bash
# How a test under Wine starts. Wine keeps its Windows in the build, and says nothing of its own.
source "$SOURCE/tests/support/script.sh"

for tool in wine x86_64-w64-mingw32-g++-posix; do
  command -v $tool >/dev/null || skip "there is no $tool"
done
windows=$BUILD/windows
export WINEPREFIX=$windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export LC_ALL=C.UTF-8 # for the names of files
unset DISPLAY WINEPATH
mkdir -p "$WINEPREFIX"

# No single code page holds these letters, and the last takes two units of UTF-16.
odd='é 行列 𝑥'
unpacked="$work/$odd zip"
unpack_zip() {
  cmake -E tar xf "$windows"/cltile-*-Windows-x86_64.zip
  mv cltile-*-Windows-x86_64 "$unpacked"
}

# Started by a test's program, Wine's services would hold that program's output open.
wineserver -p10 &>/dev/null || true # one is running
wine cmd /c exit &>/dev/null </dev/null

# shellcheck shell=bash
# start_wine FOLDER: from now on, `wine` keeps its Windows there, and says nothing of its own.
start_wine() {
  export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  export LC_ALL=C.UTF-8 # for the names of files
  unset DISPLAY WINEPATH
  mkdir -p "$WINEPREFIX"
  # Started by a program, Wine's services would hold that program's output open.
  wineserver -p10 &>/dev/null || true # one is running
  wine cmd /c exit &>/dev/null </dev/null
}

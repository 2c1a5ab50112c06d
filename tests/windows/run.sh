#!/usr/bin/env bash
# run.sh PROGRAM ARGUMENT...: a program of the Windows build.
source "$SOURCE/tests/windows/wine.sh"

wine "$windows/bin/$1.exe" "${@:2}"

#!/usr/bin/env bash
# exports.sh DROP-IN CLBLAST: the drop-in has CLBlast's own symbols for its routines, and no others.
source "$SOURCE/tests/support/script.sh"

symbols() { nm --dynamic --defined-only --just-symbols "$1" | sort; }
routines='gemm|gemm(strided)?batched|gemv|dot[uc]?|ger[uc]?|syrk?|herk?'
symbols "$2" | grep -iE "^(CLBlast[SDCZH]($routines|gemmWithTempBuffer)|CLBlastClearCache)\$" >c
symbols "$2" | grep -iE "^_ZN7clblast[0-9]+(($routines)I|ClearCacheE)" >cpp
sort c cpp | diff - <(symbols "$1")

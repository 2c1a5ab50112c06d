#!/usr/bin/env bash
# command.sh PROGRAM ARGUMENT...: a test program of this system, for which `cltile` is the zip's.
source "$SOURCE/tests/windows/wine.sh"

unpack_zip
printf '#!/bin/bash\nexec wine %q "$@"\n' "$unpacked/bin/cltile.exe" >cltile
chmod +x cltile
CLTILE_TEST_COMMAND_FOLDER=$work "$BUILD/bin/$1" "${@:2}"

#!/usr/bin/env bash
# command.sh PROGRAM ARGUMENT...: a test program of this system, for which `cltile` is cltile.exe.
source "$SOURCE/tests/windows/wine.sh"

printf '#!/bin/bash\nexec wine %q "$@"\n' "$windows/bin/cltile.exe" >cltile
chmod +x cltile
CLTILE_TEST_COMMAND_FOLDER=$work "$BUILD/bin/$1" "${@:2}"

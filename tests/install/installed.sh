#!/usr/bin/env bash
# installed.sh EXAMPLE: installs this build, and runs one example against it.
source "$SOURCE/tests/install/examples.sh"

install_from "$BUILD"
"example_$1"

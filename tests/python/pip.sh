#!/usr/bin/env bash
# pip.sh PYTHON: the package installs from a git URL and from a wheel, and works without the source.
source "$SOURCE/tests/support/script.sh"
python=$1
unset PYTHONPATH
export SKBUILD_CMAKE_BUILD_TYPE=None

# A repository of the files as they are now, committed or not.
mkdir repository
git -C "$SOURCE" ls-files -z --cached --others --exclude-standard |
  tar -C "$SOURCE" --null --ignore-failed-read -cT - | tar -xC repository
git -C repository init --quiet
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet -m Source

"$python" -m venv from-git
"$python" -m venv from-wheel
from-git/bin/pip install --quiet "git+file://$work/repository" pyopencl pytest
from-wheel/bin/pip wheel --quiet --no-deps --wheel-dir wheels ./repository
from-wheel/bin/pip install --quiet wheels/cltile-*.whl
mkdir checks
mv repository/{tests,docs,examples} checks
rm -rf repository

# The whole suite, with the newest NumPy and PyOpenCL.
from-git/bin/python -m pytest -q checks/tests/python

! from-wheel/bin/python -c 'import pyopencl' 2>/dev/null || fail "the wheel brought in PyOpenCL"
ls from-wheel/lib/*/site-packages/cltile/{py.typed,_native.pyi}
expect_output '[[0.6, -0.7], [-0.2, 0.4]]' \
  from-wheel/bin/python -c 'import cltile; print(cltile.inv([[4, 7], [2, 6]]).round(9).tolist())'

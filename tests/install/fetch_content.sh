#!/usr/bin/env bash
# cltile builds inside another project, from a git URL, and without CLBlast.
source "$SOURCE/tests/install/examples.sh"

# A repository of the files as they are now, whether or not they are committed.
mkdir cltile
cp -r "$SOURCE"/{CMakeLists.txt,cmake,host,include,kernels} cltile
export GIT_CONFIG_GLOBAL=/dev/null
git -C cltile init --quiet --initial-branch=snapshot
git -C cltile add .
git -C cltile -c user.name=test -c user.email= commit --quiet --message=Snapshot

build_project examples/fetch_content -DCLTILE_REPOSITORY="file://$work/cltile" \
  -DCLTILE_REVISION=snapshot -DCLTILE_WITH_CLBLAST=OFF -DCMAKE_DISABLE_FIND_PACKAGE_CLBlast=ON
expect_output 'product: 58 64 139 154' build/product
! grep -E '^(BUILD_SHARED_LIBS|BUILD_TESTING|CMAKE_BUILD_TYPE):[A-Z]*=.' build/CMakeCache.txt ||
  fail "cltile changed these settings of the project around it"

# A toolchain file: 64-bit Windows programs from Debian's MinGW-w64, with the libraries that
# tools/windows-libraries builds.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
# Only the "posix" compilers have std::thread.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH cltile_root)
set(CLTILE_WINDOWS_LIBRARIES ${cltile_root}/build-tools/windows)
set(CMAKE_FIND_ROOT_PATH ${CLTILE_WINDOWS_LIBRARIES} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${CLTILE_WINDOWS_LIBRARIES}/lib/pkgconfig)
unset(ENV{PKG_CONFIG_PATH})

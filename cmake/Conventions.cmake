# What every target of the project has in common.

# Language level, warnings, symbol visibility and the OpenCL baseline.
function(cltile_conventions target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)
  target_compile_definitions(${target} PRIVATE
    CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
    CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON COMPILE_WARNING_AS_ERROR ${CLTILE_WARNINGS_AS_ERRORS})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj /permissive- /Zc:preprocessor)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion
                                             -Wno-sign-conversion)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  if(APPLE)
    target_compile_definitions(${target} PRIVATE CL_SILENCE_DEPRECATION)
  endif()
  # GCC takes the files of a unity build for headers, whose types should not be file-local.
  if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  endif()
endfunction()

# An installed library's version, and the linker script that lists what it exports. Hidden
# visibility alone would still export the standard library's templates. The SOVERSION changes only
# when binaries that use the C interface can no longer run.
function(cltile_library_interface target exports)
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0.1)
  if(LINUX)
    cmake_path(ABSOLUTE_PATH exports)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

# Every .cpp file under the given folders. Of X_posix.cpp and X_windows.cpp, only this system's.
function(cltile_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?[.]cpp$")
    # The macros of windows.h take ordinary names, such as near and far.
    foreach(source IN LISTS sources)
      file(STRINGS ${source} includes REGEX "^#include <(windows|uv)[.]h>")
      if(includes)
        cmake_path(NORMAL_PATH source)
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      endif()
    endforeach()
  else()
    list(FILTER sources EXCLUDE REGEX "_windows(_test)?[.]cpp$")
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# cltile_benchmarks: Google Benchmark over the shared cases, beside every peer that is installed.
if(NOT TARGET cltile_benchmark OR NOT UNIX)
  return()
endif()
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas)

add_executable(cltile_benchmarks main.cpp cold.cpp peers/cuda.cpp peers/openblas.cpp)
cltile_conventions(cltile_benchmarks)
target_link_libraries(cltile_benchmarks PRIVATE
  cltile_benchmark benchmark::benchmark CLI11::CLI11 PkgConfig::OpenBLAS ${CMAKE_DL_LIBS})
# Optimised in every build, because a loop over small matrices is part of that peer's time.
set_source_files_properties(peers/openblas.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

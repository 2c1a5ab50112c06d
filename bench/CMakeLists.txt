# The harness, the reports and the peers that need only OpenCL. `cltile bench` links them too.
cltile_sources(harness harness)
cltile_sources(reports reports)
add_library(cltile_benchmark STATIC ${harness} ${reports}
  peers/clblast.cpp peers/cltile.cpp peers/limits.cpp)
cltile_conventions(cltile_benchmark)
target_link_libraries(cltile_benchmark PUBLIC cltile_internal PRIVATE cltile_output PkgConfig::Libuv)
target_include_directories(cltile_benchmark SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
# Optimised in every build, because it makes and checks millions of entries.
set_source_files_properties(harness/operand.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2> SKIP_UNITY_BUILD_INCLUSION ON)

# cltile_benchmarks: Google Benchmark over the same cases, beside every peer that is installed.
if(NOT (PROJECT_IS_TOP_LEVEL AND BUILD_TESTING AND UNIX))
  return()
endif()
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas)

add_executable(cltile_benchmarks main.cpp cold.cpp
  peers/cuda.cpp peers/native.cpp peers/openblas.cpp peers/viennacl.cpp)
cltile_conventions(cltile_benchmarks)
target_link_libraries(cltile_benchmarks PRIVATE cltile_benchmark cltile_kernels
  benchmark::benchmark CLI11::CLI11 PkgConfig::OpenBLAS ${CMAKE_DL_LIBS})
# Optimised in every build, because a loop over small matrices is part of that peer's time.
set_source_files_properties(peers/openblas.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

# ViennaCL is only headers.
find_path(VIENNACL_INCLUDE_DIR viennacl/linalg/lu.hpp)
if(VIENNACL_INCLUDE_DIR)
  target_include_directories(cltile_benchmarks SYSTEM PRIVATE ${VIENNACL_INCLUDE_DIR})
  set_source_files_properties(peers/viennacl.cpp PROPERTIES
    COMPILE_DEFINITIONS VIENNACL_WITH_OPENCL SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# The program looks for the modules below in the library folder at run time.
set_property(TARGET cltile_benchmarks APPEND PROPERTY BUILD_RPATH $ORIGIN/../lib)

# LIBXSMM and Eigen, built for this machine and only on request, since Eigen takes a minute.
add_custom_target(cltile_native_peers)
function(cltile_native_peer name library)
  set(module cltile_${name}_peer)
  add_library(${module} MODULE EXCLUDE_FROM_ALL peers/native/${name}.cpp)
  cltile_conventions(${module})
  target_compile_options(${module} PRIVATE -O3 -march=native -fopenmp -DNDEBUG)
  target_link_libraries(${module} PRIVATE ${library} -fopenmp)
  add_dependencies(cltile_native_peers ${module})
endfunction()
pkg_check_modules(LIBXSMM QUIET IMPORTED_TARGET libxsmm)
if(LIBXSMM_FOUND)
  cltile_native_peer(libxsmm "PkgConfig::LIBXSMM;PkgConfig::OpenBLAS")
endif()
find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  set(CLTILE_EIGEN_ORDERS 3,4,6,8,12,16,24,32 CACHE STRING "The orders that Eigen is compiled for")
  cltile_native_peer(eigen Eigen3::Eigen)
  target_compile_definitions(cltile_eigen_peer PRIVATE FIXED_ORDERS=${CLTILE_EIGEN_ORDERS})
endif()

# Only this module links to CUDA.
find_package(CUDAToolkit 11.5 QUIET)
if(TARGET CUDA::cublas AND TARGET CUDA::cusolver)
  add_library(cltile_cuda_peers MODULE peers/cuda/module.cpp)
  cltile_conventions(cltile_cuda_peers)
  target_include_directories(cltile_cuda_peers PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(cltile_cuda_peers PRIVATE CUDA::cudart CUDA::cublas CUDA::cusolver)
  target_link_options(cltile_cuda_peers PRIVATE LINKER:--no-undefined)
  add_dependencies(cltile_benchmarks cltile_cuda_peers)
endif()

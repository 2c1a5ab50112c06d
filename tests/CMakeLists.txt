find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Oracles REQUIRED IMPORTED_TARGET GLOBAL lapacke openblas)

add_library(cltile_test_main STATIC main.cpp)
cltile_conventions(cltile_test_main)
target_compile_definitions(cltile_test_main PRIVATE TEST_HOME="${PROJECT_BINARY_DIR}/test-home")
target_link_libraries(cltile_test_main PUBLIC GTest::gmock GTest::gtest)

# Host matrices, oracles and guarded buffers. Optimised in every build, because oracles are slow.
cltile_sources(sources support)
add_library(cltile_test_support STATIC ${sources})
cltile_conventions(cltile_test_support)
target_compile_options(cltile_test_support PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
target_compile_definitions(cltile_test_support PRIVATE CLTILE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(cltile_test_support
  PUBLIC cltile_internal cltile_test_main PkgConfig::Oracles PRIVATE ${CMAKE_DL_LIBS})

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
include(stages.cmake)

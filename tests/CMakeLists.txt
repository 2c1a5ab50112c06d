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
  PUBLIC cltile_internal cltile_test_main PkgConfig::Oracles)

# The program test_NAME, from every .cpp file in the current folder, as one CTest test.
function(cltile_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  cltile_sources(sources .)
  add_executable(test_${name} ${sources})
  cltile_conventions(test_${name})
  # Optimising a test's own code takes longer than running it.
  if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT MSVC)
    target_compile_options(test_${name} PRIVATE -O0)
  endif()
  target_link_libraries(test_${name} PRIVATE cltile_internal cltile_test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# A shell script in the current folder as a test, which tools/test runs in the given stage.
function(cltile_add_script_test name stage script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set(environment SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR}
                  LIBDIR=${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(${name} PROPERTIES
    LABELS stage:${stage} SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

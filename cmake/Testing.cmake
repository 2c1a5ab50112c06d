# How a test is declared. Each CTest test is named STAGE.NAME, and tools/test selects by its labels:
#   stage:STAGE
#   suite:FOLDER   the folder under tests/ that it comes from
#   needs:TARGET   what must be built first
#   on-request     it runs only when its suite is named

option(CLTILE_TEST_ALL "Run whole suites and every type in each stage, and the slow tests" OFF)
set(CLTILE_TEST_TYPES "" CACHE STRING "The types to test, in place of each stage's own")
set(CLTILE_TEST_MATRICES "" CACHE PATH "A folder of Matrix Market files to invert")
set(CLTILE_TEST_INTEL_RUNTIME "" CACHE PATH "A conda environment that has intel-opencl-rt")

# Any command as a test, which exits with 77 to skip. COST is rough seconds: long tests start first.
function(cltile_add_test stage name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "SUITE;COST" "COMMAND;NEEDS;ENVIRONMENT;LABELS")
  if(NOT arg_SUITE)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME arg_SUITE)
  endif()
  list(TRANSFORM arg_NEEDS PREPEND needs:)
  set(test ${stage}.${name})
  # OpenBLAS's idle threads would spin on the cores of the tests that run alongside, and a broken
  # kernel would pass on the family behind it.
  set(environment SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR}
    LIBDIR=${CMAKE_INSTALL_LIBDIR} OPENBLAS_NUM_THREADS=1 CLTILE_NO_FALLBACK=1
    GTEST_OUTPUT=xml:${PROJECT_BINARY_DIR}/test-results/${test}/)
  if(CLTILE_TEST_ALL)
    list(APPEND environment CLTILE_TEST_ALL=1)
  endif()
  if(CLTILE_TEST_TYPES)
    list(APPEND environment CLTILE_TEST_TYPES=${CLTILE_TEST_TYPES})
  endif()
  if(CLTILE_TEST_MATRICES)
    list(APPEND environment CLTILE_TEST_MATRICES=${CLTILE_TEST_MATRICES})
  endif()
  if(EXISTS "${CLTILE_TEST_INTEL_RUNTIME}")
    list(APPEND environment CLTILE_TEST_INTEL_RUNTIME=${CLTILE_TEST_INTEL_RUNTIME})
  endif()

  add_test(NAME ${test} COMMAND ${arg_COMMAND})
  set_property(TEST ${test} PROPERTY
    LABELS stage:${stage} suite:${arg_SUITE} ${arg_NEEDS} ${arg_LABELS})
  set_property(TEST ${test} PROPERTY ENVIRONMENT ${environment} ${arg_ENVIRONMENT})
  set_property(TEST ${test} PROPERTY COST ${arg_COST})
  set_tests_properties(${test} PROPERTIES
    SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "Running 0 tests from 0 test suites")
endfunction()

# A shell script in the current folder. Its arguments follow it, and then cltile_add_test's keywords.
function(cltile_add_script_test stage name script)
  cltile_add_test(${stage} ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
endfunction()

# The program test_SUITE, from every .cpp file in the current folder. tests/stages.cmake runs it.
function(cltile_add_tests suite)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;ENVIRONMENT")
  cltile_sources(sources .)
  add_executable(test_${suite} ${sources})
  cltile_conventions(test_${suite})
  # Optimising a test's own code takes longer than running it.
  if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT MSVC)
    target_compile_options(test_${suite} PRIVATE -O0)
  endif()
  target_link_libraries(test_${suite} PRIVATE cltile_internal cltile_test_support ${arg_LIBRARIES})
  set_property(TARGET test_${suite} PROPERTY TEST_ENVIRONMENT ${arg_ENVIRONMENT})

  set_property(GLOBAL APPEND PROPERTY cltile_suites ${suite})
  foreach(source IN LISTS sources)
    file(STRINGS ${source} edge_tests REGEX "^TEST.*(Edge, |, Edge)")
    if(edge_tests)
      set_property(GLOBAL APPEND PROPERTY cltile_edge_suites ${suite})
      break()
    endif()
  endforeach()
endfunction()

# One suite in one stage. RUNTIME (pocl, rusticl or intel) hides every other OpenCL runtime, and
# SANITIZER names the preset that the suite is built with.
function(cltile_run_suite stage suite)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FILTER;TYPES;RUNTIME;SANITIZER;COST"
    "ENVIRONMENT;LABELS")
  get_property(environment TARGET test_${suite} PROPERTY TEST_ENVIRONMENT)
  list(APPEND environment ${arg_ENVIRONMENT})
  if(arg_TYPES AND NOT CLTILE_TEST_TYPES)
    list(APPEND environment CLTILE_TEST_TYPES=${arg_TYPES})
  endif()
  set(left_out "")
  if(NOT CLTILE_TEST_ALL)
    string(APPEND left_out :*Slow*)
  endif()
  if(NOT CLTILE_TEST_MATRICES)
    string(APPEND left_out :*RealMatrices*)
  endif()
  if(NOT stage STREQUAL matrix-engine)
    string(APPEND left_out :*MatrixEngine*)
  endif()

  set(icd /etc/OpenCL/vendors/${arg_RUNTIME}.icd)
  if(arg_RUNTIME STREQUAL rusticl)
    list(APPEND environment RUSTICL_ENABLE=llvmpipe)
  elseif(arg_RUNTIME STREQUAL intel)
    set(icd ${CLTILE_TEST_INTEL_RUNTIME}/etc/OpenCL/vendors/intel-ocl-cpu.icd)
    # It needs a newer C++ runtime than the system's, and has no program cache of its own.
    list(APPEND environment LD_PRELOAD=${CLTILE_TEST_INTEL_RUNTIME}/lib/libstdc++.so.6
      CLTILE_NO_CACHE=0)
  endif()
  if(arg_RUNTIME MATCHES "rusticl|intel")
    string(APPEND left_out :*EmulatedPart*/fused) # neither claims a fused multiply-add
  endif()
  if(arg_RUNTIME)
    list(APPEND environment OCL_ICD_VENDORS=${icd} CLTILE_DEVICE=)
  endif()

  set(filter --gtest_filter=${arg_FILTER}-${left_out})
  set(test ${stage} ${suite} SUITE ${suite} COST ${arg_COST} LABELS ${arg_LABELS})
  if(arg_RUNTIME AND NOT EXISTS ${icd})
    cltile_add_test(${test} COMMAND ${CMAKE_COMMAND} -E echo "skipped: there is no ${icd}")
    set_tests_properties(${stage}.${suite} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  elseif(arg_SANITIZER)
    cltile_add_test(${test} ENVIRONMENT ${environment}
      COMMAND bash ${PROJECT_SOURCE_DIR}/tests/support/sanitized.sh ${arg_SANITIZER}
              ${CLTILE_WARNINGS_AS_ERRORS} test_${suite} ${filter})
    # After the plain run has filled PoCL's cache, because its compiler is slow under a sanitizer.
    set_tests_properties(${stage}.${suite} PROPERTIES
      RESOURCE_LOCK ${arg_SANITIZER} DEPENDS main.${suite})
  else()
    cltile_add_test(${test} ENVIRONMENT ${environment} NEEDS test_${suite}
      COMMAND test_${suite} ${filter})
  endif()
endfunction()

# A stage that reruns the suites with an Edge test: whole with CLTILE_TEST_ALL, and otherwise only
# those tests, for QUICK_TYPES, in the QUICK_SUITES or in all but those QUICK_WITHOUT.
# The other keywords are cltile_run_suite's.
function(cltile_rerun_suites stage)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "QUICK_TYPES;ALL_TYPES;RUNTIME;SANITIZER;COST"
    "QUICK_SUITES;QUICK_WITHOUT;ENVIRONMENT")
  get_property(edge_suites GLOBAL PROPERTY cltile_edge_suites)
  set(usual_suites ${edge_suites})
  if(CLTILE_TEST_ALL)
    get_property(suites GLOBAL PROPERTY cltile_suites)
    set(selection FILTER * TYPES ${arg_ALL_TYPES})
  else()
    set(suites ${edge_suites})
    set(selection FILTER *Edge* TYPES ${arg_QUICK_TYPES})
    if(arg_QUICK_SUITES)
      set(usual_suites ${arg_QUICK_SUITES})
    endif()
    list(REMOVE_ITEM usual_suites ${arg_QUICK_WITHOUT})
  endif()
  foreach(suite IN LISTS suites)
    set(labels "")
    if(NOT suite IN_LIST usual_suites)
      set(labels on-request)
    endif()
    cltile_run_suite(${stage} ${suite} ${selection} LABELS ${labels} RUNTIME ${arg_RUNTIME}
      SANITIZER ${arg_SANITIZER} COST ${arg_COST} ENVIRONMENT ${arg_ENVIRONMENT})
  endforeach()
endfunction()

# The stages that run the suites. Other stages are named by the script tests that make them up.

get_property(suites GLOBAL PROPERTY cltile_suites)
foreach(suite IN LISTS suites)
  cltile_run_suite(main ${suite} FILTER * COST 40)
endforeach()

cltile_rerun_suites(local RUNTIME pocl QUICK_TYPES float,complex-double COST 20
  ENVIRONMENT CLTILE_KERNELS=local)
cltile_rerun_suites(local-64 RUNTIME pocl QUICK_TYPES float QUICK_WITHOUT guest inspect invert COST 10
  ENVIRONMENT CLTILE_KERNELS=local POCL_MAX_WORK_GROUP_SIZE=64)
cltile_rerun_suites(clblast QUICK_TYPES float,half COST 20 ENVIRONMENT CLTILE_KERNELS=clblast)
cltile_rerun_suites(emulated QUICK_TYPES double QUICK_WITHOUT guest COST 20
  ENVIRONMENT CLTILE_EMULATE_DOUBLE=1)

cltile_rerun_suites(subgroup-8 RUNTIME intel QUICK_TYPES float,complex-double COST 20
  ENVIRONMENT CLTILE_KERNELS=subgroup)
cltile_rerun_suites(subgroup-16 RUNTIME intel QUICK_TYPES float,half QUICK_SUITES core COST 20
  ENVIRONMENT CLTILE_KERNELS=subgroup CLTILE_TUNING=${CMAKE_CURRENT_SOURCE_DIR}/gpu/subgroup-16.json)
if(NOT CLTILE_TEST_ALL)
  set(tile_types float)
endif()
cltile_run_suite(subgroup-tiles gpu RUNTIME intel FILTER * TYPES ${tile_types} COST 30)
cltile_run_suite(matrix-engine gpu RUNTIME intel FILTER *MatrixEngine* COST 30)
if(TARGET test_offline)
  cltile_run_suite(intel-cache offline RUNTIME intel FILTER DiskCache.ServesLaterContexts* COST 5)
endif()

# Rusticl takes about a minute to build each program of an elimination, so quick runs use few.
cltile_rerun_suites(rusticl RUNTIME rusticl QUICK_TYPES float COST 20
  QUICK_WITHOUT guest invert precision ALL_TYPES float,double,complex-float,half)
set(accuracy_tests *EmulatedPart*:Accuracy.Refined*:Probe.*:*EmulatedProduct*/double)
if(CLTILE_TEST_ALL)
  string(APPEND accuracy_tests :Accuracy.*:*HonestReport*)
endif()
cltile_run_suite(rusticl-accuracy precision RUNTIME rusticl FILTER ${accuracy_tests} COST 100
  ENVIRONMENT CLTILE_TEST_TYPES=float,double)

cltile_rerun_suites(asan SANITIZER asan RUNTIME pocl QUICK_TYPES float COST 100
  QUICK_SUITES core guest invert svd
  ENVIRONMENT "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp'"
    UBSAN_OPTIONS=print_stacktrace=1
    # GCC 12's leak check now and then misjudges a library's thread-local block, and crashes.
    ASAN_OPTIONS=intercept_tls_get_addr=0)
cltile_rerun_suites(tsan SANITIZER tsan RUNTIME pocl QUICK_TYPES float COST 100
  QUICK_SUITES guest inspect)

if(LINUX AND TARGET test_command)
  include(windows/stage.cmake)
endif()

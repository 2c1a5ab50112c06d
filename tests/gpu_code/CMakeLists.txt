add_executable(list_kernels list_kernels.cpp)
cltile_conventions(list_kernels)
target_link_libraries(list_kernels PRIVATE cltile_internal cltile_kernels)

foreach(check IN ITEMS spills planted-spill mads)
  cltile_add_script_test(gpu-code ${check} check.sh ${check} NEEDS list_kernels COST 50)
  cltile_add_script_test(gpu-code-current ${check} check.sh ${check} NEEDS list_kernels COST 500
    ENVIRONMENT OCLOC=${PROJECT_SOURCE_DIR}/build-tools/current-ocloc/ocloc)
endforeach()

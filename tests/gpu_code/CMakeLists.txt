add_executable(list_kernels list_kernels.cpp)
cltile_conventions(list_kernels)
target_link_libraries(list_kernels PRIVATE cltile_internal cltile_kernels)

foreach(check IN ITEMS spills planted-spill mads)
  cltile_add_script_test(gpu_code_${check} gpu-code check.sh ${check})
endforeach()

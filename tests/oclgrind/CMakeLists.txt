# Only the script runs this program, under Oclgrind.
add_executable(test_oclgrind kernels_test.cpp)
cltile_conventions(test_oclgrind)
target_link_libraries(test_oclgrind PRIVATE cltile_internal cltile_test_support)
cltile_add_script_test(oclgrind kernels run.sh NEEDS test_oclgrind COST 60)

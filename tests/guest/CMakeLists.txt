cltile_add_tests(guest LIBRARIES ${CMAKE_DL_LIBS})
# Gives PoCL two devices. Other runtimes ignore it.
set_tests_properties(guest PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")

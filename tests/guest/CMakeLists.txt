# The variable gives PoCL two devices. Other runtimes ignore it.
cltile_add_tests(guest LIBRARIES ${CMAKE_DL_LIBS} ENVIRONMENT "POCL_DEVICES=pthread pthread")

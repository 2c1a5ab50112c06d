# The variable gives PoCL two devices. Other runtimes ignore it.
cltile_add_tests(guest ENVIRONMENT "POCL_DEVICES=pthread pthread")

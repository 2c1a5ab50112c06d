cltile_add_tests(core)
target_sources(test_core PRIVATE c_interface.c)
set_target_properties(test_core PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)

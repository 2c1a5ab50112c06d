cltile_add_tests(core)

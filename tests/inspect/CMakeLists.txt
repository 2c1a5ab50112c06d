cltile_add_tests(inspect)

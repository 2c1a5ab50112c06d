cltile_add_tests(precision)

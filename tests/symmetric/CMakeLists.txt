cltile_add_tests(symmetric)

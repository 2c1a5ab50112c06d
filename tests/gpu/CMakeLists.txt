cltile_add_tests(gpu)

cltile_add_tests(svd)

cltile_add_tests(invert)

cltile_add_tests(shapes)

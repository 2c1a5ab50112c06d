cltile_add_tests(fallback)

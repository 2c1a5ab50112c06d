cltile_add_tests(plan)

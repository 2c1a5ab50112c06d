if(TARGET cltile_benchmark)
  cltile_add_tests(benchmark LIBRARIES cltile_benchmark)
  if(UNIX)
    cltile_add_script_test(archive pack archive.sh
      NEEDS cltile_command cltile_benchmarks test_benchmark)
  endif()
endif()

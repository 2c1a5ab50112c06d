if(TARGET cltile_formats)
  cltile_add_tests(formats LIBRARIES cltile_formats)
endif()

cltile_add_tests(fallback LIBRARIES ${CMAKE_DL_LIBS})
set_target_properties(test_fallback PROPERTIES ENABLE_EXPORTS ON)

# tests/windows/stage.cmake runs this suite, and others, under Wine.
if(NOT WIN32)
  return()
endif()
cltile_add_tests(windows)
if(CLTILE_WINDOWS_LIBRARIES)
  file(COPY ${CLTILE_WINDOWS_LIBRARIES}/test-bin/ DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

if(TARGET test_command)
  cltile_add_tests(offline LIBRARIES cltile_formats)
  target_sources(test_offline PRIVATE ../command/process.cpp)
  add_dependencies(test_offline cltile_command)
  target_compile_definitions(test_offline PRIVATE
    CLTILE_COMMAND_FOLDER="$<TARGET_FILE_DIR:cltile_command>"
    CLTILE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
endif()

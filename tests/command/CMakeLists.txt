# These run the command through a POSIX shell.
if(TARGET cltile_command AND UNIX)
  cltile_add_tests(command LIBRARIES cltile_formats)
  add_dependencies(test_command cltile_command)
  target_compile_definitions(test_command PRIVATE
    CLTILE_COMMAND_FOLDER="$<TARGET_FILE_DIR:cltile_command>"
    CLTILE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
endif()

cltile_add_tests(tuning)
target_sources(test_tuning PRIVATE ${PROJECT_SOURCE_DIR}/tools/command/tuner.cpp)

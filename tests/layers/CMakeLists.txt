find_package(fmt REQUIRED)

# A planner that calls OpenCL, or any layer above its own, breaks this link.
add_executable(planners_alone main.cpp $<TARGET_OBJECTS:cltile_planners>)
target_link_libraries(planners_alone PRIVATE fmt::fmt)
cltile_add_test(main planners_alone COMMAND planners_alone NEEDS planners_alone)

cltile_add_script_test(main includes includes.sh ${PROJECT_SOURCE_DIR})
cltile_add_script_test(main planted_includes planted.sh)

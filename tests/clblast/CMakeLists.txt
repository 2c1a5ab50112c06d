if(NOT TARGET cltile_clblast)
  return()
endif()

find_package(CLBlast REQUIRED)

# Sees only what a user does: CLBlast's headers, with the drop-in linked first.
cltile_sources(sources .)
# ScopedVariable reads the environment as the library does.
add_executable(test_clblast ${sources} ${PROJECT_SOURCE_DIR}/host/runtime/system_posix.cpp)
cltile_conventions(test_clblast)
target_link_libraries(test_clblast
  PRIVATE cltile_clblast clblast cltile cltile_test_main)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_options(test_clblast PRIVATE -O0)
endif()
cltile_add_test(clblast-drop-in results NEEDS test_clblast COST 10
  COMMAND test_clblast --gtest_filter=-*Slow*)
cltile_add_test(clblast-clients results NEEDS test_clblast COST 50
  COMMAND test_clblast --gtest_filter=*Slow*)

set(library $<TARGET_FILE:cltile_clblast>)
cltile_add_script_test(clblast-drop-in exports exports.sh ${library} $<TARGET_FILE:clblast>
  NEEDS cltile_clblast)
cltile_add_script_test(clblast-drop-in ways_in ways_in.sh $<TARGET_FILE_DIR:cltile_clblast>
  NEEDS cltile_clblast)
foreach(routine gemm gemmbatched gemmstridedbatched gemv dot dotu dotc ger geru gerc syr her syrk herk)
  cltile_add_script_test(clblast-clients x${routine} clblast_tests.sh ${library} ${routine}
    NEEDS cltile_clblast COST 50)
endforeach()
cltile_add_script_test(clblast-clients pygpu pygpu.sh $<TARGET_FILE_DIR:cltile_clblast>
  NEEDS cltile_clblast COST 50)

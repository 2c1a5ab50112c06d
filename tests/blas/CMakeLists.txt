if(NOT TARGET cltile_blas)
  return()
endif()

# Sees only what a user does: cblas.h and the drop-in, with no other BLAS behind it.
cltile_sources(sources .)
add_executable(test_blas ${sources})
cltile_conventions(test_blas)
target_include_directories(test_blas SYSTEM PRIVATE ${Oracles_INCLUDE_DIRS})
target_link_libraries(test_blas PRIVATE cltile_blas cltile_test_main)
add_test(NAME blas COMMAND test_blas)
set_tests_properties(blas PROPERTIES LABELS stage:blas)

set(library $<TARGET_FILE:cltile_blas>)
cltile_add_script_test(blas.exports blas exports.sh ${library})
foreach(letter s d c z)
  cltile_add_script_test(blas.netlib.${letter} blas netlib.sh ${library} ${letter}
                         /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas)
endforeach()
cltile_add_script_test(blas.scalapack scalapack scalapack.sh ${library})

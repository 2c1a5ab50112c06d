if(NOT TARGET cltile_blas)
  return()
endif()

# Sees only what a user does: cblas.h and the drop-in, with no other BLAS behind it.
cltile_sources(sources .)
add_executable(test_blas ${sources})
cltile_conventions(test_blas)
target_include_directories(test_blas SYSTEM PRIVATE ${Oracles_INCLUDE_DIRS})
target_link_libraries(test_blas PRIVATE cltile_blas cltile_test_main)
cltile_add_test(blas results COMMAND test_blas NEEDS test_blas COST 10)

set(library $<TARGET_FILE:cltile_blas>)
cltile_add_script_test(blas exports exports.sh ${library} NEEDS cltile_blas)
foreach(letter s d c z)
  cltile_add_script_test(blas netlib_${letter} netlib.sh ${library} ${letter}
    /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas NEEDS cltile_blas COST 10)
endforeach()
cltile_add_script_test(scalapack pdgemm scalapack.sh ${library} NEEDS cltile_blas)

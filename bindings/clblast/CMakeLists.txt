find_package(CLBlast REQUIRED)
find_package(fmt REQUIRED)
get_target_property(clblast_type clblast TYPE)
if(NOT clblast_type STREQUAL SHARED_LIBRARY)
  message(STATUS "Not building the CLBlast drop-in, which cannot stand in front of a static CLBlast")
  return()
endif()

# Always shared, so that it can be preloaded.
cltile_sources(sources .)
add_library(cltile_clblast SHARED ${sources})
add_library(cltile::clblast ALIAS cltile_clblast)
cltile_conventions(cltile_clblast)
cltile_library_interface(cltile_clblast exports.map)
target_link_libraries(cltile_clblast PRIVATE cltile clblast fmt::fmt ${CMAKE_DL_LIBS})
# CLBlast's headers mark nothing for export, so exports.map alone decides.
set_target_properties(cltile_clblast PROPERTIES CXX_VISIBILITY_PRESET default)
# Its C entry points must reach its own C++ ones even where CLBlast was loaded first, and its
# contexts outlive a dlclose.
target_link_options(cltile_clblast PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)

# For programs that load CLBlast by name.
set(folder $<TARGET_FILE_DIR:cltile_clblast>/cltile/clblast)
add_custom_command(TARGET cltile_clblast POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../../$<TARGET_SONAME_FILE_NAME:cltile_clblast>
          ${folder}/libclblast.so)

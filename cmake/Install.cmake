# The libraries, the headers and the command, with a CMake package and a pkg-config file.
# An installation can be moved: nothing in it names its prefix.
include(CMakePackageConfigHelpers)

install(TARGETS cltile EXPORT cltile)
install(DIRECTORY include/cltile TYPE INCLUDE)
if(TARGET cltile_blas)
  set_target_properties(cltile_blas PROPERTIES EXPORT_NAME blas INSTALL_RPATH $ORIGIN)
  install(TARGETS cltile_blas EXPORT cltile)
endif()
if(TARGET cltile_clblast)
  # Through the link, $ORIGIN is the link's folder. A plain $ORIGIN/../.. would have the library
  # itself search the folder above the installation.
  set_target_properties(cltile_clblast PROPERTIES
    EXPORT_NAME clblast INSTALL_RPATH "$ORIGIN;$ORIGIN/../clblast/../..")
  install(TARGETS cltile_clblast EXPORT cltile)
  install(FILES $<TARGET_FILE_DIR:cltile_clblast>/cltile/clblast/libclblast.so
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cltile/clblast)
endif()
if(TARGET cltile_command)
  install(TARGETS cltile_command EXPORT cltile)
endif()
if(CLTILE_WINDOWS_LIBRARIES)
  install(DIRECTORY ${CLTILE_WINDOWS_LIBRARIES}/bin/ TYPE BIN)
  install(DIRECTORY ${CLTILE_WINDOWS_LIBRARIES}/licenses TYPE DOC)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cltile)
get_target_property(library_type cltile TYPE)
string(COMPARE EQUAL ${library_type} STATIC_LIBRARY is_static)
configure_file(cmake/cltileConfig.cmake.in package/cltileConfig.cmake @ONLY)
write_basic_package_version_file(package/cltileConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT cltile NAMESPACE cltile:: FILE cltileTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/cltileBundle.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

foreach(folder LIBDIR INCLUDEDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${folder}
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE relative_${folder})
endforeach()
set(static_flags "")
set(static_libraries "")
if(is_static)
  set(static_flags -DCLTILE_STATIC)
  set(static_libraries "-lfmt -lstdc++ -lm -pthread")
  if(CLTILE_WITH_CLBLAST)
    string(PREPEND static_libraries "-lclblast ")
  endif()
  if(CLTILE_WITH_CLBLAST AND CMAKE_DL_LIBS)
    string(APPEND static_libraries " -l${CMAKE_DL_LIBS}")
  endif()
endif()
configure_file(cmake/cltile.pc.in cltile.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cltile.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT LINUX OR NOT CLTILE_INSTALL)
  return()
endif()

cltile_add_script_test(install.find_package install installed.sh find_package)
cltile_add_script_test(install.pkg_config install installed.sh pkg_config)
cltile_add_script_test(install.without_tests install without_tests.sh)
if(BUILD_SHARED_LIBS)
  cltile_add_script_test(install.exports install exports.sh $<TARGET_FILE:cltile>)
  cltile_add_script_test(install.pyopencl install installed.sh pyopencl)
endif()
if(TARGET cltile_command)
  cltile_add_script_test(install.packages install packages.sh)
endif()
cltile_add_script_test(install.fetch_content subproject fetch_content.sh)
cltile_add_script_test(install.static static static.sh)
cltile_add_script_test(install.run_script run run_script.sh)

# Never built here: these tell editors and clang-tidy how the examples compile.
foreach(example find_package fetch_content)
  add_library(example_${example} OBJECT EXCLUDE_FROM_ALL
    ${PROJECT_SOURCE_DIR}/examples/embedding/${example}/main.cpp)
  target_link_libraries(example_${example} PRIVATE cltile)
endforeach()

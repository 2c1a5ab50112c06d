# pip names its interpreter. Any other build takes the first one that can run the tests.
function(cltile_has_test_modules result python)
  execute_process(COMMAND ${python} -c "import numpy, pyopencl, pytest"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python_EXECUTABLE NAMES python3 python VALIDATOR cltile_has_test_modules)
if(NOT Python_EXECUTABLE)
  message(FATAL_ERROR "No Python has NumPy, PyOpenCL and pytest. Install them, or set "
                      "Python_EXECUTABLE, or pass -DCLTILE_BUILD_PYTHON=OFF")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

cltile_sources(sources native)
Python_add_library(cltile_python MODULE WITH_SOABI ${sources})
cltile_conventions(cltile_python)
target_link_libraries(cltile_python PRIVATE cltile pybind11::headers pybind11::opt_size)

# The build folder's python/ is a whole package, for PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/cltile)
set_target_properties(cltile_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS cltile/*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(SKBUILD)
  install(TARGETS cltile_python DESTINATION cltile)
endif()

if(NOT TARGET cltile_python)
  return()
endif()

set(results ${PROJECT_BINARY_DIR}/test-results/python.package)
cltile_add_test(python package NEEDS cltile_python COST 20
  ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1 CLTILE_NO_CACHE=1
              XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/test-home/config
  COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider --junit-xml=${results}/pytest.xml
          ${CMAKE_CURRENT_SOURCE_DIR})
cltile_add_script_test(pip install pip.sh ${Python_EXECUTABLE} COST 200)

# The stage `wine`: everything is built for Windows in the build's folder windows/, and runs on PoCL.

function(add_wine_test name script)
  cltile_add_script_test(wine ${name} windows/${script} ${ARGN} SUITE windows COST 30
    ENVIRONMENT CLTILE_TEST_TYPES=float OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd CLTILE_DEVICE=)
  if(name STREQUAL build)
    set_tests_properties(wine.build PROPERTIES FIXTURES_SETUP windows COST 1000)
  else()
    set_tests_properties(wine.${name} PROPERTIES FIXTURES_REQUIRED windows)
  endif()
endfunction()

add_wine_test(build build.sh ${CLTILE_WARNINGS_AS_ERRORS})

foreach(suite IN ITEMS windows formats benchmark plan)
  add_wine_test(${suite} run.sh test_${suite} --gtest_filter=-*Slow*)
endforeach()
foreach(suite IN ITEMS core inspect invert svd symmetric)
  add_wine_test(${suite} run.sh test_${suite} --gtest_filter=*Edge*:FromC.Each*-*Slow*)
endforeach()
# These compute in double too.
add_wine_test(double run.sh test_inspect --gtest_filter=*Postcondition.*)
# It reaches the library through the DLL.
add_wine_test(example run.sh example_mixed_layouts)

# This system's own tests of the command, on the zip. Those left out are long, or use POSIX's
# signals, limits and paths.
set(left_out *Slow* *RealMatrices* *.PassesEveryOperation *.WritesEveryKindOfReport
  *.AChosenMatrixNeverReplacesItsFile *.ReportsACellThatCrashes *.AnInterruptLeavesAWholeFile
  *.LaterRunsReadTheUsersFile *.AWriteThatFailsHalfWay* *.PipesAndDescriptors*)
list(JOIN left_out : left_out)
add_wine_test(command command.sh test_command --gtest_filter=-${left_out} NEEDS test_command)

foreach(check IN ITEMS contents bench check compile tools cache streams names replacing interrupt)
  add_wine_test(zip-${check} zip.sh ${check} NEEDS cltile_command)
endforeach()

# Cases, contenders, timing and reports, shared by `cltile bench` and the programs under bench/.
cltile_sources(sources .)
add_library(cltile_benchmark STATIC ${sources})
cltile_conventions(cltile_benchmark)
target_link_libraries(cltile_benchmark PUBLIC cltile_internal PRIVATE cltile_formats)
# Optimised in every build, because it makes and checks millions of entries.
set_source_files_properties(operand.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2> SKIP_UNITY_BUILD_INCLUSION ON)

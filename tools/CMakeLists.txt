find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
pkg_check_modules(Libuv REQUIRED IMPORTED_TARGET GLOBAL libuv)
pkg_check_modules(Matio REQUIRED IMPORTED_TARGET GLOBAL matio)

# Replacing a file safely, which the benchmarks need without the formats' libraries.
cltile_sources(format_sources formats)
set(output_sources ${format_sources})
list(FILTER output_sources INCLUDE REGEX "/(output_file|platform_[a-z]+|temporaries)[.]cpp$")
add_library(cltile_output STATIC ${output_sources})
cltile_conventions(cltile_output)
target_link_libraries(cltile_output PRIVATE fmt::fmt Threads::Threads)

# Matrix files. They need no device, only the library's element types.
list(REMOVE_ITEM format_sources ${output_sources})
add_library(cltile_formats STATIC ${format_sources})
cltile_conventions(cltile_formats)
target_link_libraries(cltile_formats PUBLIC cltile_internal cltile_output
  PRIVATE FastFloat::fast_float LibArchive::LibArchive PkgConfig::Libuv PkgConfig::Matio ZLIB::ZLIB)
target_include_directories(cltile_formats SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
# As one unit, the parsers' small functions are inlined into the loops that call them.
set_target_properties(cltile_formats PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

cltile_sources(command_sources command)
add_executable(cltile_command ${command_sources})
cltile_conventions(cltile_command)
target_link_libraries(cltile_command PRIVATE
  cltile_benchmark cltile_formats cltile_internal cltile_kernels CLI11::CLI11 PkgConfig::Libuv)
# The manifest makes arguments and paths UTF-8, also in the libraries that the command uses.
if(MINGW)
  enable_language(RC)
  target_sources(cltile_command PRIVATE command/cltile.rc)
  set_source_files_properties(command/cltile.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/command/cltile.manifest)
elseif(WIN32)
  target_sources(cltile_command PRIVATE command/cltile.manifest)
endif()
# Fully optimising CLI11 takes longer than building the library, and it only reads the arguments.
set_source_files_properties(command/subcommand.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
set_target_properties(cltile_command PROPERTIES OUTPUT_NAME cltile EXPORT_NAME command)
add_executable(cltile::command ALIAS cltile_command)

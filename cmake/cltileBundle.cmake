# cltile_add_bundle(<target> <name> [DEVICE <device>] [SPIRV] [OPERATIONS <name>...]
#                   [TYPES <type>...] [OPTIONS <build option>...] [ARGUMENTS <argument>...]
#                   [DEPENDS <file>...])
#
# Runs `cltile compile` when <target> is built, and embeds the bundle in it. The header <name>.h
# declares `const unsigned char <name>[]` and `const size_t <name>_size`. ARGUMENTS go to the
# command as they are, and a change to a file of DEPENDS compiles the bundle again.
function(cltile_add_bundle target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg SPIRV DEVICE "OPERATIONS;TYPES;OPTIONS;ARGUMENTS;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cltile_add_bundle does not know ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "cltile_add_bundle: ${name} is not a C identifier")
  elseif(NOT TARGET cltile::command)
    message(FATAL_ERROR "cltile_add_bundle needs a cltile built with CLTILE_BUILD_COMMAND=ON")
  endif()

  list(TRANSFORM arg_OPERATIONS PREPEND --operation=)
  list(TRANSFORM arg_TYPES PREPEND --type=)
  set(arguments ${arg_OPERATIONS} ${arg_TYPES} ${arg_ARGUMENTS})
  if(DEFINED arg_DEVICE)
    list(APPEND arguments "--target=${arg_DEVICE}")
  endif()
  if(arg_SPIRV)
    list(APPEND arguments --spirv)
  endif()
  if(arg_OPTIONS)
    list(JOIN arg_OPTIONS " " options)
    list(APPEND arguments "--options=${options}")
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/cltile-bundles/${target})
  set(source ${folder}/${name}.c)
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(source ${folder}/${name}.cpp)
  endif()
  file(CONFIGURE OUTPUT ${folder}/${name}.h CONTENT [[
/* A bundle of cltile's programs, from cltile_add_bundle. */
#pragma once
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const unsigned char ${name}[];
extern const size_t ${name}_size;
#ifdef __cplusplus
}
#endif
]])
  add_custom_command(OUTPUT ${source} BYPRODUCTS ${folder}/${name}.bundle
    COMMAND cltile::command compile ${arguments} -o ${folder}/${name}.bundle
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DBUNDLE=${folder}/${name}.bundle -DOUTPUT=${source}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS $<TARGET_FILE:cltile::command> ${arg_DEPENDS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling the cltile bundle ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${source})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# As a script: writes BUNDLE to OUTPUT as the array NAME.
if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  file(READ ${BUNDLE} hex HEX)
  string(REPEAT . 64 line)
  string(REGEX REPLACE ${line} "\\0\n" hex "${hex}")
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${hex}")
  file(WRITE ${OUTPUT} "#include \"${NAME}.h\"\nconst unsigned char ${NAME}[] = {\n${bytes}};\n"
                       "const size_t ${NAME}_size = sizeof ${NAME};\n")
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# What the library links with besides OpenCL. cmake/Install.cmake names these for static links.
set(dependencies Threads::Threads fmt::fmt)
if(CLTILE_WITH_CLBLAST)
  find_package(CLBlast REQUIRED)
  list(APPEND dependencies clblast ${CMAKE_DL_LIBS})
endif()

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl
                                            ${PROJECT_SOURCE_DIR}/kernels/*.h)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(OUTPUT embedded_kernels.cpp DEPENDS ${kernels} ${embed}
  COMMAND ${CMAKE_COMMAND} -DKERNELS=${PROJECT_SOURCE_DIR}/kernels -DOUTPUT=embedded_kernels.cpp
          -P ${embed}
  COMMENT "Embedding the kernels")
# Apart from the other objects, because the test suites read kernels/ from the source tree instead.
add_library(cltile_kernels OBJECT embedded_kernels.cpp)
cltile_conventions(cltile_kernels)

# The planners make no OpenCL call. tests/layers links them alone, without OpenCL, to prove it.
cltile_sources(sources .)
file(GLOB planners plan/*.cpp ops/*/plan*.cpp)
list(TRANSFORM sources REPLACE "/[.]/" /)
list(REMOVE_ITEM sources ${planners})
add_library(cltile_planners STATIC ${planners})
cltile_conventions(cltile_planners)
target_include_directories(cltile_planners PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(cltile_planners PUBLIC CLTILE_BUILDING)
target_link_libraries(cltile_planners PRIVATE OpenCL::OpenCL fmt::fmt)

# The library's other objects with nothing hidden, for the command and the tests.
add_library(cltile_internal OBJECT ${sources})
cltile_conventions(cltile_internal)
target_include_directories(cltile_internal PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(cltile_internal SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(cltile_internal
  PUBLIC $<$<BOOL:${CLTILE_WITH_CLBLAST}>:CLTILE_WITH_CLBLAST>)
set_source_files_properties(core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS CLTILE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cltile_internal
  PUBLIC cltile_planners OpenCL::OpenCL ${dependencies} nlohmann_json::nlohmann_json)

add_library(cltile $<TARGET_OBJECTS:cltile_internal> $<TARGET_OBJECTS:cltile_planners>
                   $<TARGET_OBJECTS:cltile_kernels>)
add_library(cltile::cltile ALIAS cltile)
target_compile_features(cltile INTERFACE cxx_std_20)
target_include_directories(cltile INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(cltile PUBLIC OpenCL::OpenCL PRIVATE ${dependencies})
set_target_properties(cltile PROPERTIES LINKER_LANGUAGE CXX)
cltile_library_interface(cltile exports.map)
if(NOT BUILD_SHARED_LIBS)
  target_compile_definitions(cltile INTERFACE CLTILE_STATIC)
  target_compile_definitions(cltile_planners PUBLIC CLTILE_STATIC)
endif()

# Each program checks its own result, so each is a test too. They see only the public interface.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_executable(example_${name} ${program})
  cltile_conventions(example_${name})
  target_link_libraries(example_${name} PRIVATE cltile::cltile)
  cltile_add_test(main example_${name} COMMAND example_${name} NEEDS example_${name})
endforeach()

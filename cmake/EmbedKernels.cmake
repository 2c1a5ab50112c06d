# Script: writes OUTPUT, a C++ table of every source file under KERNELS.
file(GLOB_RECURSE files RELATIVE ${KERNELS} ${KERNELS}/*.cl ${KERNELS}/*.h)
set(arrays "")
set(entries "")
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER ${file} name)
  file(READ ${KERNELS}/${file} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND arrays "constexpr char ${name}[] = {${bytes}};\n")
  string(APPEND entries "  EmbeddedFile{\"${file}\", {${name}, sizeof ${name}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"host/runtime/sources.hpp\"
namespace cltile::runtime {
namespace {
${arrays}constexpr EmbeddedFile embedded_table[] = {
${entries}};
}
std::span<const EmbeddedFile> embedded_files() { return embedded_table; }
}
")

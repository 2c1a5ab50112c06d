// Any bytes are either refused with a FileError, or give a matrix that survives being written and
// read again. The contents choose the reader, as they do on standard input.
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <vector>

#include "tools/formats/read.hpp"
#include "tools/formats/write.hpp"

namespace cltile::formats {
namespace {

/// Reads a file, and writes its matrix as text.
std::string as_text(const std::string& contents, const ReadOptions& options) {
  std::istringstream stream(contents);
  std::vector<char> memory;
  const Shape shape = read_stream(stream, {"input"}, options, [&](const Shape& wanted) {
    memory.resize(wanted.bytes());
    return memory.data();
  });
  std::string text;
  write_matrix({shape, memory.data()}, shape.count() == 0 ? Format::npy : Format::csv,
               [&](std::string_view bytes) { text += bytes; });
  return shape.count() == 0 ? "" : text;
}

void check_file(const std::string& contents) {
  // The length varies the options, so that a seed stays an ordinary file.
  const std::size_t choice = contents.size();
  const Type type = all_types[choice % all_types.size()];
  ReadOptions options{.type = type, .max_bytes = 1 << 14, .expansion_slack = 1 << 18};
  if (choice % 7 == 0) options.table.decimal_mark = choice % 2 == 0 ? '.' : ',';
  if (choice % 11 == 0) options.table.header_lines = 1;
  std::string text;
  try {
    text = as_text(contents, options);
  } catch (const FileError&) {
    return;
  }
  if (!text.empty() && as_text(text, {.type = type}) != text) std::abort();
}

}  // namespace
}  // namespace cltile::formats

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cltile::formats::check_file({data, data + size});
  return 0;
}

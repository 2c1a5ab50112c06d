#include "tests/formats/reading.hpp"

#include <sstream>

namespace cltile::formats {

Loaded load(const std::string& contents, const std::string& name, ReadOptions options) {
  Loaded loaded;
  options.note = [&](const std::string& note) { loaded.notes += note + '\n'; };
  std::istringstream stream(contents);
  const std::size_t colon = name.find(':');
  const Location location{name.substr(0, colon), colon == name.npos ? "" : name.substr(colon + 1)};
  std::vector<char> memory;
  const Shape shape = loaded.shape =
      read_stream(stream, location, options, [&](const Shape& wanted) {
        memory.assign(wanted.bytes(), '\x7f');  // like device memory, it does not start as zeros
        return memory.data();
      });
  const HostMatrix matrix(shape, memory.data());
  for (std::size_t row = 0; row < shape.batch * shape.rows; ++row) {
    std::vector<Number>& values = loaded.rows.emplace_back();
    for (std::size_t col = 0; col < shape.cols; ++col) {
      values.push_back(matrix.get(shape.index(row / shape.rows, row % shape.rows, col)));
    }
  }
  return loaded;
}

std::string refusal(const std::string& contents, const std::string& name,
                    const ReadOptions& options) {
  try {
    load(contents, name, options);
  } catch (const FileError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_refused(const std::vector<Faulty>& files, const std::string& name,
                    const ReadOptions& options) {
  for (const Faulty& file : files) {
    const std::string place = name + (file.line == 0 ? "" : fmt::format(": line {}", file.line));
    EXPECT_THAT(refusal(file.contents, name, options),
                testing::AllOf(testing::StartsWith(place + ": "), testing::HasSubstr(file.cause)))
        << file.contents.substr(0, 200);
  }
}

}  // namespace cltile::formats

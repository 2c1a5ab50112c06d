#include "tests/formats/reading.hpp"

#include <sstream>

namespace cltile::formats {
namespace {

Loaded loaded_by(const std::function<Shape(const Allocate&)>& read) {
  Loaded loaded;
  std::vector<char> memory;
  const Shape shape = loaded.shape = read([&](const Shape& wanted) {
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

}  // namespace

Loaded load(const std::string& contents, const std::string& name, ReadOptions options) {
  std::string notes;
  options.note = [&](const std::string& note) { notes += note + '\n'; };
  std::istringstream stream(contents);
  const std::size_t colon = name.find(':');
  const Location location{name.substr(0, colon), colon == name.npos ? "" : name.substr(colon + 1)};
  Loaded loaded = loaded_by(
      [&](const Allocate& allocate) { return read_stream(stream, location, options, allocate); });
  loaded.notes = notes;
  return loaded;
}

Loaded load_file(const std::string& path, const ReadOptions& options) {
  return loaded_by(std::bind_front(read_file, path, options));
}

void expect_damage_to_show(const std::string& contents, const std::string& name) {
  const ReadOptions small{.max_bytes = 1 << 20};
  const Table whole = load(contents, name).rows;
  for (std::size_t at = 0; at < contents.size(); ++at) {
    std::string flipped = contents;
    flipped[at] = static_cast<char>(flipped[at] ^ 1 << at % 8);
    for (const std::string& damaged : {flipped, contents.substr(0, at)}) {
      if (refusal(damaged, name, small) != "accepted") continue;
      EXPECT_EQ(load(damaged, name).rows, whole) << "byte " << at;
    }
  }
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

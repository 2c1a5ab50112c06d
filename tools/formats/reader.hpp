// Recognises a stream by its first bytes, and unwraps it until a format's reader can take it.
#pragma once

#include "tools/formats/destination.hpp"
#include "tools/formats/input.hpp"
#include "tools/formats/mat/mat_records.hpp"
#include "tools/formats/packed/expansion.hpp"

namespace cltile::formats {

class Reader {
 public:
  Reader(const ReadOptions& options, const Allocate& allocate)
      : options_(options), allocate_(allocate), limit_(options.expansion_slack) {}

  /// `is_on_disk` says that the stream is the regular file of that name. Throws FileError.
  Shape read(std::istream& stream, const Location& location, bool is_on_disk);

 private:
  void read_layer(const Source& source, const Location& location);
  void read_packed(Input& input, const Location& location, const Destination& destination);
  void read_mat_stream(Input& input, MatVersion version, const Location& location,
                       Destination& destination);
  void read_text(std::istream& stream, const Location& location, Destination& destination) const;

  const ReadOptions& options_;
  const Allocate& allocate_;
  ExpansionLimit limit_;
  bool is_on_disk_ = false;
  std::size_t depth_ = 0;
  Shape shape_;
};

}  // namespace cltile::formats

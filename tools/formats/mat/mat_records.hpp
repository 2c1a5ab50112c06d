// The records of a .mat file of version 4 to 7, one for each variable. libmatio takes their sizes
// on trust and skips their checksums, so a damaged file would give it wrong numbers.
#pragma once

#include <cstddef>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/formats/packed/expansion.hpp"

namespace cltile::formats {

struct MatVersion {
  enum Kind { v4, v5, hdf5 };  ///< versions 6 and 7 have the layout of 5, and 7.3 is HDF5

  Kind kind;
  bool is_big_endian;
};

/// What a file's first bytes say, if they are a .mat file's.
std::optional<MatVersion> mat_version(std::string_view start);

class MatRecords {
 public:
  /// Throws ContentError unless the records fill the file exactly.
  MatRecords(const std::string& path, MatVersion version);

  std::size_t count() const { return records_.size(); }

  /// The sides of a sparse matrix of version 4, which follow its row and its column indices.
  std::vector<std::size_t> sparse_sides(std::size_t record);

  /// Checks the checksum of a record of version 5, and that it has room for this many values: all
  /// that it holds if it `is_array`, or else a part of it.
  void check(std::size_t record, std::size_t values, bool is_array, ExpansionLimit& limit);

 private:
  struct Record {
    std::size_t offset;  // of what follows the header
    std::size_t size;
    std::size_t rows = 0;
    bool is_compressed = false;
  };

  Record read_record_4();
  Record read_record_5();
  std::size_t array_bytes(std::istream& record, std::size_t values) const;

  std::ifstream file_;
  MatVersion version_;
  std::vector<Record> records_;
};

}  // namespace cltile::formats

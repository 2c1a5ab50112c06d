// Reading and writing matrix files in memory.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tools/formats/read.hpp"

namespace cltile::formats {

using Table = std::vector<std::vector<Number>>;

struct Loaded {
  Shape shape;
  Table rows;  ///< those of each matrix of the batch in turn
  std::string notes;
};

/// The name may end in `:matrix`.
Loaded load(const std::string& contents, const std::string& name = "m.csv",
            ReadOptions options = {});

Loaded load_file(const std::string& path, const ReadOptions& options = {});

/// Cuts the file short, and flips a bit, at every byte. It must be refused or give the same matrix.
void expect_damage_to_show(const std::string& contents, const std::string& name);

/// The message with which the contents are refused, or "accepted".
std::string refusal(const std::string& contents, const std::string& name = "m.csv",
                    const ReadOptions& options = {});

/// A file, the line of its fault, and words that the message must hold.
struct Faulty {
  std::string contents;
  std::size_t line;
  std::string cause;
};

void expect_refused(const std::vector<Faulty>& files, const std::string& name,
                    const ReadOptions& options = {});

}  // namespace cltile::formats

// Running the command as a user does, in a folder of its own.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/formats/scratch_folder.hpp"
#include "tests/support/host_matrix.hpp"

namespace cltile::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

class CommandTest : public testing::Test {
 protected:
  /// Runs a shell command, such as "cltile gemm a.csv b.csv | cltile print -", in `folder`.
  Outcome run(const std::string& command) const;
  /// Expects success, and returns the standard output.
  std::string output_of(const std::string& command) const;
  /// Expects this status, nothing on standard output, and `cause` on standard error.
  void expect_failure(const std::string& command, int status, const std::string& cause) const;
  /// A matrix file, in `folder` unless its path is absolute.
  HostMatrix matrix_in(const std::string& name) const;

  ScratchFolder folder;
};

}  // namespace cltile::test

// How the command ends, and what it says on standard error.
#pragma once

#include <exception>
#include <stdexcept>
#include <string_view>

namespace cltile::command {

enum class ExitStatus {
  done = 0,
  failed = 1,     ///< the device failed, or a check did
  bad_input = 2,  ///< bad usage, or a file that cannot be read or written
  singular = 3,
};

/// The arguments ask for something that cannot be done.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

ExitStatus status_for(const std::exception& error);

/// Writes a line to standard error, after the command's name.
void say(std::string_view message);

}  // namespace cltile::command

// The cells of `cltile check`, which `cltile report` runs too.
#pragma once

#include <algorithm>
#include <thread>

#include "tools/command/check/cells.hpp"

namespace cltile::command {

/// An empty list stands for all.
struct CheckArguments {
  std::string device{};
  std::vector<std::string> operations{}, types{}, families{};
  std::size_t time_limit = 60;
  /// Each holds a compiler, and a context on the device.
  std::size_t jobs = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
  std::string cell_file{};  ///< only in the process of one cell
};

/// The family that the device really uses goes first, and CLBlast, the slowest to build, last.
std::vector<CheckCell> cells_for(const CheckArguments& arguments, const Context& context);

}  // namespace cltile::command

// The cells of `cltile check`'s table: running them, and printing it.
#pragma once

#include <iosfwd>
#include <string>

#include "host/ops/catalogue.hpp"

namespace cltile::command {

/// One operation in one type on one family of kernels.
struct CheckCell {
  enum class State { not_run, passed, failed, unsupported };

  const ops::Exercise* exercise;
  Type type;
  Kernels family;

  State state = State::not_run;
  double error = 0;      ///< relative to the answer's largest element
  std::string reason{};  ///< why it failed or is unsupported
  std::vector<fallback::Value> result{};

  /// "gemm float cpu"
  std::string name() const;
  /// "ok 1e-07"
  std::string outcome() const;
};

/// Any error becomes the cell's state.
void run_cell(CheckCell& cell, const std::string& device);

/// The same in a new process, which ends with `save_cell`. PoCL builds one program at a time in
/// each process, and a driver that crashes then costs only its cell.
void run_cell_apart(CheckCell& cell, const std::string& device);
void save_cell(const CheckCell& cell, const std::string& path);

/// Runs the cells in order, `jobs` at a time, and shows progress on standard error. Unless the
/// limit is 0, it starts no cell that would be likely to end after that many seconds.
void run_cells(std::span<CheckCell> cells, const std::string& device, double time_limit,
               std::size_t jobs);

/// A Markdown table with a row for each operation and type, and below it the reasons.
void print_cells(std::ostream& out, std::span<const CheckCell> cells);

}  // namespace cltile::command

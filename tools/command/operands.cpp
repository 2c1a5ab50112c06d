#include "tools/command/operands.hpp"

#include <cltile/operations.hpp>

#include "tools/command/status.hpp"
#include "tools/formats/read.hpp"

namespace cltile::command {

std::string describe_operand(const std::string& name, const View& matrix) {
  return fmt::format("{} is {}×{}", formats::input_name(name), matrix.rows(), matrix.cols());
}

std::size_t common_batch(const std::vector<AnyMatrix>& operands) {
  std::size_t batch = 1;
  for (const AnyMatrix& operand : operands) {
    if (operand.batch() == 1) continue;
    if (batch != 1 && batch != operand.batch()) {
      throw UsageError(
          fmt::format("one file holds a batch of {} matrices and another of {}; they "
                      "must be equal, or one of them a single matrix",
                      batch, operand.batch()));
    }
    batch = operand.batch();
  }
  return batch;
}

AnyMatrix result_for(const std::vector<AnyMatrix>& files, const std::string& addend,
                     std::size_t rows, std::size_t cols) {
  const AnyMatrix& last = files.back();
  const std::size_t batch = common_batch(files);
  if (!addend.empty() && (last.rows() != rows || last.cols() != cols)) {
    throw UsageError(fmt::format("--add: the result is {}×{}, but {}", rows, cols,
                                 describe_operand(addend, last)));
  }
  if (!addend.empty() && last.batch() == batch) return last;
  AnyMatrix result(last.context(), last.type(), rows, cols, row_major, batch);
  if (!addend.empty()) copy(last.context(), last, result);
  return result;
}

}  // namespace cltile::command

#include "tools/command/operands.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cltile/operations.hpp>
#include <memory>

#include "tools/command/status.hpp"
#include "tools/formats/read.hpp"

namespace cltile::command {

std::string describe_operand(const std::string& name, const View& matrix) {
  return fmt::format("{} is {}×{}", formats::input_name(name), matrix.rows(), matrix.cols());
}

void require_square(const char* subcommand, const std::string& name, const View& matrix) {
  if (matrix.rows() == matrix.cols()) return;
  throw UsageError(fmt::format("{}: {}, but only a square matrix will do", subcommand,
                               describe_operand(name, matrix)));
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

AnyMatrix new_matrix(const Context& context, Type type, std::size_t rows, std::size_t cols,
                     Layout layout, std::size_t batch) {
  AnyMatrix matrix(context, type, rows, cols, layout, batch);
#ifdef MADV_HUGEPAGE
  // Faulting in ordinary pages takes several times as long as reading a .npy file into them.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  std::size_t size = matrix.element_count() * size_of(type);
  if (context.facts().kind == DeviceKind::cpu && size >= 2 * huge_page) {
    const std::shared_ptr<void> memory = matrix.map_memory();
    void* start = memory.get();
    std::align(huge_page, huge_page, start, size);
    madvise(start, size - size % huge_page, MADV_HUGEPAGE);
  }
#endif
  return matrix;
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
  AnyMatrix result = new_matrix(last.context(), last.type(), rows, cols, row_major, batch);
  if (!addend.empty()) copy(last.context(), last, result);
  return result;
}

}  // namespace cltile::command

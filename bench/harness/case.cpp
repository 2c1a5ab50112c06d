#include "bench/harness/case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {

bool Case::is_square() const { return std::ranges::min(sizes) == std::ranges::max(sizes); }

double Case::flops() const {
  const std::vector<double> sides(sizes.begin(), sizes.end());
  return operation->flops(sides) * static_cast<double>(batch) * (is_complex(type) ? 4 : 1);
}

std::string Case::shape() const {
  std::string text = fmt::format("{}", fmt::join(sizes, "x"));
  if (batch > 1) text += fmt::format("/batch={}", batch);
  if (stride > 0) text += fmt::format("/stride={}", stride);
  return text;
}

std::string Case::name() const {
  return fmt::format("{}/{}/{}/{}/{}", operation->name, name_of(type), kind, shape(), layouts);
}

}  // namespace cltile::benchmark

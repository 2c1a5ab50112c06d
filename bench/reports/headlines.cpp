#include "bench/reports/headlines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/harness/operation.hpp"
#include "bench/reports/tables.hpp"

namespace cltile::benchmark {
namespace {

// Of the plain cases that cltile finished, the one with the greatest `merit`. Null if there is
// none.
template <class Merit>
const Result* best_result(const Run& run, const Operation& operation, Type type, Merit merit) {
  const Result* best = nullptr;
  for (const Result& result : run.results) {
    const Case& job = result.job;
    if (job.operation != &operation || job.type != type || !job.is_plain()) continue;
    if (!result.seconds({names::cltile})) continue;
    if (best == nullptr || merit(result) > merit(*best)) best = &result;
  }
  return best;
}

Headline case_headline(const Result& result, std::string figure) {
  const Case& job = result.job;
  std::string detail = (job.sizes.size() == 1 ? "n = " : "") + job.shape();
  if (const auto share = result.share_of_limit()) {
    detail += fmt::format(", {:.0f} % of the {} limit", 100 * *share,
                          job.operation->bound_by_memory ? "bandwidth" : "compute");
  }
  return {fmt::format("{} {}", name_of(job.type), job.operation->name), std::move(figure), detail};
}

}  // namespace

Headline ratio_headline(std::string subject, std::span<const double> ratios) {
  double logarithms = 0;
  for (const double ratio : ratios) logarithms += std::log(ratio);
  const auto [least, most] = std::ranges::minmax(ratios);
  return {std::move(subject), cell(std::exp(logarithms / static_cast<double>(ratios.size())), "×"),
          ratios.size() == 1 ? "one case"
                             : fmt::format("mean of {} cases, from {}× to {}×", ratios.size(),
                                           rounded(least), rounded(most))};
}

std::vector<Headline> headlines(const Run& run) {
  const auto rate = [](const Result& result) { return result.gflops(names::cltile); };
  const auto size = [](const Result& result) { return result.job.flops(); };
  const auto seconds = [](const Result* result) { return *result->seconds({names::cltile}); };
  std::vector<Headline> found;
  for (const Type type : {Type::float32, Type::float64, Type::float16}) {
    if (const Result* product = best_result(run, gemm_operation, type, rate)) {
      found.push_back(case_headline(*product, cell(rate(*product), " GFLOP/s")));
    }
  }
  if (const Result* inverse = best_result(run, invert_operation, Type::float32, size)) {
    found.push_back(case_headline(*inverse, duration_text(seconds(inverse))));
  }
  if (const Result* update = best_result(run, rank1_operation, Type::float32, size)) {
    found.push_back(
        case_headline(*update, cell(update->bytes_moved / seconds(update) / 1e9, " GB/s")));
  }
  // Each library is held at its best, over all the ways in which it was run.
  for (const std::string_view library :
       {names::clblast, names::openblas, names::libxsmm, names::eigen, names::cublas}) {
    std::vector<double> ratios;
    for (const Result& result : run.results) {
      std::optional<double> closest;
      for (const Timing& timing : result.timings) {
        if (!timing.peer.starts_with(library) || result.job.kind == kinds::cold) continue;
        const auto ratio = result.speedup({timing.peer});
        if (ratio && (!closest || ratio < closest)) closest = ratio;
      }
      if (closest) ratios.push_back(*closest);
    }
    if (!ratios.empty()) found.push_back(ratio_headline(fmt::format("vs {}", library), ratios));
  }
  return found;
}

}  // namespace cltile::benchmark

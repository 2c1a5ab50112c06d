#include "bench/reports/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "bench/harness/operation.hpp"
#include "bench/reports/tables.hpp"

namespace cltile::benchmark {
namespace {

constexpr std::string_view roofline_name = "roofline";

// The rate chart that a case belongs on, or nothing.
std::string rate_chart_of(const Case& job) {
  const bool is_plain = job.kind == kinds::square || job.kind == kinds::custom;
  if (!is_plain || !job.is_square()) return {};
  return fmt::format("{}/{}", job.operation->name, name_of(job.type));
}

Series& series_named(Chart& chart, const std::string& name, Mark mark, std::size_t colour) {
  const auto known = std::ranges::find(chart.series, name, &Series::name);
  return known != chart.series.end() ? *known
                                     : chart.series.emplace_back(Series{name, mark, colour});
}

bool is_limit(std::string_view peer) {
  return peer == names::fma_limit || peer == names::bandwidth_limit;
}

Chart rate_chart(std::string_view name, const Run& run) {
  // Of several layouts, each size shows the first.
  std::map<std::size_t, const Result*> by_size;
  for (const Result& result : run.results) {
    if (rate_chart_of(result.job) == name) by_size.emplace(result.job.sizes[0], &result);
  }
  Chart chart{std::string(name), run.device, "n", ""};
  for (const auto& [size, result] : by_size) {
    const Case& job = result->job;
    const bool in_bytes = job.operation->bound_by_memory;
    chart.title = fmt::format("{} of n×n {} matrices", job.operation->name, name_of(job.type));
    chart.y_label = in_bytes ? "GB/s" : "GFLOP/s";
    for (const Timing& timing : result->timings) {
      if (!timing.seconds) continue;
      const double rate = (in_bytes ? result->bytes_moved : job.flops()) / *timing.seconds / 1e9;
      const auto lines = std::ranges::count(chart.series, Mark::line, &Series::mark);
      Series& series = is_limit(timing.peer) ? series_named(chart, timing.peer, Mark::limit, 0)
                                             : series_named(chart, timing.peer, Mark::line, lines);
      series.points.push_back(
          {static_cast<double>(size), rate,
           fmt::format("{}, {}: {} {}", timing.peer, job.shape(), rounded(rate), chart.y_label)});
    }
  }
  std::stable_partition(chart.series.begin(), chart.series.end(),
                        [](const Series& series) { return series.mark != Mark::limit; });
  return chart;
}

// The lower of the two limits, over the intensities from `least` to `most`.
std::vector<Point> roof(double gflops, double bandwidth, double least, double most) {
  const double ridge = gflops / bandwidth;
  least = std::min(least, ridge / 2);
  return {{least, least * bandwidth}, {ridge, gflops}, {std::max(most, 2 * ridge), gflops}};
}

Chart roofline(const Run& run) {
  Chart chart{"Roofline", run.device, "flops per byte", "GFLOP/s", true};
  std::set<double> intensities{1};
  bool has_float = false, has_double = false;
  for (const Result& result : run.results) {
    const Case& job = result.job;
    const auto colour = std::ranges::find(all_operations, job.operation) - all_operations.begin();
    for (const auto& [peer, mark] :
         {std::pair(names::cltile, Mark::dots), {names::clblast, Mark::rings}}) {
      const auto rate = result.gflops(peer);
      if (!rate || job.kind == kinds::cold) continue;
      const double intensity = job.flops() / result.bytes_moved;
      intensities.insert(intensity);
      (real_type(job.type) == Type::float64 ? has_double : has_float) = true;
      series_named(chart, fmt::format("{} {}", peer, job.operation->name), mark, colour)
          .points.push_back({intensity, *rate,
                             fmt::format("{}, {}: {} GFLOP/s", peer, job.name(), rounded(*rate))});
    }
  }
  const auto add_roof = [&](const char* name, std::size_t grey, std::optional<double> gflops) {
    if (!gflops || !run.limits.gigabytes_per_second) return;
    chart.series.push_back({name, Mark::limit, grey,
                            roof(*gflops, *run.limits.gigabytes_per_second, *intensities.begin(),
                                 *intensities.rbegin())});
  };
  if (has_float) add_roof("float limit", 0, run.limits.float_gflops);
  if (has_double) add_roof("double limit", 1, run.limits.double_gflops);
  return chart;
}

}  // namespace

std::vector<std::string> chart_names(const std::vector<Case>& cases) {
  std::vector<std::string> charts;
  std::map<std::string, std::set<std::size_t>> sizes;
  for (const Case& job : cases) {
    const std::string name = rate_chart_of(job);
    if (name.empty()) continue;
    if (sizes[name].insert(job.sizes[0]).second && sizes[name].size() == 2) charts.push_back(name);
  }
  charts.emplace_back(roofline_name);
  return charts;
}

std::vector<std::string> chart_names(const Run& run) {
  std::vector<Case> cases(run.results.size());
  std::ranges::transform(run.results, cases.begin(), &Result::job);
  return chart_names(cases);
}

Chart chart_named(std::string_view name, const Run& run) {
  return name == roofline_name ? roofline(run) : rate_chart(name, run);
}

}  // namespace cltile::benchmark

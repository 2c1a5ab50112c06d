#include "bench/reports/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "bench/harness/operation.hpp"
#include "bench/reports/tables.hpp"

namespace cltile::benchmark {
namespace {

// The rate chart that a case belongs on, or nothing.
std::string rate_chart_of(const Case& job) {
  if (!job.is_plain() || !job.is_square()) return {};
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
    chart.title = fmt::format("{}, n×n {}", job.operation->name, name_of(job.type));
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

Shape shape_of(Type type) {
  switch (type) {
    case Type::float32: return Shape::circle;
    case Type::float64: return Shape::square;
    case Type::float16: return Shape::triangle;
    case Type::complex64: return Shape::diamond;
    case Type::complex128: break;
  }
  return Shape::wedge;
}

// A colour for each operation and a shape for each type. CLBlast's marks are hollow.
Chart roofline(const Run& run) {
  Chart chart{"Roofline", run.device, "flops per byte", "GFLOP/s", true};
  std::set<double> intensities{1};
  std::set<Type> types;
  std::vector<Series> marks;
  for (const Result& result : run.results) {
    const Case& job = result.job;
    for (const auto& [peer, mark] :
         {std::pair(names::cltile, Mark::dots), {names::clblast, Mark::rings}}) {
      const auto rate = result.gflops(peer);
      if (!rate || job.kind == kinds::cold) continue;
      const double intensity = job.flops() / result.bytes_moved;
      intensities.insert(intensity);
      types.insert(job.type);
      const std::size_t colour =
          series_named(chart, std::string(job.operation->name), Mark::swatch, chart.series.size())
              .colour;
      const Point point{intensity, *rate,
                        fmt::format("{}, {}: {} GFLOP/s", peer, job.name(), rounded(*rate))};
      marks.push_back({"", mark, colour, {point}, shape_of(job.type)});
    }
  }
  for (const Type type : types) {
    chart.series.push_back({std::string(name_of(type)), Mark::dots, no_colour, {}, shape_of(type)});
  }
  if (std::ranges::count(marks, Mark::rings, &Series::mark) > 0) {
    chart.series.push_back({"hollow: CLBlast", Mark::rings, no_colour});
  }
  std::ranges::stable_sort(marks, {}, &Series::mark);
  chart.series.insert(chart.series.end(), marks.begin(), marks.end());

  const auto doubles = std::ranges::count(types, Type::float64, real_type);
  const bool has_double = doubles > 0, has_float = doubles < std::ssize(types);
  const auto add_roof = [&](const char* name, std::size_t grey, std::optional<double> gflops) {
    if (!gflops || !run.limits.gigabytes_per_second) return;
    chart.series.push_back({name, Mark::limit, grey,
                            roof(*gflops, *run.limits.gigabytes_per_second, *intensities.begin(),
                                 *intensities.rbegin())});
  };
  if (has_float) add_roof("float limit", 0, run.limits.float_gflops);
  if (has_double) add_roof("double limit", 1, run.limits.double_gflops);
  if (types.contains(Type::float16)) add_roof("half limit", 2, run.limits.half_gflops);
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

Chart chart_named(std::string_view name, const Run& run) {
  return name == roofline_name ? roofline(run) : rate_chart(name, run);
}

}  // namespace cltile::benchmark

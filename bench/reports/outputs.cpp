#include "bench/reports/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <iostream>

#include "bench/reports/charts.hpp"
#include "bench/reports/data.hpp"
#include "bench/reports/page.hpp"
#include "bench/reports/tables.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::benchmark {
namespace {

void check_chart(const Outputs& outputs, const std::vector<Case>& cases) {
  const std::vector<std::string> charts = chart_names(cases);
  if (outputs.chart.empty() || std::ranges::count(charts, outputs.chart) > 0) return;
  throw InvalidArgument(fmt::format("this run has no chart \"{}\"; choose from {}", outputs.chart,
                                    fmt::join(charts, ", ")));
}

void print_tables(const Outputs& outputs, const std::string& text) {
  (uses_standard_output(outputs) ? std::cerr : std::cout) << text << std::flush;
}

}  // namespace

std::vector<std::string> paths_of(const Outputs& outputs) {
  std::vector<std::string> paths{outputs.json, outputs.csv, outputs.html, outputs.svg};
  std::erase(paths, "");
  return paths;
}

void check_outputs(const Outputs& outputs, const std::vector<Case>& cases) {
  check_chart(outputs, cases);
  const std::vector<std::string> paths = paths_of(outputs);
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1) {
      throw InvalidArgument(fmt::format("two outputs would both be written to {}", path));
    }
    const formats::OutputFile writable(path);
  }
}

bool uses_standard_output(const Outputs& outputs) {
  return std::ranges::count(paths_of(outputs), "-") > 0;
}

void write_outputs(const Outputs& outputs, const Run& run) {
  print_tables(outputs, as_text(run));
  if (!outputs.json.empty()) formats::write_atomically(outputs.json, as_json(run));
  if (!outputs.csv.empty()) formats::write_atomically(outputs.csv, as_csv(run));
  if (!outputs.html.empty()) formats::write_atomically(outputs.html, as_html(page_of(run)));
  if (!outputs.svg.empty()) {
    const std::string name =
        outputs.chart.empty() ? chart_names(run.cases()).front() : outputs.chart;
    formats::write_atomically(outputs.svg, as_svg(chart_named(name, run)));
  }
}

void write_comparison(const Outputs& outputs, std::span<const NamedRun> runs) {
  if (runs.size() == 1) {
    check_outputs(outputs, runs[0].run.cases());
    return write_outputs(outputs, runs[0].run);
  }
  if (!(outputs.json + outputs.csv + outputs.svg + outputs.chart).empty()) {
    throw InvalidArgument("a comparison of several runs is written only with --html");
  }
  check_outputs(outputs, {});
  print_tables(outputs, comparison_text(runs));
  if (!outputs.html.empty())
    formats::write_atomically(outputs.html, as_html(comparison_page(runs)));
}

}  // namespace cltile::benchmark

// The options that `cltile bench` and cltile_benchmarks share.
#pragma once

#include "bench/harness/selection.hpp"

namespace cltile::benchmark {

/// Each is a path, "-" for standard output, or empty for no such file.
struct Outputs {
  std::string json, csv, html, svg;
  /// The chart that `svg` gets; empty for the first.
  std::string chart;
};

struct Settings {
  std::string device{};
  Selection selection{};
  std::size_t rounds = 3;
  /// No case starts after this many seconds. Zero for no limit.
  std::size_t time_limit = 0;
  Outputs outputs{};
};

/// Calls option(names, value_name, variable, help) for each option that steers the measuring,
/// but for the device.
template <class Declare>
void declare_measuring_options(Settings& settings, const Declare& option) {
  Selection& selection = settings.selection;
  option("--operation", "LIST", selection.operations, "Only these operations, such as gemm,rank1");
  option("--type", "LIST", selection.types, "float, double, complex-float, complex-double or half");
  option("--kind", "LIST", selection.kinds, "Only these kinds of shape, such as square,batch");
  option("--shape", "LIST", selection.shapes,
         "These shapes instead: MxNxK for gemm, MxN for rank1 or solve, N for any square");
  option("--batch", "N", selection.batch, "The matrices in each --shape");
  option("--layout", "LIST", selection.layouts,
         "r or c for each matrix, as in rcr for gemm and c for the others; or all");
  option("--random", "N", selection.random_shapes,
         "Random gemm shapes to add; rank1 and invert get a quarter as many");
  option("--seed", "N", selection.seed, "Chooses the random shapes");
  option("--rounds", "N", settings.rounds, "Turns for each contender");
  option("--time-limit", "SECONDS", settings.time_limit,
         "Start no case after this long; 0 for no limit");
}

template <class Declare>
void declare_output_options(Outputs& outputs, const Declare& option) {
  option("--json", "FILE", outputs.json, "Write the results as JSON; - is standard output");
  option("--csv", "FILE", outputs.csv, "Write them as CSV");
  option("--html", "FILE", outputs.html, "Write a self-contained page with charts");
  option("--svg", "FILE", outputs.svg, "Write one chart");
  option("--chart", "NAME", outputs.chart, "That chart: roofline, or such as gemm/float");
}

}  // namespace cltile::benchmark

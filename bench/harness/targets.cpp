// The project's speed targets: the cases that each covers, its figure and its goal.
#include <algorithm>
#include <limits>

#include "bench/harness/operation.hpp"
#include "bench/harness/score.hpp"
#include "bench/peers/cltile.hpp"

namespace cltile::benchmark {
namespace {

using Cover = std::function<bool(const Case&)>;

Cover operator&(const Cover& first, const Cover& second) {
  return [=](const Case& job) { return first(job) && second(job); };
}

Cover warm(std::string_view operation) {
  return [=](const Case& job) {
    return job.operation->name == operation && job.kind != kinds::cold && job.kind != kinds::tiny;
  };
}

Cover of_kind(std::string_view kind) {
  return [=](const Case& job) { return job.kind == kind; };
}

Cover of_types(const std::vector<Type>& types) {
  return [=](const Case& job) { return std::ranges::count(types, job.type) > 0; };
}

Cover sides(std::size_t least, std::size_t most = std::numeric_limits<std::size_t>::max()) {
  return [=](const Case& job) {
    return std::ranges::min(job.sizes) >= least && std::ranges::max(job.sizes) <= most;
  };
}

Cover flops_from(double least) {
  return [=](const Case& job) { return job.flops() >= least; };
}

bool is_single(const Case& job) { return job.batch == 1; }
bool is_batch(const Case& job) { return job.batch > 1; }
bool is_real(const Case& job) { return job.type == Type::float32 || job.type == Type::float64; }
bool has_complex_type(const Case& job) { return is_complex(job.type); }

Cover single(std::string_view operation) { return warm(operation) & is_single & is_real; }
Cover batched(std::string_view operation) { return warm(operation) & is_batch & is_real; }

Figure versus(std::string_view peer, std::string_view other = {}) {
  return [=](const Result& result, const Run&) { return result.speedup({peer, other}); };
}

// Turns a ratio of speeds into one of times.
Figure time_over(const Figure& speedup) {
  return [=](const Result& result, const Run& run) {
    const auto ratio = speedup(result, run);
    return ratio ? std::optional(1 / *ratio) : std::nullopt;
  };
}

// cltile's flop rate over its own on the case that `change` makes of this one, of any kind.
Figure versus_own(const std::function<void(Case&)>& change) {
  return [=](const Result& result, const Run& run) -> std::optional<double> {
    Case wanted = result.job;
    change(wanted);
    const auto rate = result.gflops(names::cltile);
    for (const Result& other : run.results) {
      wanted.kind = other.job.kind;
      const auto other_rate = other.gflops(names::cltile);
      if (other.job == wanted && rate && other_rate) return *rate / *other_rate;
    }
    return {};
  };
}

Figure versus_cube(std::size_t order) {
  return versus_own([=](Case& job) {
    job = {&gemm_operation, job.kind, job.type, Sizes(3, order), job.layouts};
  });
}

std::optional<double> versus_own_gemm(const Result& result, const Run& run) {
  return versus_own([](Case& job) {
    job = {&gemm_operation, job.kind, job.type, Sizes(3, job.sizes[0]), "rrr"};
  })(result, run);
}

std::optional<double> microseconds_over_launch(const Result& result, std::string_view peer) {
  const auto ours = result.seconds({peer}), launch = result.seconds({names::empty_kernel});
  return ours && launch ? std::optional((*ours - *launch) * 1e6) : std::nullopt;
}

std::optional<double> emulated_over_float(const Result& result, const Run& run) {
  const auto native = versus_own([](Case& job) { job.type = Type::float32; })(result, run);
  const auto emulated = result.speedup({names::cltile_emulated});
  return native && emulated ? std::optional(*emulated / *native) : std::nullopt;
}

std::optional<double> scratch_mebibytes(const Result& result, const Run&) {
  return static_cast<double>(result.scratch_bytes) / (1 << 20);
}

Cover large_update() { return single("rank1") & flops_from(4e6); }

std::vector<SpeedTarget> gemm_targets() {
  // XᵀX does half of the multiply-adds that are counted for it.
  const Cover large =
      single("gemm") & sides(1000) & [](const Case& job) { return job.kind != kinds::covariance; };
  const Cover complex = warm("gemm") & has_complex_type;
  const Cover beside_1024 =
      single("gemm") & sides(1023, 1025) & [](const Case& job) { return job.sizes[0] != 1024; };
  const Figure best_clblast = versus(names::clblast, names::clblast_tuned);
  const Figure own_real = versus_own([](Case& job) { job.type = real_type(job.type); });
  return {
      {"gemm, sides ≥ 1000", large, "× FMA limit", versus(names::fma_limit), {.each = 0.85}},
      {"gemm, sides ≥ 1000", large, "× OpenBLAS", versus(names::openblas), {.each = 1.05}},
      {"gemm, sides ≥ 1000", large, "× stock CLBlast", versus(names::clblast), {.each = 5}},
      {"gemm, sides ≥ 1000", large, "× tuned CLBlast", versus(names::clblast_tuned), {.each = 1.5}},
      {"complex gemm, sides ≥ 1000", complex & sides(1000), "× real", own_real, {.each = 0.8}},
      {"complex gemm, all shapes", complex, "× real", own_real, {.mean = 0.8}},
      {"gemm, all shapes", single("gemm"), "× best CLBlast", best_clblast, {3, 1}},
      {"gemm, ≥ 10 Mflop",
       single("gemm") & flops_from(1e7),
       "× OpenBLAS",
       versus(names::openblas),
       {.mean = 0.9}},
      {"gemm, n = 1023, 1025", beside_1024, "× n = 1024", versus_cube(1024), {.each = 0.9}},
      {"gemm, n = 1024",
       single("gemm") & sides(1024, 1024),
       "× n = 1000",
       versus_cube(1000),
       {.each = 0.9}},
      {"gemm, ld = 2048",
       single("gemm") & of_kind(kinds::padded),
       "× packed",
       versus_own([](Case& job) { job.stride = 0; }),
       {.each = 0.9}},
      {"batched gemm", batched("gemm"), "× best CLBlast", best_clblast, {.mean = 5}},
      {"batched gemm",
       batched("gemm"),
       "× OpenBLAS loop",
       versus(names::openblas, names::openblas_threaded),
       {.each = 1}},
      {"batched gemm, sides 3 to 70",
       batched("gemm") & sides(3, 70),
       "× LIBXSMM",
       versus(names::libxsmm),
       {1.2, 0.8}},
      {"gemm scratch", warm("gemm"), " MiB", scratch_mebibytes, {.ceiling = 64}},
      {"emulated double gemm",
       single("gemm") & of_types({Type::float64}) & sides(emulated_order, emulated_order),
       "× float's time",
       emulated_over_float,
       {.ceiling = 20}},
      {"first gemm, cold caches",
       of_kind(kinds::cold) & [](const Case& job) { return job.operation == &gemm_operation; },
       "× CLBlast",
       versus(names::clblast),
       {.each = 2}},
  };
}

std::vector<SpeedTarget> other_targets() {
  const Figure lapack = versus(names::openblas, names::openblas_threaded);
  const auto over_launch = [](std::string_view peer) {
    return [=](const Result& result, const Run&) { return microseconds_over_launch(result, peer); };
  };
  const Cover large_inversion = single("invert") & sides(600, 2048);
  const Cover in_double = of_types({Type::float64});
  return {
      {"rank-1, large",
       large_update(),
       "× bandwidth",
       versus(names::bandwidth_limit),
       {.each = 0.9}},
      {"rank-1, large", large_update(), "× CLBlast", versus(names::clblast), {.each = 3}},
      {"inversion, n ≥ 512", single("invert") & sides(512), "× LAPACK", lapack, {.each = 1}},
      {"inversion, n = 100 to 2048",
       single("invert") & sides(100, 2048),
       "× LAPACK",
       lapack,
       {.mean = 1.5}},
      {"inversion, n = 600 to 2048",
       large_inversion,
       "× FMA limit",
       versus(names::fma_limit),
       {.mean = 0.75}},
      {"inversion, n = 600 to 2048", large_inversion, "× LAPACK", lapack, {.mean = 1.5}},
      {"inversion, n ≥ 1024",
       single("invert") & sides(1024),
       "× own gemm",
       versus_own_gemm,
       {.each = 0.7}},
      {"batched inversion, n ≤ 32",
       batched("invert") & sides(1, 32),
       "× LAPACK loop",
       lapack,
       {10, 2.5}},
      {"batched inversion, n ≤ 32",
       batched("invert") & sides(1, 32),
       "× Eigen",
       versus(names::eigen),
       {.mean = 5}},
      {"refined float inversion, n = 1000",
       single("invert"),
       "× the inversion's time",
       versus(names::cltile_refined),
       {.ceiling = 8}},
      {"solve, single and batched", warm("solve") & is_real, "× gesv", lapack, {1.5, 0.8}},
      {"solve from factors", single("solve-factored"), "× getrs", lapack, {.mean = 1}},
      {"singular values, n = 200 to 1000",
       single("singular-values") & in_double & sides(200, 1000),
       "× gesvd",
       lapack,
       {.each = 1 / 1.5}},
      {"first result, cold caches",
       of_kind(kinds::cold),
       "× an empty kernel's time",
       time_over(versus(names::empty_kernel)),
       {.ceiling = 3}},
      {"tiny call, C++",
       of_kind(kinds::tiny),
       " µs over a launch",
       over_launch(names::cltile),
       {.ceiling = 10}},
      {"tiny call, C",
       of_kind(kinds::tiny),
       " µs over a launch",
       over_launch(names::cltile_c),
       {.ceiling = 10}},
  };
}

std::vector<SpeedTarget> covariance_targets() {
  const Cover gram = single("gemm") & of_kind(kinds::covariance) & sides(90);
  const Figure bandwidth = versus(names::bandwidth_limit);
  return {
      {"XᵀX, 90 to 2000 columns", gram, "× OpenBLAS gemm", versus(names::openblas), {.mean = 1.8}},
      {"XᵀX, 90 to 2000 columns",
       gram,
       "× OpenBLAS syrk",
       versus(names::openblas_syrk),
       {.mean = 1.1}},
      {"definite inverse, n = 100 to 2048",
       single("invert-definite") & sides(100, 2048),
       "× potrf and potri",
       versus(names::openblas),
       {1.3, 1}},
      {"definite inverses, n ≤ 32",
       batched("invert-definite") & sides(1, 32),
       "× LAPACK loop",
       versus(names::openblas, names::openblas_threaded),
       {.mean = 6}},
      {"update_inverse, n = 188",
       single("update-inverse") & sides(188, 188),
       "× gemv and ger",
       versus(names::openblas),
       {.mean = 1}},
      {"add, large", single("add") & flops_from(4e6), "× bandwidth", bandwidth, {.mean = 0.85}},
      {"row_dots, large",
       single("row-dots") & flops_from(4e6),
       "× bandwidth",
       bandwidth,
       {.mean = 0.85}},
  };
}

}  // namespace

std::vector<SpeedTarget> cpu_targets() {
  std::vector<SpeedTarget> targets = gemm_targets();
  std::ranges::move(other_targets(), std::back_inserter(targets));
  std::ranges::move(covariance_targets(), std::back_inserter(targets));
  return targets;
}

std::vector<SpeedTarget> nvidia_targets() {
  const Cover huge = warm("gemm") & sides(4096);
  return {
      {"float gemm, n ≥ 4096",
       huge & of_types({Type::float32}),
       "× cuBLAS",
       versus(names::cublas),
       {.each = 0.9}},
      {"gemm, all shapes", warm("gemm") & is_real, "× CLBlast", versus(names::clblast), {2, 1}},
      {"half gemm, n ≥ 4096",
       huge & of_types({Type::float16}),
       "× own float",
       versus_own([](Case& job) { job.type = Type::float32; }),
       {.each = 4}},
      {"rank-1, large",
       large_update(),
       "× bandwidth",
       versus(names::bandwidth_limit),
       {.each = 0.9}},
      {"inversion, n = 100 to 4096",
       single("invert") & sides(100, 4096),
       "× cuSOLVER",
       versus(names::cusolver),
       {.mean = 2}},
      {"batched inversion, n ≤ 32",
       batched("invert") & sides(1, 32),
       "× best cuBLAS",
       versus(names::cublas, names::cublas_matinv),
       {.each = 2}},
  };
}

}  // namespace cltile::benchmark

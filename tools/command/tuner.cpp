#include "tools/command/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <random>

#include "host/runtime/session.hpp"

namespace cltile::command {
namespace {

using ExactVector = std::vector<std::complex<double>>;

// From -2 to 2: sums of thousands of their products stay far below 2048, where half gets gaps.
void fill_with_small_numbers(const AnyMatrix& matrix, std::minstd_rand& random) {
  const auto memory = matrix.map_memory();
  visit_type(real_type(matrix.type()), [&]<class Part>(Part) {
    const std::array parts{Part(-2), Part(-1), Part(0), Part(1), Part(2)};
    std::generate_n(static_cast<Part*>(memory.get()),
                    matrix.element_count() * size_of(matrix.type()) / sizeof(Part),
                    [&] { return parts[random() % parts.size()]; });
  });
}

ExactVector times_vector(const AnyMatrix& matrix, const ExactVector& x) {
  const auto memory = matrix.map_memory();
  const bool by_rows = matrix.layout() == row_major;
  const std::size_t lines = by_rows ? matrix.rows() : matrix.cols();
  const std::size_t length = by_rows ? matrix.cols() : matrix.rows();
  ExactVector product(matrix.rows());
  visit_type(matrix.type(), [&]<class T>(T) {
    const T* element = static_cast<const T*>(memory.get());
    for (std::size_t line = 0; line < lines; ++line) {
      for (std::size_t along = 0; along < length; ++along) {
        const Scalar value(*element++);
        product[by_rows ? line : along] +=
            std::complex(value.re, value.im) * x[by_rows ? along : line];
      }
    }
  });
  return product;
}

// Every layout, with edges in each direction, and a k of several panels.
std::vector<ExactProduct> ragged_products(const Context& context, Type type) {
  std::vector<ExactProduct> products;
  for (const Layout a_layout : {col_major, row_major}) {
    for (const Layout b_layout : {col_major, row_major}) {
      products.emplace_back(context, type, 203, 141, 549, a_layout, b_layout);
    }
  }
  return products;
}

}  // namespace

ExactProduct::ExactProduct(const Context& context, Type type, std::size_t m, std::size_t n,
                           std::size_t k, Layout a_layout, Layout b_layout)
    : a_(context, type, m, k, a_layout),
      b_(context, type, k, n, b_layout),
      c_(context, type, m, n, col_major),
      probe_(n) {
  std::minstd_rand random;
  fill_with_small_numbers(a_, random);
  fill_with_small_numbers(b_, random);
  std::ranges::generate(probe_, [&] { return static_cast<double>(1 + random() % 100'000); });
  expected_ = times_vector(a_, times_vector(b_, probe_));
}

bool ExactProduct::comes_out_right() const {
  std::ranges::fill(c_.map_bytes(), std::byte{0xff});  // NaN in every type
  seconds();
  return times_vector(c_, probe_) == expected_;
}

double ExactProduct::seconds() const {
  const Context& context = c_.context();
  context.finish();
  const auto start = std::chrono::steady_clock::now();
  gemm(context, 1, a_, b_, 0, c_);
  context.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Tuner::Tuner(const Context& context, Type type, std::size_t side)
    : context_(context),
      type_(type),
      default_(plan::candidate_blockings(context.session().target, type).at(0)),
      ragged_(ragged_products(context, type)),
      timed_(measurable_square(side)) {}

void Tuner::use(const plan::Blocking& blocking) const {
  plan::Tuning& tuning = context_.session().tuning;
  tuning = {.family = context_.kernels(), .exclusive = true};
  tuning[type_] = blocking;
}

ExactProduct Tuner::measurable_square(std::size_t side) const {
  if (side != 0) return {context_, type_, side, side, side};
  constexpr double long_enough = 0.015;
  constexpr std::size_t largest = 4096;
  use(default_);
  for (side = 512;; side *= 2) {
    ExactProduct square(context_, type_, side, side, side);
    square.seconds();  // builds the kernel
    const bool next_fits = 16 * side * side * size_of(type_) <= context_.facts().max_allocation;
    if (square.seconds() >= long_enough || side == largest || !next_fits) return square;
  }
}

runtime::TuningTrial Tuner::try_blocking(const plan::Blocking& blocking) const {
  constexpr int rounds = 5;
  try {
    use(blocking);
    if (!std::ranges::all_of(ragged_, &ExactProduct::comes_out_right) ||
        !timed_.comes_out_right()) {
      return {.blocking = blocking, .failure = "it gave a wrong answer"};
    }
  } catch (const BuildError& error) {
    const std::string_view reason = error.what();
    return {.blocking = blocking, .failure = std::string(reason.substr(0, reason.find('\n')))};
  }
  if (blocking == default_) return {.blocking = blocking, .speedup = 1};

  double own = std::numeric_limits<double>::infinity();
  double usual = own;
  for (int round = 0; round < rounds; ++round) {
    use(default_);
    usual = std::min(usual, timed_.seconds());
    use(blocking);
    own = std::min(own, timed_.seconds());
  }
  return {.blocking = blocking, .speedup = std::round(1000 * usual / own) / 1000};
}

plan::Blocking best_blocking(std::span<const runtime::TuningTrial> trials,
                             const plan::Blocking& usual) {
  constexpr double noise = 1.03;
  const auto best = std::ranges::max_element(trials, {}, &runtime::TuningTrial::speedup);
  return best != trials.end() && best->speedup > noise ? best->blocking : usual;
}

}  // namespace cltile::command

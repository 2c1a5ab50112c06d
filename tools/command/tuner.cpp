#include "tools/command/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "host/internals.hpp"

namespace cltile::command {
namespace {

runtime::Operand laid_out(Type type, plan::Count rows, plan::Count cols, Layout layout) {
  return layout == col_major ? runtime::Operand::without_memory(type, rows, cols)
                             : runtime::Operand::without_memory(type, cols, rows).transposed();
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

ExactProduct::ExactProduct(const Context& context, Type type, plan::Count m, plan::Count n,
                           plan::Count k, Layout a_layout, Layout b_layout)
    : context_(context),
      test_(context.queue()),
      product_{1, laid_out(type, m, k, a_layout), laid_out(type, k, n, b_layout), 0,
               laid_out(type, m, n, col_major)},
      answer_(runtime::translating_errors([&] { return product_.set_up(test_); })) {}

bool ExactProduct::comes_out_right() const {
  fill(context_, std::numeric_limits<double>::quiet_NaN(), fallback::view_of(product_.c));
  seconds();
  return test_.check(answer_).fault.empty();
}

double ExactProduct::seconds() const {
  using fallback::view_of;
  context_.finish();
  const auto start = std::chrono::steady_clock::now();
  gemm(context_, 1, view_of(product_.a), view_of(product_.b), 0, view_of(product_.c));
  context_.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Tuner::Tuner(const Context& context, Type type, std::size_t side)
    : context_(context),
      type_(type),
      default_(plan::candidate_blockings(Internals(context).target(), type).at(0)),
      ragged_(ragged_products(context, type)),
      timed_(measurable_square(side)) {}

void Tuner::use(const plan::Blocking& blocking) const {
  plan::Tuning& tuning = Internals(context_).tuning();
  tuning = {.family = context_.kernels(), .exclusive = true};
  tuning[type_] = blocking;
}

ExactProduct Tuner::measurable_square(std::size_t side) const {
  const auto square_of = [&](std::size_t size) {
    const auto n = static_cast<plan::Count>(size);
    return ExactProduct(context_, type_, n, n, n);
  };
  if (side != 0) return square_of(side);
  constexpr double long_enough = 0.015;
  constexpr std::size_t largest = 4096;
  use(default_);
  for (side = 512;; side *= 2) {
    ExactProduct square = square_of(side);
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

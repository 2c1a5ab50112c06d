// Tries gemm's blockings on a device: first each one's answers, then its speed.
#pragma once

#include <cltile/cltile.hpp>
#include <vector>

#include "host/ops/gemm/self_test.hpp"
#include "host/runtime/tuning_file.hpp"

namespace cltile::command {

/// The product of gemm's self-test, at any size and with a beta of 0.
class ExactProduct {
 public:
  ExactProduct(const Context& context, Type type, plan::Count m, plan::Count n, plan::Count k,
               Layout a_layout = col_major, Layout b_layout = col_major);

  /// Fills C with NaN, multiplies, and checks every element.
  bool comes_out_right() const;
  double seconds() const;

 private:
  Context context_;
  fallback::SelfTest test_;
  fallback::Product product_;
  fallback::KnownAnswer answer_;
};

class Tuner {
 public:
  /// `context` forces a family, so that a faulty kernel is an error, and no one else uses it.
  /// With a `side` of zero, times the smallest square that takes long enough to measure.
  Tuner(const Context& context, Type type, std::size_t side);

  /// Times `blocking` in turns with the default, since a device's clock drifts.
  runtime::TuningTrial try_blocking(const plan::Blocking& blocking) const;

 private:
  void use(const plan::Blocking& blocking) const;
  ExactProduct measurable_square(std::size_t side) const;

  Context context_;
  Type type_;
  plan::Blocking default_;
  std::vector<ExactProduct> ragged_;
  ExactProduct timed_;
};

/// The fastest of the trials, if it beats `usual` by more than noise.
plan::Blocking best_blocking(std::span<const runtime::TuningTrial> trials,
                             const plan::Blocking& usual);

}  // namespace cltile::command

// Tries gemm's blockings on a device: first each one's answers, then its speed.
#pragma once

#include <cltile/cltile.hpp>
#include <complex>
#include <vector>

#include "host/runtime/tuning_file.hpp"

namespace cltile::command {

/// A product of small whole numbers, which every type computes exactly.
class ExactProduct {
 public:
  ExactProduct(const Context& context, Type type, std::size_t m, std::size_t n, std::size_t k,
               Layout a_layout = col_major, Layout b_layout = col_major);

  /// Spoils C, multiplies, and checks that C·x is A·(B·x) for a random x.
  bool comes_out_right() const;
  double seconds() const;

 private:
  AnyMatrix a_, b_, c_;
  std::vector<std::complex<double>> probe_, expected_;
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

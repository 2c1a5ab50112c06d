// A view's elements as they were at one point in a call, for the host to look at.
#pragma once

#include <cltile/view.hpp>
#include <complex>
#include <memory>

#include "host/runtime/call.hpp"

namespace cltile::ops {

/// The elements go through a buffer of the snapshot's own. So the view's buffer may forbid host
/// access, and a snapshot may be destroyed before its commands have run. Copies share the buffer.
class Snapshot {
 public:
  /// Only enqueues. The view must have been checked.
  Snapshot(runtime::Call& call, const View& view);

  Type type() const { return view_.type(); }
  std::size_t rows() const { return view_.rows(); }
  std::size_t cols() const { return view_.cols(); }

  /// Valid once the call's commands have run. A shared matrix serves as any item.
  std::complex<double> operator()(std::size_t item, std::size_t row, std::size_t col) const;

 private:
  View view_;
  std::shared_ptr<const void> elements_;  // tightly packed, in address order
};

template <class Real>
bool is_finite(std::complex<Real> value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

template <class Real>
bool is_nan(std::complex<Real> value) {
  return std::isnan(value.real()) || std::isnan(value.imag());
}

}  // namespace cltile::ops

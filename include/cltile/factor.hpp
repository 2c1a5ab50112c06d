// Factors a matrix once, to solve with it later at O(n²) for each column of B.
#pragma once

#include <cltile/solve.hpp>
#include <memory>
#include <utility>

namespace cltile {

/// The factorisation of a matrix or a batch, on the device. It holds a copy of A too, so A may
/// change afterwards. Copies share its memory, and it serves only the context that made it.
class CLTILE_API Factors {
 public:
  struct Storage;
  explicit Factors(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}

  Type type() const;
  std::size_t rows() const;
  std::size_t batch() const;
  /// One per matrix, whose `error` is what a solution can expect. None after `enqueue_factor`.
  const std::vector<Report>& reports() const;
  /// Completes when the factors, and any outputs that the options asked for, are ready.
  const Event& event() const;
  const Storage& storage() const { return *storage_; }

 private:
  std::shared_ptr<const Storage> storage_;
};

/// Waits. Throws SingularError if a matrix is singular or not finite.
CLTILE_API Factors factor(const Context& context, const View& a, const SolveOptions& options = {},
                          const WaitList& after = {});

/// Never waits. A failure shows in `options.device_reports`, and fails each solve with that matrix.
CLTILE_API Factors enqueue_factor(const Context& context, const View& a,
                                  const SolveOptions& options = {}, const WaitList& after = {});

/// As the functions of solve.hpp, with the factors in place of A. A single matrix's factors serve
/// a whole batch of B.
CLTILE_API Report solve(const Context& context, const Factors& factors, const View& b,
                        const View& x, const SolveOptions& options = {},
                        const WaitList& after = {});
CLTILE_API std::vector<Report> solve_batch(const Context& context, const Factors& factors,
                                           const View& b, const View& x,
                                           const SolveOptions& options = {},
                                           const WaitList& after = {});
CLTILE_API Event enqueue_solve(const Context& context, const Factors& factors, const View& b,
                               const View& x, const SolveOptions& options = {},
                               const WaitList& after = {});

}  // namespace cltile

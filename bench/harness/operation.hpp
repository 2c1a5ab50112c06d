// What the benchmarks know of an operation. Each is one file under operations/.
#pragma once

#include <memory>
#include <random>
#include <span>

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

/// Which runs include a sample. Each value includes those before it.
enum class Reach {
  quick,  ///< `cltile bench`
  full,   ///< cltile_benchmarks
  gpu,    ///< the same on a GPU
};

/// A listed shape. A selection turns it into cases, by choosing types and layouts.
struct Sample {
  std::string_view kind;
  Sizes sizes;
  Reach reach = Reach::full;
  std::size_t batch = 1;
  std::size_t stride = 0;
  /// The layouts that users bring; empty for all row-major.
  std::string_view layouts{};
  /// Whether a full run adds the complex types and half, or every mix of layouts.
  bool every_type = false;
  bool every_layout = false;
};

struct Operation {
  std::string_view name;
  std::size_t dimensions;  ///< the sizes in a shape
  std::size_t matrices;    ///< the letters in a case's layouts
  bool bound_by_memory;
  /// For one real matrix of a batch.
  double (*flops)(std::span<const double> sizes);
  std::vector<Sample> (*samples)();
  /// Null where random shapes would tell nothing new.
  Sizes (*random_sizes)(std::mt19937_64& random);
  std::unique_ptr<Problem> (*make_problem)(const Context& context, const Case& job);
  /// Its name in the library's table of operations, where that is not `name`.
  std::string_view form_of{};
};

extern const Operation gemm_operation, rank1_operation, add_operation, row_dots_operation,
    update_inverse_operation, invert_operation, solve_operation, singular_values_operation,
    syrk_operation, syr_operation, invert_definite_operation, solve_factored_operation;

inline constexpr std::array all_operations{&gemm_operation,
                                           &rank1_operation,
                                           &invert_operation,
                                           &solve_operation,
                                           &syrk_operation,
                                           &syr_operation,
                                           &singular_values_operation,
                                           &add_operation,
                                           &row_dots_operation,
                                           &update_inverse_operation,
                                           &invert_definite_operation,
                                           &solve_factored_operation};

/// The updates in one run of `update_inverse_operation`.
inline constexpr std::size_t updates_in_a_stream = 200;

/// Of the case's two sizes and first layout, with entries that half holds.
inline Operand random_matrix(const Context& context, const Case& job, unsigned seed) {
  return Operand(context, job.type, job.layout(0), job.sizes[0], job.sizes[1], job.batch)
      .randomize(seed, 10);
}

template <class Derived>
std::unique_ptr<Problem> make_problem(const Context& context, const Case& job) {
  return std::make_unique<Derived>(context, job);
}

/// The bits that entries may have for every sum of `depth` products to be exact, in any order.
/// An answer's check then stays sharp however long the sums are.
int exact_bits(Type type, std::size_t depth);

/// A size from 1 to `largest` whose logarithm is uniform. Equal on every platform.
std::size_t random_size(std::mt19937_64& random, double largest);

}  // namespace cltile::benchmark

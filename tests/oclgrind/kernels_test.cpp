// Small jobs that reach every kernel's edges, in buffers of the exact size. See run.sh.
// None may use shared_context(): Oclgrind corrupts the heap when a static context is released.
#include <cltile/singular_values.hpp>
#include <cltile/solve.hpp>
#include <set>

#include "host/internals.hpp"
#include "host/ops/catalogue.hpp"
#include "host/plan/gpu_tiles.hpp"
#include "host/plan/recorded_gpus.hpp"
#include "tests/gpu/pinned.hpp"
#include "tests/support/broken_kernels.hpp"
#include "tests/support/products.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

struct Simulation {
  Kernels family;
  Type type;
  bool emulated = false;
};

std::vector<Simulation> simulations(bool with_half) {
  std::vector<Simulation> chosen{{Kernels::local, Type::float32}, {Kernels::cpu, Type::float32}};
  if (!tests_everything()) return chosen;
  for (const Kernels family : {Kernels::local, Kernels::cpu}) {
    for (const Type type : {Type::float64, Type::complex64, Type::complex128, Type::float16}) {
      if (with_half || type != Type::float16) chosen.push_back({family, type});
    }
    chosen.push_back({family, Type::float64, true});
  }
  return chosen;
}

Placement exact_placement(Random& random, bool may_conjugate) {
  Placement placement = random_placement(random, may_conjugate);
  placement.tail = 0;
  return placement;
}

class Simulated : public testing::TestWithParam<Simulation> {
 protected:
  Simulated() {
    Internals(context).skip_self_tests();
    Internals(context).edit_sources(
        [this](const plan::KernelSpec& kernel, std::string&) { built.insert(kernel.file()); });
  }

  void multiply(std::size_t m, std::size_t n, std::size_t k, std::size_t batch = 1) {
    for (const Layout layout : {col_major, row_major}) {
      ProductCase product = random_product(random, type, m, n, k, batch);
      product.a.tail = product.b.tail = product.c.tail = 0;
      if (layout == row_major && m % 4 == 0) product.a = product.b = product.c = {};  // aligned
      product.a.layout = product.b.layout = layout;
      product.c.layout = col_major;
      EXPECT_TRUE(product_is_right(random, product, context));
    }
  }

  void multiply_with_tiles_of_recorded_gpus() {
    std::vector<plan::GpuTile> done;
    for (const plan::RecordedGpu& gpu : plan::recorded_gpus) {
      const DeviceFacts facts = gpu.facts();
      const plan::Target target = plan::make_target(facts);
      if (target.emulates(type) != GetParam().emulated) continue;
      for (const plan::GpuTile& tile : plan::tile_ladder(target, type)) {
        if (tile.subgroup > 0 || std::ranges::count(done, tile) > 0) continue;
        done.push_back(tile);
        const Pinned pinned(context, type, tile);
        // Three panels, so that each buffer of local memory is written again.
        multiply(tile.rows() - 4, tile.cols() - 3, 2 * tile.depth + 4);
      }
    }
  }

  void expect_every_kernel_of(std::string_view operation, std::string_view folder = {}) const {
    for (const plan::KernelSpec& kernel :
         ops::kernels_for(Internals(context).target(), {&operation, 1}, {&type, 1})) {
      // The others are those of the operations that it is built on.
      if (!kernel.file().starts_with(folder.empty() ? operation : folder)) continue;
      EXPECT_TRUE(built.contains(kernel.file())) << kernel.file() << " did not run";
    }
  }

  const Type type = GetParam().type;
  const Context context{{.kernels = GetParam().family, .emulate_double = GetParam().emulated}};
  Random random{11};
  std::set<std::string_view> built;
};

TEST_P(Simulated, Products) {
  multiply(1, 1, 1);
  multiply(3, 5, 7, 3);
  multiply(33, 17, 9);
  multiply(37, 1, 70);
  multiply(3, 41, 67);
  multiply(2, 2, 4200);
  multiply(10, 9, 260);
  multiply(28, 29, 30);
  if (context.kernels() == Kernels::local) {  // in squares of each size
    multiply(3, 3, 3, 40);
    multiply(5, 6, 7, 40);
  }
  multiply(3, 5, 2, 32);
  multiply(11, 7, 2, 32);
  for (const Layout layout : {row_major, col_major}) {  // XᵀX, and a C that is only scaled
    const DeviceMatrix x(type, random_matrix(random, type, 70, 2), {.layout = layout}, context);
    const DeviceMatrix c(type, HostMatrix(2, 2), {}, context);
    gemm(context, 1, x.transposed(), x, 0, c);
    gemm(context, 0, x.transposed(), x, 2, c);
  }
  for (const auto [n, k] : {std::array<std::size_t, 2>{5, 3}, {3, 130}, {37, 9}}) {
    const DeviceMatrix x(type, random_matrix(random, type, n, k), exact_placement(random, true),
                         context);
    const DeviceMatrix c(type, HostMatrix(n, n), {}, context);
    symmetric_rank_k_update(context, 1, x, 1, c, Triangle::lower);
    hermitian_rank_k_update(context, 1, x, 0, c, Triangle::upper);
  }
  const bool is_cpu = context.kernels() == Kernels::cpu;  // the least that each family mirrors
  const DeviceMatrix x(type, random_matrix(random, type, is_cpu ? 41 : 65, 257), {}, context);
  gemm(context, 1, x, x.adjoint(), 1,
       DeviceMatrix(type, HostMatrix(x.rows(), x.rows()), {}, context));
  if (GetParam().emulated) multiply(49, 47, 45);  // in plain pairs
  if (context.kernels() == Kernels::local) multiply_with_tiles_of_recorded_gpus();
  context.finish();
  expect_every_kernel_of("gemm");
}

TEST_P(Simulated, UpdatesAndCopies) {
  for (const auto [m, n] : {std::array<std::size_t, 2>{1, 1}, {8, 7}, {37, 3}, {2, 70}, {67, 35}}) {
    const HostMatrix values = random_matrix(random, type, m, n);
    const DeviceMatrix x(type, random_matrix(random, type, m, 1), exact_placement(random, true),
                         context);
    const DeviceMatrix y(type, random_matrix(random, type, n, 1), exact_placement(random, true),
                         context);
    const DeviceMatrix a(type, HostMatrix(m, n), exact_placement(random, false), context);
    const DeviceMatrix from(type, values, exact_placement(random, true), context);
    rank1_update(context, 2, x, y, a);
    add(context, 2, from, 3, x, a);
    add(context, 2, y.transposed(), 1, a, a);
    row_dots(context, a, from, DeviceMatrix(type, HostMatrix(m, 1), {}, context));
    set_identity(context, a);
    copy(context, from, a);
    EXPECT_EQ(a.read(), values);
  }
  const DeviceMatrix x(type, random_matrix(random, type, 3, 1), {}, context);
  const DeviceMatrix y(type, random_matrix(random, type, 259, 1), {}, context);
  rank1_update(context, 2, x, y, DeviceMatrix(type, HostMatrix(3, 259), {}, context));  // no gaps
  context.finish();
  expect_every_kernel_of("rank1");
  expect_every_kernel_of("copy");
  expect_every_kernel_of("add");
}

class SimulatedSolver : public Simulated {
 protected:
  HostMatrix regular_matrix(std::size_t n) {
    return rounded(random_matrix(random, type, n, n) + Number(n) * identity(n), type);
  }

  DeviceMatrix place(const HostMatrix& values, bool is_input, std::size_t batch = 1) {
    return {type, std::vector(batch, values), exact_placement(random, is_input), context};
  }

  void expect_inverse(std::size_t n, std::size_t batch = 1, const InvertOptions& options = {}) {
    const HostMatrix values = regular_matrix(n);
    const DeviceMatrix x = place(values, false, batch);
    invert_batch(context, place(values, true, batch), x, options);
    for (const HostMatrix& each : x.read_batch())
      EXPECT_LT(relative_error(each, inverse_of(values)), 1e-4) << n;
  }

  void expect_solution(const HostMatrix& a, std::size_t sides, std::size_t batch = 1) {
    const HostMatrix b = random_matrix(random, type, a.rows(), sides);
    const DeviceMatrix x = place(b, false, batch);
    const DeviceMatrix signs(type, HostMatrix(batch, 1), {}, context);
    solve(context, place(a, true, batch), place(b, true, batch), x, {.det_sign = signs});
    for (const HostMatrix& each : x.read_batch())
      EXPECT_LT(relative_error(each, inverse_of(a) * b), 1e-4) << a.rows();
  }
};

TEST_P(SimulatedSolver, InversesAndSolutions) {
  expect_inverse(1);
  expect_inverse(3, 19);
  expect_inverse(17, 2);
  expect_inverse(33);
  expect_solution(regular_matrix(13), 2, 2);
  expect_solution(regular_matrix(37), 9);
  // The second attempt, and the rounds that rule out a singular matrix.
  expect_solution(wilkinson(15), 1, 9);
  const DeviceMatrix singular = place({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, false, 2);
  EXPECT_THROW(invert(context, singular, singular), SingularError);

  if (context.kernels() == Kernels::local) {
    // So that small matrices are blocked, with panels in registers and then in memory.
    for (const plan::Count limit : {64, 16}) {
      Internals(context).limit_groups(limit);
      expect_inverse(limit == 64 ? 67 : 19);
    }
  }
  expect_every_kernel_of("solve", "elimination");
}

TEST_P(SimulatedSolver, DefiniteMatrices) {
  const auto definite = [&](std::size_t n) {
    const HostMatrix half = regular_matrix(n);
    return rounded(half + conjugated(transposed(half)), type);
  };
  const auto expect_right = [&](std::size_t n, std::size_t batch) {
    const HostMatrix a = definite(n), b = random_matrix(random, type, n, 2);
    const DeviceMatrix inverse = place(a, false, batch), x = place(b, false, batch);
    invert(context, place(a, true, batch), inverse, {.positive_definite = true});
    EXPECT_LT(relative_error(inverse.read_batch().back(), inverse_of(a)), 1e-4) << n;
    solve(context, factor(context, place(a, true), {.positive_definite = true}), place(b, true), x);
    EXPECT_LT(relative_error(x.read_batch().back(), inverse_of(a) * b), 1e-4) << n;
  };
  expect_right(3, 9);
  expect_right(13, 2);
  expect_right(35, 1);
  if (context.kernels() == Kernels::local) {
    Internals(context).limit_groups(16);
    expect_right(19, 1);
  }
  expect_every_kernel_of("positive-definite", "elimination");
}

TEST_P(SimulatedSolver, UpdatedInverses) {
  // Several teams in a work-group, a ragged last vector, and on a GPU's kernels several tiles.
  const std::size_t largest = context.kernels() == Kernels::local ? 257 : 35;
  for (const std::size_t n : {std::size_t{3}, std::size_t{19}, largest}) {
    const std::size_t batch = n == largest ? 1 : 3;
    const HostMatrix x = random_matrix(random, type, n, 1), y = conjugated(x);
    const DeviceMatrix inverse = place(identity(n), false, batch);
    const Matrix<float> reports(context, batch, 3);
    update_inverse(context, 1, place(x, true, batch), place(y, true), 1, inverse,
                   {reports.buffer()});
    const Number denominator = Number(1) + (transposed(y) * x)(0, 0);
    EXPECT_LT(relative_error(inverse.read_batch().back(),
                             identity(n) - (Number(1) / denominator * x) * transposed(y)),
              1e-5);
  }
}

TEST_P(SimulatedSolver, Refinement) {
  expect_inverse(5, 2, {.refine = true});
  expect_every_kernel_of("refine");
}

TEST_P(SimulatedSolver, SingularValues) {
  // Several teams in a work-group; and, on a GPU's kernels, two blocks of rows.
  for (const auto& a : {random_matrix(random, type, 11, 6), random_matrix(random, type, 2051, 2)}) {
    long double squares = 0;
    for (const Number element : a) squares += std::norm(element);
    long double found = 0;
    for (const double value : singular_values(context, place(a, true))) found += value * value;
    EXPECT_NEAR(static_cast<double>(found / squares), 1, 1e-5);
  }
  EXPECT_TRUE(built.contains("svd/bidiagonalise.cl") && built.contains("svd/bisect.cl"));
}

std::string simulation_label(const testing::TestParamInfo<Simulation>& info) {
  return std::string(name_of(info.param.family)) + '_' + type_label({info.param.type, 0}) +
         (info.param.emulated ? "_emulated" : "");
}

INSTANTIATE_TEST_SUITE_P(Families, Simulated, testing::ValuesIn(simulations(true)),
                         simulation_label);
INSTANTIATE_TEST_SUITE_P(Families, SimulatedSolver, testing::ValuesIn(simulations(false)),
                         simulation_label);

void multiply_with_fault(std::string_view right, std::string_view wrong) {
  const Context context({.kernels = Kernels::local});
  Internals(context).skip_self_tests();
  Internals(context).edit_sources([&](const plan::KernelSpec&, std::string& source) {
    const std::size_t at = source.find(right);
    ASSERT_NE(at, std::string::npos);
    source.replace(at, right.size(), wrong);
  });
  const DeviceMatrix a(Type::float32, HostMatrix(13, 13, 1), {}, context);
  const DeviceMatrix c(Type::float32, HostMatrix(13, 13), {}, context);
  gemm(context, 1, a, a, 0, c);
  context.finish();
}

TEST(Planted, MissingBarrier) { multiply_with_fault("barrier(CLK_LOCAL_MEM_FENCE);", ""); }
TEST(Planted, MissingEdgeCheck) { multiply_with_fault("lane < count ?", "true ?"); }

}  // namespace
}  // namespace cltile::test

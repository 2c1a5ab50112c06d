// Triangles of products, as CPUs of other widths and core counts divide them.
#include "tests/shapes/cpus.hpp"
#include "tests/support/exact.hpp"

namespace cltile::test {
namespace {

// Bands of columns, bands that are cut across too, and a narrow X that is not packed.
TEST(TriangleShapes, AreExactOnManyCores) {
  constexpr Type type = Type::float32;
  Random random(5);
  for (const Cpu cpu : {avx2, Cpu{8, 12}, Cpu{8, 61}}) {
    const Context context = posing_as(cpu);
    for (const auto [n, k] : {std::array<std::size_t, 2>{331, 300}, {45, 3100}}) {
      const HostMatrix values = integer_matrix(random, type, n, k);
      const HostMatrix product = values * transposed(values);
      const DeviceMatrix a(type, values, {}, context), c(type, HostMatrix(n, n, 1), {}, context);
      gemm(context, 3, a, a.transposed(), 1, c);
      symmetric_rank_k_update(context, -1, a, 1, c, Triangle::upper);
      symmetric_rank_k_update(context, -1, a, 1, c, Triangle::lower);
      HostMatrix expected = Number(2) * product + HostMatrix(n, n, 1);
      for (std::size_t i = 0; i < n; ++i) expected(i, i) -= product(i, i);
      EXPECT_TRUE(c.read() == expected) << n << " on " << cpu.cores << " cores";
    }
  }
}

}  // namespace
}  // namespace cltile::test

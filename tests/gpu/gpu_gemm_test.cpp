// The GPU kernels on this machine's device: the sub-group family where it runs, else the local one.
#include "host/ops/gemm/plan_gpu.hpp"
#include "host/plan/gpu_pace.hpp"
#include "host/plan/gpu_tiles.hpp"
#include "host/plan/recorded_gpus.hpp"
#include "host/runtime/tuning_file.hpp"
#include "tests/gpu/pinned.hpp"
#include "tests/support/products.hpp"

#include "host/internals.hpp"

namespace cltile::test {
namespace {

using Sides = std::array<std::size_t, 3>;

const Context& gpu_context() {
  static const Context context(
      {.kernels = find_device().facts.subgroup_sizes.empty() ? Kernels::local : Kernels::subgroup});
  return context;
}

// Those of any recorded GPU that has this context's family, and its kind of arithmetic for `type`.
std::vector<plan::GpuTile> tiles_to_test(Type type, const Context& context) {
  const plan::Target& own = Internals(context).target();
  std::vector<plan::GpuTile> tiles;
  const auto add = [&](const plan::GpuTile& tile) {
    const bool has_its_engine =
        tile.engine == 0 ||
        (own.facts->matrix_engine && tile.subgroup == plan::narrowest_subgroup(*own.facts));
    const bool runs_here = tile.group_size() <= own.max_group_size && has_its_engine &&
                           (tile.subgroup > 0) == (own.family == Kernels::subgroup);
    if (runs_here && std::ranges::count(tiles, tile) == 0) tiles.push_back(tile);
  };
  for (const plan::RecordedGpu& gpu : plan::recorded_gpus) {
    const DeviceFacts facts = gpu.facts();
    plan::Target target = plan::make_target(facts);
    if (target.emulates(type) != own.emulates(type)) continue;
    for (const plan::GpuTile& tile : plan::tile_ladder(target, type)) add(tile);
    if (!tests_everything()) continue;
    if (!target.emulates(type)) {
      for (const plan::Blocking& tile : plan::candidate_blockings(target, type)) add({tile});
    }
    target.family = Kernels::local;
    for (const plan::GpuTile& tile : plan::tile_ladder(target, type)) add(tile);
  }
  // Each costs seconds to compile, so a quick run gives the other types only one.
  if (!tests_everything() && type != Type::float32) tiles.resize(1);
  return tiles;
}

// Aligned operands take the vector loads, and the rest have random offsets and strides.
void expect_tile_to_be_right(const Context& context, Type type, const plan::GpuTile& tile) {
  SCOPED_TRACE(runtime::describe(tile));
  const Pinned pinned(context, type, tile);
  Random random(5);
  const auto rows = static_cast<std::size_t>(tile.rows());
  const auto cols = static_cast<std::size_t>(tile.cols());
  const bool every_layout =
      tile.subgroup == 0 || (type == Type::float32 && tile.registers == 0) || tests_everything();
  for (int layouts = 0; layouts < 4; layouts += every_layout ? 1 : 3) {
    const std::size_t ragged = 1 + random() % 7;
    for (const bool aligned : {true, false}) {
      ProductCase product =
          aligned ? random_product(random, type, rows + 4, cols + 4, 36)
                  : random_product(random, type, rows - ragged, cols + ragged, 16 + ragged, 2);
      if (aligned) product.a = product.b = product.c = {};
      product.a.layout = layouts / 2 == 0 ? col_major : row_major;
      product.b.layout = layouts % 2 == 0 ? col_major : row_major;
      product.c.layout = col_major;
      ASSERT_TRUE(product_is_right(random, product, context));
    }
  }
}

class GpuTiles : public testing::TestWithParam<Type> {};

TEST_P(GpuTiles, EveryOneIsRight) {
  const auto tiles = tiles_to_test(GetParam(), gpu_context());
  ASSERT_FALSE(tiles.empty());
  for (const plan::GpuTile& tile : tiles) expect_tile_to_be_right(gpu_context(), GetParam(), tile);
}

INSTANTIATE_TEST_SUITE_P(Types, GpuTiles, testing::ValuesIn(tested_types()), type_label);

TEST(GpuTilesSlow, EveryEmulatedOneIsRight) {
  const Context context({.kernels = gpu_context().kernels(), .emulate_double = true});
  for (const Type type : {Type::float64, Type::complex128}) {
    for (const plan::GpuTile& tile : tiles_to_test(type, context)) {
      expect_tile_to_be_right(context, type, tile);
    }
  }
}

class GpuGemm : public testing::Test {
 protected:
  ~GpuGemm() override { Internals(context).tuning() = {}; }

  plan::GemmPlan plan_for(Sides sides, std::size_t batch = 1) const {
    const auto [m, n, k] = sides;
    const auto packed = [&](std::size_t rows, std::size_t cols) {
      return plan::Shape::column_major(rows, cols, batch);
    };
    return plan::plan_gemm(Internals(context).target(),
                           {Type::float32, packed(m, k), packed(k, n), packed(m, n)});
  }

  void expect_right(Sides sides, std::size_t batch = 1) {
    for (int round = 0; round < 4; ++round) {
      const auto [m, n, k] = sides;
      ASSERT_TRUE(
          product_is_right(random, random_product(random, Type::float32, m, n, k, batch), context));
    }
  }

  void shorten_launches() const {
    Internals(context).tuning() = {.family = context.kernels(), .launch_seconds = 1e-9};
  }

  const Context& context = gpu_context();
  Random random{7};
};

TEST_F(GpuGemm, BothSidesOfEachThresholdAreRight) {
  constexpr std::size_t depth = plan::tiny_gemm_depth, thin = plan::thin_gemm_side;
  const std::vector<std::pair<Sides, Sides>> thresholds{
      {{12, 12, depth}, {12, 12, depth + 1}}, {{12, 12, 9}, {13, 12, 9}},
      {{70, thin, 33}, {70, thin + 1, 33}},   {{thin, 70, 33}, {thin + 1, 70, 33}},
      {{300, 1, 70}, {300, 2, 70}},           {{1, 300, 70}, {2, 300, 70}}};
  for (const auto& [below, above] : thresholds) {
    EXPECT_FALSE(plan_for(below).product.kernel == plan_for(above).product.kernel);
    expect_right(below, 2);
    expect_right(above, 2);
  }
  // Around one sub-group's block, and one panel.
  for (const Sides sides : {Sides{31, 64, 15}, {32, 16, 16}, {33, 17, 17}, {64, 15, 1}}) {
    expect_right(sides);
  }
}

TEST_F(GpuGemm, SplitsOfKAreRight) {
  for (const Sides sides : {Sides{20, 20, 256}, {33, 17, 1001}, {2, 2, 20001}, {1, 9, 3000}}) {
    EXPECT_GT(plan_for(sides).cut.parts, 1);
    expect_right(sides);
  }
  EXPECT_EQ(plan_for({20, 20, 255}).cut.parts, 1);
  expect_right({20, 20, 255});
}

TEST_F(GpuGemm, ThinProductsAreRightForEveryShareOfAGroup) {
  for (const std::size_t k : {1, 7, 9, 17, 33, 70, 130}) {
    expect_right({150, 1 + k % 7, k});
    expect_right({1 + k % 7, 150, k});
    expect_right({1 + k % 19, 3, 65 + k}, 3);
  }
}

TEST_F(GpuGemm, DeepBatchesOfSmallProductsAreRight) {
  const auto deep_enough =
      static_cast<std::size_t>(plan::busy_work_items(Internals(context).target()));
  for (const Sides sides :
       {Sides{2, 2, 2}, {3, 3, 3}, {4, 4, 4}, {5, 7, 6}, {9, 3, 20}, {18, 13, 7}, {35, 33, 5}}) {
    const std::size_t batch = 9 + 8 * deep_enough / (sides[0] * sides[1]);
    EXPECT_EQ(plan_for(sides, batch).product.kernel.file(), "gemm/squares.cl");
    expect_right(sides, batch);
  }
  for (const Type type : tested_types()) {
    if (type == Type::float32 || (!tests_everything() && type != Type::complex64)) continue;
    for (int round = 0; round < 4; ++round) {
      EXPECT_TRUE(product_is_right(random, random_product(random, type, 7, 5, 5, deep_enough / 4),
                                   context));
    }
  }
}

TEST_F(GpuGemm, WorkCutIntoShortLaunchesIsRight) {
  shorten_launches();
  for (const Sides sides : {Sides{150, 70, 300}, {200, 3, 2000}, {5, 5, 5}}) {
    EXPECT_EQ(plan_for(sides).product.groups_at_once, 1);
    expect_right(sides, sides[0] == 5 ? 40 : 1);
  }
}

TEST_F(GpuGemm, EqualCallsGiveEqualBits) {
  for (const std::size_t n : {2, 24}) {
    const DeviceMatrix x(Type::float32, random_matrix(random, Type::float32, 5000, n), {}, context);
    const DeviceMatrix c(Type::float32, HostMatrix(n, n), {}, context);
    gemm(context, 1, x.transposed(), x, 0, c);
    const HostMatrix first = c.read();
    for (int round = 0; round < 5; ++round) {
      gemm(context, 1, x.transposed(), x, 0, c);
      EXPECT_EQ(c.read(), first);
    }
  }
}

TEST_F(GpuGemm, StridedVectorsServeAsOperands) {
  constexpr std::size_t n = 40;
  const HostMatrix x = random_matrix(random, Type::float32, n, 1);
  const DeviceMatrix spaced(Type::float32, x, {.layout = row_major, .padding = 2}, context);
  const DeviceMatrix c(Type::float32, HostMatrix(n, n), {}, context);
  gemm(context, 1, spaced, spaced.transposed(), 0, c);
  EXPECT_EQ(c.read(), rounded(x * transposed(x), Type::float32));
}

// With a(i, p) = i % 3 + p % 2 and b(p, j) = j % 5, every sum is an exact float.
TEST_F(GpuGemm, SlowBlocksOfCAreRightWhereItsPartsOutgrowScratch) {
  constexpr std::size_t n = 1100, k = 2048;
  shorten_launches();
  const auto shape = [](std::size_t rows, std::size_t cols) {
    return plan::Shape::column_major(rows, cols);
  };
  ASSERT_TRUE(plan::gemm_block(Internals(context).target(),
                               {Type::float32, shape(n, k), shape(k, n), shape(n, n)}));
  const Matrix<float> a(context, n, k), b(context, k, n), c(context, n, n);
  std::ranges::generate(a.map(), [at = 0U]() mutable {
    const std::size_t index = at++;
    return static_cast<float>(index / k % 3 + index % 2);
  });
  std::ranges::generate(b.map(), [at = 0U]() mutable { return static_cast<float>(at++ % n % 5); });
  gemm(context, 1, a, b, 0, c);
  const std::vector<float> sums = c.download();
  for (std::size_t at = 0; at < sums.size(); ++at) {
    ASSERT_EQ(sums[at], (at / n % 3 * k + k / 2) * (at % n % 5)) << at;
  }
  EXPECT_LE(context.scratch_size(), plan::gemm_scratch_limit);
}

}  // namespace
}  // namespace cltile::test

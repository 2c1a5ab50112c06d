// The matrix engine's kernels, on a runtime with Intel's sub-groups and intel_built_ins.cl.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cltile/fallback.hpp>
#include <fstream>
#include <iterator>
#include <set>

#include "host/internals.hpp"
#include "host/ops/gemm/plan.hpp"
#include "host/plan/gpu_tiles.hpp"
#include "tests/gpu/pinned.hpp"
#include "tests/support/places.hpp"
#include "tests/support/products.hpp"
#include "tests/support/scoped_variable.hpp"

#ifdef CLTILE_WITH_BENCHMARKS
#include "bench/peers/limits.hpp"
#endif

namespace cltile::test {
namespace {

using testing::HasSubstr;

struct Imitated {
  unsigned subgroup;
  bool block_io_2d;
};

/// One text to replace in each of the engine's programs.
struct Edit {
  std::string from, to;
};

// Gives `context` a matrix engine. The result holds the files of the engine's kernels that it
// builds.
std::shared_ptr<std::set<std::string_view>> imitate(const Context& context, Imitated gpu,
                                                    const Edit& edit = {}) {
  DeviceFacts& facts = Internals(context).facts();
  facts.subgroup_sizes = {gpu.subgroup, 32};
  facts.matrix_engine = true;
  facts.block_io_2d = gpu.block_io_2d;
  facts.local_memory = 128 * plan::kibibyte;
  std::ifstream file(place("SOURCE_FOLDER", CLTILE_SOURCE_FOLDER) +
                     "/tests/gpu/intel_built_ins.cl");
  const std::string built_ins = fmt::format("#define NARROWEST {}\n{}", gpu.subgroup,
                                            std::string(std::istreambuf_iterator<char>(file), {}));
  auto built = std::make_shared<std::set<std::string_view>>();
  Internals(context).edit_sources([=](const plan::KernelSpec& kernel, std::string& source) {
    if (kernel.file().find("/engine") == std::string_view::npos) return;
    built->insert(kernel.file());
    source.insert(0, built_ins);
    // With a copy of the built-ins for each turn of their loops, a program takes minutes to build.
    for (const auto& [from, to] : {Edit{R"(_Pragma("unroll"))", R"(_Pragma("unroll 1"))"}, edit}) {
      if (!from.empty()) source.replace(source.find(from), from.size(), to);
    }
  });
  return built;
}

constexpr Imitated arc{8, false}, xe2_without_2d{16, false}, xe2{16, true};

class MatrixEngine : public testing::Test {
 protected:
  void SetUp() override {
    if (!context.facts().intel_subgroups || context.facts().kind != DeviceKind::cpu) {
      GTEST_SKIP() << "needs Intel's CPU runtime";
    }
  }

  static Context subgroup_context() {
    return Context(
        {.kernels = find_device().facts.intel_subgroups ? Kernels::subgroup : Kernels::local});
  }

  plan::GpuTile largest_tile() const {
    return *plan::tile_ladder(Internals(context).target(), Type::float16).begin();
  }

  // What the built-in functions print. The product must be right.
  std::string rules_broken_by(const ProductCase& product) {
    testing::internal::CaptureStdout();
    const testing::AssertionResult result = product_is_right(random, product, context);
    std::string printed = testing::internal::GetCapturedStdout().substr(0, 200);
    EXPECT_TRUE(result);
    return printed;
  }

  ProductCase product_of(std::size_t m, std::size_t n, std::size_t k, int layouts,
                         std::size_t batch = 1) {
    ProductCase product = random_product(random, Type::float16, m, n, k, batch);
    product.a.layout = layouts / 2 == 0 ? col_major : row_major;
    product.b.layout = layouts % 2 == 0 ? row_major : col_major;
    product.c.layout = col_major;
    return product;
  }

  // Pads each leading dimension to 16 bytes. Blocks then start anywhere in a cache line.
  ProductCase aligned_product(std::size_t m, std::size_t n, std::size_t k, int layouts,
                              std::size_t batch = 1) {
    ProductCase product = product_of(m, n, k, layouts, batch);
    const auto align = [&](Placement& placement, std::size_t rows, std::size_t cols) {
      placement = {.layout = placement.layout,
                   .offset = 2 * (random() % 20),
                   .padding = -(placement.layout == col_major ? rows : cols) % 8};
    };
    align(product.a, m, k);
    align(product.b, k, n);
    return product;
  }

  // Quick runs take two pairs of layouts, in which each operand lies both ways.
  static std::vector<int> layouts_to_test() {
    return tests_everything() ? std::vector{0, 1, 2, 3} : std::vector{0, 3};
  }

  void expect_local_tile_to_be_right(const plan::GpuTile& tile, int layouts) {
    const Pinned pinned(context, Type::float16, tile);
    const auto rows = static_cast<std::size_t>(tile.rows());
    const auto cols = static_cast<std::size_t>(tile.cols());
    EXPECT_EQ(rules_broken_by(aligned_product(rows, cols, 96, layouts)), "");
    EXPECT_EQ(rules_broken_by(aligned_product(rows + 3, 21, 64, layouts)), "");
    EXPECT_EQ(rules_broken_by(product_of(37, cols + 5, 71, layouts, 2)), "");
    for (int round = 0; round < 8; ++round) {
      const std::size_t m = 2 + random() % 20, n = 2 + random() % 20, k = 2 + random() % 70;
      EXPECT_EQ(rules_broken_by(product_of(m, n, k, layouts)), "");
    }
  }

  Context context = subgroup_context();
  Random random{13};
};

class MatrixEngineAtEachSize : public MatrixEngine, public testing::WithParamInterface<Imitated> {};

TEST_P(MatrixEngineAtEachSize, TilesThroughLocalMemoryAreRight) {
  const auto built = imitate(context, GetParam());
  const auto tiles = plan::candidate_blockings(Internals(context).target(), Type::float16);
  for (const int layouts : layouts_to_test()) {
    for (const plan::Blocking& tile : tiles) {
      const bool is_quick_choice = tile == (layouts == 0 ? tiles.front() : tiles.back());
      if (is_quick_choice || tests_everything()) expect_local_tile_to_be_right({tile}, layouts);
    }
  }
  EXPECT_THAT(*built, testing::ElementsAre("gemm/engine_local.cl"));
}

#ifdef CLTILE_WITH_BENCHMARKS
// It checks the count of multiply-adds before it gives a rate.
TEST_P(MatrixEngineAtEachSize, SlowTheBenchmarksMeasureItsLimit) {
  EXPECT_EQ(benchmark::measure_limits(context).half_gflops, std::nullopt);
  const auto built = imitate(context, GetParam());
  EXPECT_THAT(benchmark::measure_limits(context).half_gflops, testing::Optional(testing::Gt(0)));
  EXPECT_THAT(*built, testing::ElementsAre("limits/engine.cl"));
}
#endif

INSTANTIATE_TEST_SUITE_P(Lanes, MatrixEngineAtEachSize, testing::Values(arc, xe2_without_2d),
                         [](const auto& gpu) { return std::to_string(gpu.param.subgroup); });

TEST_F(MatrixEngine, BlockReadsAreRightForEveryStartAndEdge) {
  const auto built = imitate(context, xe2);
  const Pinned pinned(context, Type::float16, largest_tile());
  for (const int layouts : layouts_to_test()) {
    for (int round = 0; round < 6; ++round) {
      // Lines that run along k may be odd in number. A k that is odd there is finished by gathers.
      const std::size_t m = 96 + random() % 20 * (layouts / 2 == 0 ? 2 : 1);
      const std::size_t n = 64 + random() % 10 * (layouts % 2 == 0 ? 2 : 1);
      EXPECT_EQ(rules_broken_by(aligned_product(m, n, 64 + random() % 50, layouts)), "");
    }
    EXPECT_EQ(rules_broken_by(aligned_product(258, 130, 64, layouts)), "");
    EXPECT_EQ(rules_broken_by(aligned_product(96, 64, 600, layouts)), "");  // k is split
    ProductCase odd_items = aligned_product(96, 64, 64, layouts, 2);
    odd_items.a.batch_gap = 1;  // which the planner does not see
    EXPECT_EQ(rules_broken_by(odd_items), "");
  }
  EXPECT_THAT(*built, testing::ElementsAre("gemm/engine_2d.cl"));
}

TEST_F(MatrixEngine, OperandsThatDoNotSuitBlockReadsGoThroughLocalMemory) {
  imitate(context, xe2);
  const auto file_for = [&](plan::Count m, plan::Count ld, plan::Count offset) {
    plan::Shape a = plan::Shape::column_major(ld, 2048).block(offset, 0, m, 2048);
    const plan::GemmProblem problem{Type::float16, a, plan::Shape::column_major(2048, 2048),
                                    plan::Shape::column_major(m, 2048)};
    return plan::plan_gemm(Internals(context).target(), problem).product.kernel.file();
  };
  EXPECT_EQ(file_for(2048, 2056, 2), "gemm/engine_2d.cl");
  EXPECT_EQ(file_for(2048, 2056, 1), "gemm/engine_local.cl");
  EXPECT_EQ(file_for(2048, 2052, 0), "gemm/engine_local.cl");
  EXPECT_EQ(file_for(2047, 2056, 0), "gemm/engine_local.cl");
}

TEST_F(MatrixEngine, AProductWithItsOwnTransposeIsExactlySymmetric) {
  imitate(context, xe2);
  const Pinned pinned(context, Type::float16, largest_tile());
  for (const std::size_t k : {72, 264}) {  // all of C, and one triangle with its image
    const HostMatrix values = random_matrix(random, Type::float16, k, 101);
    const DeviceMatrix x(Type::float16, values, {.offset = 6}, context);
    const DeviceMatrix c(Type::float16, HostMatrix(101, 101), {}, context);
    gemm(context, 1, x.transposed(), x, 0, c);
    const HostMatrix result = c.read();
    EXPECT_EQ(result, transposed(result));
    const HostMatrix bound = Number(0x1p-10) * (transposed(absolute(values)) * absolute(values));
    EXPECT_TRUE(is_within(result, transposed(values) * values, bound));
  }
}

TEST_F(MatrixEngine, ABrokenRuleIsReported) {
  imitate(context, xe2, {"#define CACHE_LINE 64", "#define CACHE_LINE 4"});
  Internals(context).skip_self_tests();
  const Pinned pinned(context, Type::float16, largest_tile());
  ProductCase product = aligned_product(96, 64, 64, 1);
  product.a.offset = 2;
  EXPECT_THAT(rules_broken_by(product), HasSubstr("broken rule"));
}

TEST_F(MatrixEngine, OneThatFlushesSubnormalsFailsItsSelfTestAndIsReplaced) {
  const ScopedVariable no_ban("CLTILE_NO_FALLBACK", ""), no_family("CLTILE_KERNELS", "");
  context = Context(ContextOptions{});
  Internals(context).use_family(Kernels::subgroup);
  imitate(context, arc,
          {"((const float*)&column)[k]",
           "(fabs(((const float*)&column)[k]) < 0x1p-14f ? 0 : ((const float*)&column)[k])"});
  EXPECT_EQ(rules_broken_by(product_of(70, 60, 50, 2)), "");
  ASSERT_EQ(fallbacks(context).size(), 1);
  EXPECT_EQ(fallbacks(context)[0].to, Kernels::local);
  EXPECT_THAT(fallbacks(context)[0].reason, HasSubstr("engine_local.cl failed its self-test"));
}

}  // namespace
}  // namespace cltile::test

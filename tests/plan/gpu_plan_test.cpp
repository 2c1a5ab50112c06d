// Plans for GPUs, from their facts alone.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cltile/error.hpp>
#include <cmath>
#include <random>

#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/elimination/plan.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/gemm/plan_pairs.hpp"
#include "host/ops/gemm/self_test.hpp"
#include "host/ops/rank1/plan.hpp"
#include "host/ops/refine/plan.hpp"
#include "host/ops/row_dots/plan.hpp"
#include "host/ops/svd/plan.hpp"
#include "host/ops/update_inverse/plan.hpp"
#include "host/plan/gpu_pace.hpp"
#include "host/plan/gpu_tiles.hpp"
#include "host/plan/recorded_gpus.hpp"
#include "host/runtime/tuning_file.hpp"

namespace cltile::plan {
namespace {

GemmProblem packed_product(Type type, Count m, Count n, Count k, Count batch = 1) {
  return {type, Shape::column_major(m, k, batch), Shape::column_major(k, n, batch),
          Shape::column_major(m, n, batch)};
}

Count define_of(const KernelSpec& kernel, std::string_view name) {
  const auto defines = kernel.defines();
  const auto define = std::ranges::find(defines, name, &Define::name);
  return define == defines.end() ? 0 : define->value;
}

double share_of_one_launch(const Launch& launch) {
  if (launch.groups_at_once == 0 || launch.groups_at_once > launch.groups) return 1;
  return static_cast<double>(launch.groups_at_once) / static_cast<double>(launch.groups);
}

class GpuPlans : public testing::TestWithParam<RecordedGpu> {
 protected:
  // Even in the logarithm.
  Count draw(Count most) {
    return std::llround(std::pow(most, std::uniform_real_distribution<>()(random)));
  }

  // Up to the largest that the device can hold, in any layout.
  GemmProblem draw_product(Type type) {
    const auto most = static_cast<Count>(facts.max_allocation / size_of(type));
    const Count batch = random() % 4 == 0 ? draw(1'000'000) : 1;
    const Count m = draw(std::min<Count>(most / batch, 100'000));
    const Count n = draw(std::min<Count>(most / batch / m, 100'000));
    const Count longest = most / batch / std::max(m, n);
    GemmProblem problem =
        packed_product(type, m, n, random() % 4 == 0 ? longest : draw(longest), batch);
    if (random() % 2 == 0) problem.a = Shape::column_major(problem.k(), m, batch).transposed();
    if (random() % 2 == 0) problem.b = Shape::column_major(n, problem.k(), batch).transposed();
    return problem;
  }

  // The first block that the front door would plan.
  GemmProblem first_block(GemmProblem problem) const {
    while (const auto most = gemm_block(target, problem)) {
      const Count m = std::min(problem.m(), most->rows), n = std::min(problem.n(), most->cols);
      const Count k = std::min(problem.k(), most->depth);
      const Count batch = std::min(problem.batch(), most->items);
      const GemmProblem block{problem.type, problem.a.block(0, 0, m, k).items(0, batch),
                              problem.b.block(0, 0, k, n).items(0, batch),
                              problem.c.block(0, 0, m, n).items(0, batch)};
      if (block.multiply_adds() >= problem.multiply_adds())
        throw std::logic_error("endless blocks");
      problem = block;
    }
    return problem;
  }

  std::vector<KernelSpec> catalogue_of(std::string_view operation, Type type) const {
    return ops::kernels_for(target, {&operation, 1}, {&type, 1});
  }

  template <class Plan>
  void expect_to_fit(const Plan& plan, const std::vector<KernelSpec>& catalogue) const {
    for (const Launch* launch : plan.launches()) {
      if (launch->groups == 0) continue;
      const KernelSpec& kernel = launch->kernel;
      EXPECT_LE(kernel.group_size(), facts.max_group_size) << kernel.file();
      EXPECT_LT(launch->groups, Count{1} << 32) << kernel.file();
      EXPECT_EQ(std::ranges::count(catalogue, kernel), 1)
          << kernel.file() << ' ' << kernel.build_options();
    }
  }

  // At a quarter of the true peak. An emulated multiply-add takes 45 instructions.
  double seconds_for(Type type, double multiply_adds) const {
    const double share = target.emulates(type)                         ? 1.0 / 45
                         : target.hardware_type(type) == Type::float64 ? GetParam().double_share
                                                                       : 1;
    return multiply_adds * (is_complex(type) ? 8 : 2) / (GetParam().float_gflops * 1e9 * share / 4);
  }

  const DeviceFacts facts = GetParam().facts();
  const Target target = make_target(facts);
  std::mt19937_64 random{3};
};

TEST_P(GpuPlans, ProductsFitTheDeviceAndTheCatalogue) {
  for (const Type type : all_types) {
    const auto catalogue = catalogue_of("gemm", type);
    for (int round = 0; round < 400 && !HasFailure(); ++round) {
      const GemmProblem problem = first_block(draw_product(type));
      if (multiplies_in_pairs(target, problem)) {
        expect_to_fit(plan_pair_gemm(target, problem), catalogue);
        continue;
      }
      const GemmPlan plan = plan_gemm(target, problem);
      expect_to_fit(plan, catalogue);
      EXPECT_LE(plan.sums_bytes + plan.workspace_bytes, gemm_scratch_limit);
      EXPECT_EQ(divide_up(problem.k(), plan.cut.part_depth), plan.cut.parts) << "an empty part";
    }
  }
}

TEST_P(GpuPlans, ALargeTriangleLaunchesLittleMoreThanHalfOfTheTiles) {
  for (const Region region : {Region::upper, Region::lower}) {
    GemmProblem problem = packed_product(Type::float32, 4096, 4096, 512);
    const Launch whole = plan_gemm(target, problem).product;
    problem.computed.coverage.region = region;
    const Launch triangle = plan_gemm(target, problem).product;
    EXPECT_EQ(triangle.kernel, whole.kernel);
    EXPECT_GT(triangle.groups, whole.groups / 2);
    EXPECT_LT(triangle.groups, whole.groups * 55 / 100);
  }
}

TEST_P(GpuPlans, DotsAndUpdatedInversesFitTheDeviceAndTheCatalogue) {
  for (const Type type : {Type::float32, Type::complex128}) {
    for (int round = 0; round < 50 && !HasFailure(); ++round) {
      const GemmProblem drawn = draw_product(type);
      expect_to_fit(plan_row_dots(target, {type, drawn.a, drawn.a}),
                    catalogue_of("row-dots", type));
      const Count n = draw(16000);
      const Count batch = inverse_updates_at_once(target, type, n, draw(256'000'000 / (n * n)));
      const InverseUpdatePlan plan = plan_inverse_update(target, type, n, batch);
      expect_to_fit(plan, catalogue_of("update-inverse", type));
      EXPECT_EQ(plan.tiles == 1, n <= 256);
      EXPECT_LE(plan.slots.element_count() * size_of(type), gemm_scratch_limit);
    }
  }
}

TEST_P(GpuPlans, LaunchesStayUnderTheHangCheck) {
  for (const Type type : all_types) {
    for (int round = 0; round < 400; ++round) {
      const GemmProblem problem = first_block(draw_product(type));
      const auto [launch, cut] = [&] {
        const GemmPlan plan = plan_gemm(target, problem);
        return std::pair(plan.product, plan.cut);
      }();
      const double share = share_of_one_launch(launch);
      // A few groups cannot use the whole device: each has one compute unit at best.
      const auto idle = static_cast<double>(
          divide_up(facts.compute_units, std::min(launch.groups_at_once, launch.groups)));
      ASSERT_GT(launch.groups_at_once, 0);
      ASSERT_LT(seconds_for(type, problem.multiply_adds() * share) * std::max(idle / 4, 1.0), 0.6)
          << name_of(type) << ' ' << problem.m() << "×" << problem.n() << "×" << problem.k()
          << " in " << cut.parts << " parts";
    }
  }
}

TEST_P(GpuPlans, TheEstimatedRateIsNearTheTrueOneWhateverTheDriverCounts) {
  const double gflops = 2e-9 * launch_budget(target, Type::float32) / Tuning().launch_seconds;
  EXPECT_LT(gflops, 1.1 * GetParam().float_gflops);
  EXPECT_GT(gflops, GetParam().float_gflops / 4);
}

TEST_P(GpuPlans, TilesFitLocalMemory) {
  for (const Type type : all_types) {
    for (const KernelSpec& kernel : catalogue_of("gemm", type)) {
      if (kernel.file() != "gemm/local.cl") continue;
      const auto value = [&](std::string_view name) { return define_of(kernel, name); };
      // As gemm/local_panel.cl lays a panel out, in vectors.
      const Count vector_bytes = value("WIDTH") * target.real_bytes(type);
      const Count runs = value("DEPTH") / value("WIDTH");
      const Count skews = 2 * runs * divide_up(128 / vector_bytes, runs);
      const Count line =
          value("DOWN") * value("VECTORS") + value("ACROSS") * value("COLUMNS") / value("WIDTH");
      const Count planes =
          value("EMULATED") == 2 ? target.planes(type) * 2 / 3 : target.planes(type);
      EXPECT_LE(2 * planes * (line * value("DEPTH") + skews) * vector_bytes, facts.local_memory)
          << kernel.build_options();
    }
  }
}

TEST_P(GpuPlans, InversionsFitTheDeviceAndTheCatalogue) {
  for (const Type type : all_types) {
    if (type == Type::float16) continue;
    const auto catalogue = catalogue_of("invert", type);
    const auto solvers = catalogue_of("solve", type);
    for (int round = 0; round < 200 && !HasFailure(); ++round) {
      const Count n = draw(8000);
      const Count batch = draw(64'000'000 / (n * n));
      for (const Goal goal : {Goal::goal_solution, Goal::goal_factors}) {
        expect_to_fit(plan_elimination(target, {type, goal, n, batch, draw(500)}), solvers);
      }
      const EliminationPlan plan = plan_elimination(target, {type, Goal::goal_inverse, n, batch});
      expect_to_fit(plan, catalogue);
      if (plan.whole.groups == 0) continue;
      const auto multiply_adds = static_cast<double>(n * n * n * plan.items);
      EXPECT_LT(seconds_for(type, multiply_adds * share_of_one_launch(plan.whole)), 0.6) << n;
    }
  }
}

TEST_P(GpuPlans, SingularValuesAndRefinementFitTheDeviceAndTheCatalogue) {
  for (const Type type : {Type::float32, Type::float64, Type::complex64, Type::complex128}) {
    const auto decompositions = catalogue_of("singular-values", type);
    const auto refinements = catalogue_of("refine", type);
    for (int round = 0; round < 50 && !HasFailure(); ++round) {
      const Count n = draw(4000);
      expect_to_fit(plan_singular_values(target, {type, n + draw(4000), n, 1}), decompositions);
      expect_to_fit(plan_refine(target, type, n, 1), refinements);
    }
  }
}

TEST_P(GpuPlans, SweepsFitTheDeviceAndTheCatalogue) {
  for (const Type type : all_types) {
    const auto updates = catalogue_of("rank1", type);
    const auto copies = catalogue_of("copy", type);
    for (int round = 0; round < 100 && !HasFailure(); ++round) {
      const Shape shape = draw_product(type).c;
      const SweepPlan update = plan_rank1(target, type, shape);
      expect_to_fit(update, updates);
      // Even the slowest of these GPUs moves 10 GB a second.
      const double bytes = 2.0 * static_cast<double>(shape.element_count() * size_of(type));
      const double bandwidth = std::max(1e10, GetParam().float_gflops * 1e9 / 50);
      EXPECT_LT(bytes * share_of_one_launch(update.launch) / bandwidth, 0.6);
      expect_to_fit(plan_fill(target, type, shape), copies);
      expect_to_fit(plan_copy(target, Type::float32, shape, type, shape), copies);
    }
  }
}

TEST_P(GpuPlans, ALongColumnIsCopiedInSharesAsLargeAsASquaresAre) {
  const auto plan_for = [&](const Shape& shape) {
    return plan_copy(target, Type::float32, shape, Type::float32, shape);
  };
  const SweepPlan column = plan_for(Shape::column_major(Count{8192} * 8192, 1));
  EXPECT_EQ(column.sweep.rows, 8);
  EXPECT_EQ(column.launch.groups, plan_for(Shape::column_major(8192, 8192)).launch.groups);
  // The kernel deals out rows only where there is one column.
  EXPECT_EQ(plan_for(Shape::column_major(1 << 25, 2)).sweep.rows, 1);
  EXPECT_EQ(plan_for(Shape::column_major(1 << 25, 1, 2)).sweep.rows, 1);
}

TEST_P(GpuPlans, LargeSquaresTakeTheLargestTileOfTheRightFamily) {
  const KernelSpec kernel =
      plan_gemm(target, packed_product(Type::float32, 4096, 4096, 4096)).product.kernel;
  EXPECT_EQ(define_of(kernel, "SUBGROUP"), GetParam().smallest_subgroup);
  const Count sums =
      define_of(kernel, "VECTORS") * define_of(kernel, "WIDTH") * define_of(kernel, "COLUMNS");
  const bool is_mobile = facts.vendor == Vendor::arm || facts.vendor == Vendor::qualcomm;
  const Count local_sums = facts.vendor == Vendor::nvidia ? 128
                           : facts.vendor == Vendor::amd  ? 64
                           : is_mobile                    ? 16
                                                          : 32;
  EXPECT_EQ(sums, facts.intel_subgroups ? 64 : local_sums);
  const bool is_arc_or_later = facts.intel_subgroups && facts.max_group_size == 1024;
  EXPECT_EQ(kernel.build_options().ends_with(" -cl-intel-256-GRF-per-thread"), is_arc_or_later);
}

TEST_P(GpuPlans, HalvesGoToTheMatrixEngineWhereThereIsOne) {
  const auto kernel_for = [&](Count n) {
    return plan_gemm(target, packed_product(Type::float16, n, n, n)).product.kernel;
  };
  for (const Count n : {100, 256, 1023, 2048}) {
    EXPECT_EQ(kernel_for(n).file().starts_with("gemm/engine"), facts.matrix_engine) << n;
    if (!facts.matrix_engine) continue;
    EXPECT_EQ(define_of(kernel_for(n), "SUBGROUP"), GetParam().smallest_subgroup);
  }
  EXPECT_EQ(kernel_for(2048).file() == "gemm/engine_2d.cl", facts.block_io_2d);
  EXPECT_NE(kernel_for(1023).file(), "gemm/engine_2d.cl");
}

// Or the kernel would be given up at its first use.
TEST_P(GpuPlans, ASelfTestReachesWhateverKernelAProductGets) {
  struct Step : fallback::PartialProduct {
    GemmPlan plan(const Target& target) const { return plan_gemm(target, problem()); }
  };
  for (int round = 0; round < 60; ++round) {
    const Type type = round % 3 == 0 ? Type::float32 : Type::float16;
    const Count batch = round % 4 == 0 ? draw(20'000) : 1, most = batch > 1 ? 70 : 3000;
    const Count m = 1 + draw(most), n = 1 + draw(most), k = 1 + draw(most);
    const auto operand = [&](Count rows, Count cols, bool is_transposed) {
      if (is_transposed) std::swap(rows, cols);
      const Count ld = random() % 4 == 0 ? rows : round_up(rows + draw(3000), 8);
      Shape shape = Shape::column_major(ld, cols, batch).block(0, 0, rows, cols);
      shape.offset = static_cast<Count>(random() % 2 * (random() % 50));
      shape.batch_step += static_cast<Count>(random() % 2);
      return runtime::Operand{nullptr, type, is_transposed ? shape.transposed() : shape};
    };
    const Step step{{{1, operand(m, k, random() % 2 == 0), operand(k, n, random() % 2 == 0), 0,
                      operand(m, n, false)}}};
    const GemmPlan plan = step.plan(target);
    EXPECT_TRUE(fallback::sample_for(step, target, plan.launches()))
        << plan.product.kernel.file() << ' ' << m << "×" << n << "×" << k << " in " << batch;
  }
}

TEST_P(GpuPlans, DeepBatchesThatWouldWasteMostOfATileGoInSquares) {
  for (const Count n : {3, 4, 7, 12, 20, 33, 36}) {
    const auto file_for = [&](Count batch) {
      return plan_gemm(target, packed_product(Type::float32, n, n, n, batch)).product.kernel.file();
    };
    EXPECT_EQ(file_for(100'000), "gemm/squares.cl") << n;
    EXPECT_NE(file_for(1), "gemm/squares.cl") << n;
  }
}

TEST_P(GpuPlans, DeepBatchesThatRunAlongKAndFillATileGoInTiles) {
  GemmProblem problem = packed_product(Type::float32, 64, 64, 64, 100'000);
  problem.a = problem.a.transposed();
  EXPECT_NE(plan_gemm(target, problem).product.kernel.file(), "gemm/squares.cl");
}

TEST_P(GpuPlans, SmallAndThinProductsStillFillTheDevice) {
  for (const auto [m, n, k] : {std::array<Count, 3>{512, 512, 512},
                               {188, 188, 47750},
                               {100, 100, 10000},
                               {2, 2, 8'000'000},
                               {1, 1029, 12544},
                               {4096, 6, 4096}}) {
    const Launch launch = plan_gemm(target, packed_product(Type::float32, m, n, k)).product;
    const Count least = facts.compute_units * (facts.vendor == Vendor::intel ? 8 : 64);
    EXPECT_GE(launch.groups * launch.kernel.group_size(), least) << m << "×" << n << "×" << k;
  }
}

TEST_P(GpuPlans, FitAnyLoweredGroupLimit) {
  for (const Count limit : {1, 16, 63, 64, 100, 128}) {
    Target lowered = target;
    lowered.max_group_size = limit;
    for (int round = 0; round < 50; ++round) {
      const GemmPlan plan = plan_gemm(lowered, draw_product(Type::float32));
      for (const Launch* launch : plan.launches()) EXPECT_LE(launch->kernel.group_size(), limit);
    }
  }
}

TEST_P(GpuPlans, ForcedFamiliesAreUsedOrRefused) {
  const Target local = make_target(facts, {.kernels = Kernels::local});
  EXPECT_EQ(plan_gemm(local, packed_product(Type::float32, 999, 999, 999)).product.kernel.file(),
            "gemm/local.cl");
  if (!facts.intel_subgroups) {
    EXPECT_THROW(make_target(facts, {.kernels = Kernels::subgroup}), Unsupported);
  }
}

TEST_P(GpuPlans, TheTunerStartsFromTheDefaultAndItsChoiceIsUsed) {
  const auto candidates = candidate_blockings(target, Type::float32);
  ASSERT_GE(candidates.size(), 4);
  EXPECT_EQ(candidates.front(), *tile_ladder(target, Type::float32).begin());
  for (const Blocking& candidate : candidates) {
    Tuning tuning{.family = target.family};
    tuning[Type::float32] = candidate;
    const Target tuned = make_target(facts, {}, &tuning);
    const KernelSpec kernel =
        plan_gemm(tuned, packed_product(Type::float32, 4096, 4096, 4096)).product.kernel;
    EXPECT_EQ(kernel.group_size(), GpuTile{candidate}.group_size());
    EXPECT_EQ(define_of(kernel, "COLUMNS"), candidate.columns);
    EXPECT_EQ(define_of(kernel, "VECTORS"), candidate.vectors);
    EXPECT_EQ(define_of(kernel, "DEPTH"), candidate.depth);
    EXPECT_EQ(define_of(kernel, "REGISTERS"), candidate.registers);
  }
}

TEST_P(GpuPlans, EveryCandidateSurvivesATuningFile) {
  for (const Type type : {Type::float32, Type::float16}) {
    for (const Blocking& candidate : candidate_blockings(target, type)) {
      const runtime::TuningEntry entry{
          .family = target.family, .type = type, .blocking = candidate};
      const auto stored = runtime::parse_tuning(runtime::format_tuning({&entry, 1}));
      EXPECT_EQ(runtime::tuning_for(stored, target)[type], candidate);
      EXPECT_EQ(candidate.engine, type == Type::float16 && facts.matrix_engine);
    }
  }
}

TEST(ReleasedTuning, KeepsAMeasuredGainButNotAFormerDefault) {
  const DeviceFacts facts = gpu_for_compiler_target("arl-h")->facts();
  const auto applies = [&](Type type, Count vectors, Count depth, Count across) {
    const Blocking tile{.width = 1,
                        .vectors = vectors,
                        .columns = 16,
                        .depth = depth,
                        .down = 2,
                        .across = across,
                        .subgroup = 8};
    const runtime::TuningEntry entry{.family = Kernels::subgroup, .type = type, .blocking = tile};
    return runtime::tuning_for({&entry, 1}, make_target(facts))[type].has_value();
  };
  EXPECT_TRUE(applies(Type::float32, 4, 16, 4));
  EXPECT_FALSE(applies(Type::float32, 4, 16, 2));
  EXPECT_FALSE(applies(Type::float16, 2, 8, 4));  // which would leave the matrix engine idle
}

INSTANTIATE_TEST_SUITE_P(Recorded, GpuPlans, testing::ValuesIn(recorded_gpus), [](const auto& gpu) {
  std::string label(gpu.param.name);
  std::erase_if(label, [](char letter) { return !std::isalnum(letter); });
  return label;
});

}  // namespace
}  // namespace cltile::plan

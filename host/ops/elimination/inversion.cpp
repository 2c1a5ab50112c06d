#include "host/ops/elimination/inversion.hpp"

#include "host/fallback/route.hpp"
#include "host/ops/elimination/self_test.hpp"

namespace cltile::ops {
namespace {

// One of the two is filled in.
struct InvertPlan {
  plan::InvertMethod method;
  plan::WholeInvertPlan whole{};
  plan::LargeInvertPlan large{};

  auto launches() const {
    const auto blocked = large.launches();
    std::array<const plan::Launch*, std::tuple_size_v<decltype(blocked)> + 1> all{&whole.launch};
    std::ranges::copy(blocked, all.begin() + 1);
    return all;
  }
};

struct ReportedInversion : fallback::Inversion {
  /// Null in a self-test.
  const ReportTargets* reports = nullptr;

  plan::InvertProblem problem(bool over_gemm) const {
    return {a.type, a.shape.rows, a.shape.batch, over_gemm};
  }
  ReportTargets targets(const runtime::Lease& nowhere) const {
    return reports != nullptr ? *reports : ReportTargets{nowhere, nullptr, {}};
  }
};

// CLBlast has no inverse, so the last resort is our blocked elimination over its gemm.
struct InvertOverClblastStep : ReportedInversion {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  plan::LargeInvertPlan plan(const plan::Target& target) const {
    return plan::plan_large_invert(target, problem(true));
  }
  void launch(Call& call, const plan::LargeInvertPlan& plan) const {
    enqueue_large_inversion(call, plan, a, x, targets(call.scratch(0)), GemmBy::clblast);
  }
};

struct InvertStep : ReportedInversion {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  InvertPlan plan(const plan::Target& target) const {
    const plan::InvertProblem own = problem(false);
    const plan::InvertMethod method = plan::choose_invert_method(target, own);
    if (method == plan::InvertMethod::large) {
      return {.method = method, .large = plan::plan_large_invert(target, own)};
    }
    const bool is_tiny = method == plan::InvertMethod::tiny;
    return {method,
            is_tiny ? plan::plan_tiny_invert(target, own) : plan::plan_small_invert(target, own)};
  }

  void launch(Call& call, const InvertPlan& plan) const {
    const auto nowhere = call.scratch(0);
    const ReportTargets to = targets(nowhere);
    const plan::WholeInvertPlan& whole = plan.whole;
    const auto launch_whole = [&](const auto&... rest) {
      call.launch(whole.launch, a, x, to.host, to.device, to.wanted, rest..., whole.rounds);
    };
    if (plan.method == plan::InvertMethod::large) {
      enqueue_large_inversion(call, plan.large, a, x, to, GemmBy::first_that_works);
    } else if (plan.method == plan::InvertMethod::tiny) {
      launch_whole();
    } else if (whole.local_bytes > 0) {
      launch_whole(runtime::LocalMemory{whole.local_bytes}, whole.team_size, whole.team_bytes,
                   whole.ledger_bytes);
    } else {
      launch_whole(call.scratch(whole.workspace_bytes), whole.team_size, whole.team_bytes,
                   whole.ledger_bytes);
    }
  }

  void run_on_clblast(Call& call) const { fallback::run(call, InvertOverClblastStep{*this}); }
};

}  // namespace

void enqueue_inversion(Call& call, const Operand& a, const Operand& x,
                       const ReportTargets& reports) {
  fallback::run(call, InvertStep{{{a, x}, &reports}});
}

}  // namespace cltile::ops

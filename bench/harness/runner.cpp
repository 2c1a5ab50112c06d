#include "bench/harness/runner.hpp"

#include <cltile/error.hpp>

#include "bench/harness/facts.hpp"
#include "bench/harness/steadiness.hpp"
#include "bench/peers/cltile.hpp"
#include "bench/peers/limits.hpp"
#include "bench/reports/outputs.hpp"

namespace cltile::benchmark {
namespace {

std::vector<Case> cases_for(const Settings& settings, const DeviceFacts& facts) {
  if (settings.rounds == 0) throw InvalidArgument("--rounds must be at least 1");
  Selection selection = settings.selection;
  if (selection.reach == Reach::full && facts.kind == DeviceKind::gpu) selection.reach = Reach::gpu;
  std::vector<Case> cases = select_cases(selection);
  check_outputs(settings.outputs, cases);
  return cases;
}

}  // namespace

Runner::Runner(const Settings& settings, const std::string& command)
    : context_(ContextOptions{.device = settings.device}),
      cases_(cases_for(settings, context_.facts())),
      effort_{.rounds = settings.rounds},
      peers_{cltile_peer(), fma_limit_peer(), bandwidth_limit_peer()},
      run_{.device = context_.facts().name, .facts = facts_of_run(context_, command)} {}

void Runner::add_peers(const std::vector<Peer>& peers) {
  peers_.insert(peers_.end(), peers.begin(), peers.end());
}

Result Runner::measure(const Case& job) {
  Result result;
  load_.watch([&] { result = benchmark::measure(context_, job, peers_, effort_); });
  return result;
}

void Runner::finish() {
  settle_run(run_, load_.share_of_others(), [&] { return measure_limits(context_); });
}

}  // namespace cltile::benchmark

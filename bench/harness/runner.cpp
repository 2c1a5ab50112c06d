#include "bench/harness/runner.hpp"

#include <fmt/core.h>

#include <cltile/cltile.h>
#include <cltile/error.hpp>

#include "bench/peers/cltile.hpp"
#include "bench/peers/limits.hpp"
#include "bench/reports/outputs.hpp"

namespace cltile::benchmark {
namespace {

Facts device_facts(const Context& context) {
  const DeviceFacts& facts = context.facts();
  return {
      {"Platform", facts.platform},
      {"Driver", facts.driver},
      {"Version", facts.version},
      {"Compute", fmt::format("{}, {} units at {} MHz, work-groups up to {}", name_of(facts.kind),
                              facts.compute_units, facts.clock_mhz, facts.max_group_size)},
      {"Memory", fmt::format("{} MiB{}, {} KiB local", facts.global_memory >> 20,
                             facts.shares_host_memory ? " shared with the host" : "",
                             facts.local_memory >> 10)},
      {"Double", context.emulates_double() ? "in pairs of floats" : "native"},
      {"cltile", fmt::format("{}, {} kernels", cltile_version(), name_of(context.kernels()))}};
}

std::vector<Case> cases_for(const Settings& settings, const DeviceFacts& facts) {
  if (settings.rounds == 0) throw InvalidArgument("--rounds must be at least 1");
  Selection selection = settings.selection;
  if (selection.reach == Reach::full && facts.kind == DeviceKind::gpu) selection.reach = Reach::gpu;
  std::vector<Case> cases = select_cases(selection);
  check_outputs(settings.outputs, cases);
  return cases;
}

}  // namespace

Runner::Runner(Settings settings)
    : settings_(std::move(settings)),
      context_(ContextOptions{.device = settings_.device}),
      cases_(cases_for(settings_, context_.facts())),
      effort_{.rounds = settings_.rounds},
      peers_{cltile_peer(), fma_limit_peer(), bandwidth_limit_peer()},
      run_{.device = context_.facts().name, .facts = device_facts(context_)} {}

void Runner::add_peers(const std::vector<Peer>& peers) {
  peers_.insert(peers_.end(), peers.begin(), peers.end());
}

bool Runner::admits_case() {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const auto limit = static_cast<double>(settings_.time_limit);
  if (limit == 0 || elapsed.count() < limit) return true;
  ++run_.skipped;
  return false;
}

const Result& Runner::measure(const Case& job) {
  return run_.results.emplace_back(benchmark::measure(context_, job, peers_, effort_));
}

}  // namespace cltile::benchmark

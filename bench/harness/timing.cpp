#include "bench/harness/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

constexpr double far_behind = 2.5;  // times cltile's best

struct Entrant {
  Timing timing;
  Contender contender{};
  double spent = 0;
  std::vector<double> calls{};

  bool is_running() const { return timing.failure.empty(); }
};

// Runs `body` as one turn. An exception ends the entrant's race, but nobody else's.
template <class Body>
void take_turn(Entrant& entrant, const Body& body) {
  try {
    entrant.contender.begin_turn();
    body();
  } catch (const std::exception& error) {
    entrant.timing.failure = error.what();
    entrant.timing.seconds.reset();
  }
  entrant.contender.end_turn();
}

void check_answer(Entrant& entrant, Type type) {
  const double error = entrant.contender.check();
  if (error <= tolerance(type)) return;
  entrant.timing.failure = fmt::format("wrong answer (relative error {:.1e})", error);
}

// After a pause, the system may keep a contender's threads on one core for its first few calls.
bool is_turn_over(double spent, int calls, const Effort& effort) {
  return spent >= effort.turn_seconds * (calls < 5 ? 5 : 1);
}

void repeat_calls(Entrant& entrant, const Effort& effort) {
  Timing& timing = entrant.timing;
  int calls = 0;
  double spent = 0;
  do {
    spent += seconds_of(entrant.contender.prepare);
    const double seconds = seconds_of(entrant.contender.run);
    const double scaled = seconds * entrant.contender.time_scale;
    timing.seconds = std::min(timing.seconds.value_or(scaled), scaled);
    entrant.calls.push_back(scaled);
    spent += seconds;
  } while (!is_turn_over(spent, ++calls, effort));
  entrant.spent += spent;
}

bool deserves_turn(const Entrant& entrant, const Entrant& first, const Effort& effort) {
  const auto ours = first.timing.seconds, theirs = entrant.timing.seconds;
  const bool is_far_behind = ours && theirs && *theirs > far_behind * *ours;
  return entrant.is_running() && !(is_far_behind && entrant.spent > effort.patience_seconds);
}

Timing timing_of(Entrant& entrant) {
  Timing timing = entrant.timing;
  std::vector<double>& calls = entrant.calls;
  timing.calls = calls.size();
  if (timing.seconds > 0.0 && calls.size() > 1) {
    const auto median = calls.begin() + std::ssize(calls) / 2;
    std::ranges::nth_element(calls, median);
    timing.spread = *median / *timing.seconds - 1;
  }
  return timing;
}

// The peers that take the problem on, each with its answer checked. This builds their kernels.
std::vector<Entrant> enter_peers(const Problem& problem, std::span<const Peer> peers) {
  std::vector<Entrant> entrants;
  for (const Peer& peer : peers) {
    try {
      auto contender = peer.enter(problem);
      if (contender) entrants.push_back({{peer.name}, std::move(*contender)});
    } catch (const std::exception& error) {
      entrants.push_back({{.peer = peer.name, .failure = error.what()}});
    }
  }
  for (Entrant& entrant : entrants) {
    if (entrant.is_running()) take_turn(entrant, [&] { check_answer(entrant, problem.job.type); });
  }
  return entrants;
}

void take_rounds(std::vector<Entrant>& entrants, const Effort& effort) {
  for (std::size_t round = 0; round < effort.rounds; ++round) {
    for (Entrant& entrant : entrants) {
      if (!deserves_turn(entrant, entrants.front(), effort)) continue;
      take_turn(entrant, [&] { repeat_calls(entrant, effort); });
    }
  }
  // A bandwidth limit that cltile beats was probably slowed, so it gets as many turns again.
  for (Entrant& entrant : entrants) {
    if (entrant.timing.peer != names::bandwidth_limit) continue;
    const auto& ours = entrants.front().timing.seconds;
    for (std::size_t turn = 0; turn < effort.rounds && ours && ours < entrant.timing.seconds;
         ++turn) {
      take_turn(entrant, [&] { repeat_calls(entrant, effort); });
    }
  }
}

}  // namespace

double tolerance(Type type) {
  if (type == Type::float16) return 5e-2;  // other libraries also sum in half
  return real_type(type) == Type::float32 ? 1e-4 : 1e-11;
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Result measure(const Context& context, const Case& job, std::span<const Peer> peers,
               const Effort& effort) {
  try {
    context.release_scratch();
    std::unique_ptr<Problem> problem;
    const double setup = seconds_of([&] { problem = job.operation->make_problem(context, job); });
    std::vector<Entrant> entrants = enter_peers(*problem, peers);
    Result result{job, problem->bytes_moved()};
    result.counted_seconds = setup + seconds_of([&] { take_rounds(entrants, effort); });
    result.scratch_bytes = context.scratch_size();
    for (Entrant& entrant : entrants) result.timings.push_back(timing_of(entrant));
    return result;
  } catch (const std::exception& error) {
    return {.job = job, .timings = {{.peer = names::cltile, .failure = error.what()}}};
  }
}

}  // namespace cltile::benchmark

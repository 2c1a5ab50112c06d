#include "bindings/blas/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cltile/error.hpp>
#include <cstdlib>
#include <optional>

namespace cltile::blas {
namespace {

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

std::optional<std::size_t> number_in(const char* variable, std::size_t least) {
  const std::string text = environment(variable);
  if (text.empty()) return {};
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < least) {
    throw InvalidArgument(fmt::format("{} is \"{}\", but must be a whole number of at least {}",
                                      variable, text, least));
  }
  return number;
}

// Slurm's comes last, because ranks that mpiexec starts inside a Slurm job all inherit one value.
std::optional<std::size_t> local_rank() {
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                               "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID", "SLURM_LOCALID"}) {
    if (const auto rank = number_in(variable, 0)) return rank;
  }
  return {};
}

// Only devices like the best one take turns, so that no rank of a GPU job lands on the CPU.
std::size_t device_for(std::size_t rank) {
  const DeviceFacts best = find_device().facts;
  const std::vector<Device> all = devices();
  std::vector<std::size_t> peers;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const DeviceFacts& facts = all[index].facts;
    if (facts.platform == best.platform && facts.kind == best.kind &&
        facts.shares_host_memory == best.shares_host_memory) {
      peers.push_back(index);
    }
  }
  return peers.at(rank % peers.size());
}

}  // namespace

Context make_context() {
  const auto rank = local_rank();
  if (!rank || !environment("CLTILE_DEVICE").empty()) return {};
  const std::size_t index = device_for(*rank);
  if (environment("CLTILE_LOG") == "1") {
    fmt::print(stderr, "cltile_blas: local rank {} uses device {}\n", *rank, index);
  }
  return Context({.device = std::to_string(index)});
}

std::size_t staging_limit(const DeviceFacts& facts) {
  constexpr std::uint64_t ample = 1 << 30;  // past this, larger blocks save few transfers
  const std::uint64_t wanted =
      number_in("CLTILE_BLAS_MEMORY", 4096).value_or(std::min(facts.global_memory / 4, ample));
  return static_cast<std::size_t>(std::min(wanted, facts.max_allocation));
}

}  // namespace cltile::blas

#include "bench/cold.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "bench/harness/operation.hpp"
#include "bench/peers/clblast.hpp"
#include "bench/peers/cltile.hpp"
#include "bench/peers/limits.hpp"

namespace cltile::benchmark {
namespace {

std::vector<Peer> cold_peers() {
  std::vector<Peer> peers = clblast_peers(false);
  peers.insert(peers.begin(), {cltile_peer(), empty_kernel_peer()});
  return peers;
}

// What the command prints, or nothing if it fails. No shell reads the words.
std::optional<double> number_printed_by(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> output(std::tmpfile());
  if (!output) throw std::system_error(errno, std::generic_category(), "tmpfile");
  const pid_t child = fork();
  if (child == 0) {
    dup2(fileno(output.get()), STDOUT_FILENO);
    execvp(arguments[0], arguments.data());
    _exit(EXIT_FAILURE);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) return {};
  std::rewind(output.get());
  double number = 0;
  return std::fscanf(output.get(), "%lf", &number) == 1 ? std::optional(number) : std::nullopt;
}

}  // namespace

Result measure_cold(const std::string& program, const Context& context, const Case& job) {
  const std::vector<Device> all = devices();
  const auto index = std::ranges::find(all, context.device(), &Device::id) - all.begin();
  const auto problem = job.operation->make_problem(context, job);
  Result result{job, problem->bytes_moved()};
  for (const Peer& peer : cold_peers()) {
    if (!peer.enter(*problem)) continue;
    const auto seconds = number_printed_by(
        {"env", "CLTILE_NO_CACHE=1", "POCL_KERNEL_CACHE=0", "CUDA_CACHE_DISABLE=1",
         "NEO_CACHE_PERSISTENT=0", "MESA_SHADER_CACHE_DISABLE=true", program, first_call_option,
         peer.name, fmt::format("--device={}", index),
         fmt::format("--operation={}", job.operation->name), "--shape=" + job.shape(),
         fmt::format("--type={}", name_of(job.type)), "--layout=" + job.layouts});
    result.timings.push_back({peer.name, seconds, 1, seconds ? "" : "its process failed"});
  }
  return result;
}

void print_first_call(const Runner& runner, std::string_view peer) {
  Case job = runner.cases().front();
  job.kind = kinds::cold;
  const auto problem = job.operation->make_problem(runner.context(), job);
  for (const Peer& candidate : cold_peers()) {
    if (candidate.name != peer) continue;
    // The empty kernel is built on entering.
    std::optional<Contender> contender;
    const double seconds =
        seconds_of([&] { (contender = candidate.enter(*problem)).value().run(); });
    if (contender->check() > tolerance(job.type)) throw std::runtime_error("wrong answer");
    fmt::print("{}\n", seconds);
  }
}

}  // namespace cltile::benchmark

// A case with its data, and the libraries that compete on it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/case.hpp"
#include "bench/harness/operand.hpp"

namespace cltile::benchmark {

class Problem {
 public:
  Problem(Context on, Case of, std::vector<Operand> from, Operand into)
      : context(std::move(on)),
        job(std::move(of)),
        inputs(std::move(from)),
        output(std::move(into)) {}
  virtual ~Problem() = default;

  /// Makes cltile's call, on this context or another of the same queue.
  virtual void call(const Context& on) const = 0;
  /// The relative error of the output's memory after one call, found on the host.
  virtual double error_of(const Bytes& answer) const = 0;
  /// The least that a call must read and write.
  virtual double bytes_moved() const {
    double bytes = output.bytes();
    for (const Operand& input : inputs) bytes += input.bytes();
    return bytes;
  }

  const Context context;
  const Case job;
  const std::vector<Operand> inputs;
  const Operand output;
};

/// One library's way to do one problem.
struct Contender {
  /// What is timed. It returns when the work is complete.
  std::function<void()> run;
  /// Runs once from the problem's first state, and gives the answer's relative error.
  std::function<double()> check;
  /// These are not timed: before each run, and around each series of runs.
  std::function<void()> prepare = [] {};
  std::function<void()> begin_turn = [] {};
  std::function<void()> end_turn = [] {};
  /// The problem's work over that of one run, for a limit that does a fixed amount.
  double time_scale = 1;
};

/// A library, or a limit of the device. It declines the problems that it cannot do.
struct Peer {
  std::string name;
  std::function<std::optional<Contender>(const Problem& problem)> enter;
};

/// The peers that reports and targets know.
namespace names {
inline constexpr const char* cltile = "cltile";
inline constexpr const char* cltile_c = "cltile C";
inline constexpr const char* cltile_emulated = "cltile emulated";
inline constexpr const char* cltile_refined = "cltile refined";
inline constexpr const char* fma_limit = "FMA limit";
inline constexpr const char* bandwidth_limit = "bandwidth limit";
inline constexpr const char* empty_kernel = "empty kernel";
inline constexpr const char* clblast = "CLBlast";
inline constexpr const char* clblast_tuned = "CLBlast tuned";
inline constexpr const char* openblas = "OpenBLAS";
inline constexpr const char* openblas_threaded = "OpenBLAS threaded loop";
inline constexpr const char* openblas_syrk = "OpenBLAS syrk";
inline constexpr const char* libxsmm = "LIBXSMM";
inline constexpr const char* eigen = "Eigen";
inline constexpr const char* viennacl = "ViennaCL";
inline constexpr const char* cublas = "cuBLAS";
inline constexpr const char* cublas_matinv = "cuBLAS matinv";
inline constexpr const char* cusolver = "cuSOLVER";
}  // namespace names

/// A contender that `enqueue`s work on the problem's queue and buffers.
Contender on_device(const Problem& problem, std::function<void()> enqueue);

}  // namespace cltile::benchmark

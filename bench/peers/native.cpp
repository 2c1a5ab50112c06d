#include "bench/peers/native.hpp"

#include "bench/harness/operation.hpp"
#include "bench/peers/idle.hpp"
#include "bench/peers/native/library.hpp"

namespace cltile::benchmark {
namespace {

// A row-major C is computed as Cᵀ = Bᵀ·Aᵀ, and a row-major inverse as that of the transpose.
std::optional<Contender> enter_native(const NativeLibrary& library, const Problem& problem) {
  const Case& job = problem.job;
  const bool inverts = job.operation == &invert_operation;
  const bool is_real = job.type == Type::float32 || job.type == Type::float64;
  if (!(inverts || job.operation == &gemm_operation) || !is_real) return {};
  if (job.batch == 1 || job.stride != 0) return {};

  const Layout layout = problem.output.view().layout();
  const Operand *a = &problem.inputs.front(), *b = &problem.inputs.back();
  View c = problem.output.view();
  if (layout == row_major) {
    std::swap(a, b);
    c = c.transposed();
  }
  if (a->view().layout() != layout) return {};
  const auto count = [](std::size_t size) { return static_cast<std::ptrdiff_t>(size); };
  const NativeLoop loop = library.loop_for({.inverts = inverts,
                                            .is_double = job.type == Type::float64,
                                            .m = count(c.rows()),
                                            .n = count(c.cols()),
                                            .k = count(job.sizes.back()),
                                            .batch = count(job.batch),
                                            .transposes_b = b->view().layout() != layout});
  if (!loop) return {};

  const auto output = std::make_shared<Bytes>(problem.output.host());
  const auto run = [loop, a, b, output] {
    loop(a->host().as().data(), b->host().as().data(), output->as().data());
  };
  const auto check = [&problem, run, output] {
    run();
    return problem.error_of(*output);
  };
  return Contender{.run = run,
                   .check = check,
                   .begin_turn = library.spread_threads,
                   .end_turn = wait_until_idle};
}

}  // namespace

LoadedPeers load_native_peer(const std::string& module, const std::string& name) {
  return load_peers<decltype(cltile_open_native_library)>(
      "libcltile_" + module + "_peer.so", "cltile_open_native_library", [&](auto* open) {
        NativeLibrary library{};
        open(&library);
        return LoadedPeers{{{name, std::bind_front(enter_native, library)}}, library.description};
      });
}

}  // namespace cltile::benchmark

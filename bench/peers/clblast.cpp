#include "bench/peers/clblast.hpp"

#ifdef CLTILE_WITH_CLBLAST

#include <clblast.h>
#include <fmt/core.h>

#include <stdexcept>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

void require_success(clblast::StatusCode status) {
  if (status == clblast::StatusCode::kSuccess) return;
  throw std::runtime_error(fmt::format("CLBlast returned status {}", static_cast<int>(status)));
}

clblast::Layout clblast_layout(const View& view) {
  return view.layout() == row_major ? clblast::Layout::kRowMajor : clblast::Layout::kColMajor;
}

template <class T>
clblast::StatusCode clblast_gemm(const Problem& problem, T one, cl_command_queue queue) {
  const View &a = problem.inputs[0].view(), &b = problem.inputs[1].view();
  const View& c = problem.output.view();
  const auto turn = [&](const View& input) {
    return input.layout() == c.layout() ? clblast::Transpose::kNo : clblast::Transpose::kYes;
  };
  if (c.batch() == 1) {
    return clblast::Gemm(clblast_layout(c), turn(a), turn(b), c.rows(), c.cols(), a.cols(), one,
                         a.buffer(), 0, a.ld(), b.buffer(), 0, b.ld(), T{}, c.buffer(), 0, c.ld(),
                         &queue);
  }
  return clblast::GemmStridedBatched(clblast_layout(c), turn(a), turn(b), c.rows(), c.cols(),
                                     a.cols(), one, a.buffer(), 0, a.ld(), a.batch_stride(),
                                     b.buffer(), 0, b.ld(), b.batch_stride(), T{}, c.buffer(), 0,
                                     c.ld(), c.batch_stride(), c.batch(), &queue);
}

template <class T>
clblast::StatusCode clblast_ger(const Problem& problem, T one, cl_command_queue queue) {
  const View &x = problem.inputs[0].view(), &y = problem.inputs[1].view();
  const View& a = problem.output.view();
  const auto call = [&](auto routine) {
    return routine(clblast_layout(a), a.rows(), a.cols(), one, x.buffer(), 0, x.ld(), y.buffer(), 0,
                   y.ld(), a.buffer(), 0, a.ld(), &queue, nullptr);
  };
  if constexpr (std::is_arithmetic_v<T>) {
    return call(clblast::Ger<T>);
  } else {
    return call(clblast::Geru<T>);
  }
}

template <class T>
clblast::StatusCode clblast_triangle(const Problem& problem, T one, cl_command_queue queue) {
  const View &a = problem.inputs[0].view(), &c = problem.output.view();
  constexpr auto lower = clblast::Triangle::kLower;
  if constexpr (std::is_arithmetic_v<T>) {
    if (problem.job.operation == &syr_operation) {
      return clblast::Syr(clblast_layout(c), lower, c.rows(), one, a.buffer(), 0, a.ld(),
                          c.buffer(), 0, c.ld(), &queue);
    }
  }
  return clblast::Syrk(clblast_layout(c), lower, clblast::Transpose::kNo, c.rows(), a.cols(), one,
                       a.buffer(), 0, a.ld(), T{}, c.buffer(), 0, c.ld(), &queue);
}

template <class T>
auto clblast_one(T) {
  return T(1);
}
cl_half clblast_one(Half) { return Half(1).bits; }

std::optional<Contender> enter_stock_clblast(const Problem& problem) {
  const Case& job = problem.job;
  const DeviceFacts& facts = problem.context.facts();
  const bool is_product = job.operation == &gemm_operation;
  const bool is_triangle = job.operation == &syrk_operation ||
                           (job.operation == &syr_operation && !is_complex(job.type));
  if (!is_product && job.batch > 1) return {};
  if (!is_product && !is_triangle && job.operation != &rank1_operation) return {};
  if (job.type == Type::float16 && !facts.fp16.supported) return {};
  if (real_type(job.type) == Type::float64 && !facts.fp64.supported) return {};
  return on_device(problem, [&problem, is_product, is_triangle] {
    visit_type(problem.job.type, [&](auto zero) {
      cl_command_queue queue = problem.context.queue();
      if (is_triangle) return require_success(clblast_triangle(problem, clblast_one(zero), queue));
      require_success(is_product ? clblast_gemm(problem, clblast_one(zero), queue)
                                 : clblast_ger(problem, clblast_one(zero), queue));
    });
  });
}

using Parameters = std::unordered_map<std::string, std::size_t>;
using ParametersByKernel = std::unordered_map<std::string, Parameters>;

// The best of a search at 1024³ on PoCL, on CPUs with AVX-512 and with AVX2.
ParametersByKernel tuned_parameters(bool avx512, bool is_float) {
  const std::size_t m_threads = avx512 && is_float ? 8 : 4, n_threads = avx512 ? 8 : 16;
  const std::size_t m_width = avx512 || is_float ? 8 : 4, n_width = avx512 ? 8 : 4;
  const std::size_t local_tiles = avx512 ? 0 : 1;
  return {{"GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 32}}},
          {"Xgemm",
           {{"GEMMK", 0},
            {"KREG", 1},
            {"KWG", 32},
            {"KWI", 2},
            {"STRM", 0},
            {"STRN", 0},
            {"MWG", 2 * m_threads * m_width},
            {"MDIMA", m_threads},
            {"MDIMC", m_threads},
            {"NWG", 64},
            {"NDIMB", n_threads},
            {"NDIMC", n_threads},
            {"SA", local_tiles},
            {"SB", local_tiles},
            {"VWM", m_width},
            {"VWN", n_width}}}};
}

// The tuned kernel works on copies that are padded to whole tiles, which for 2×2×8000000 would
// take gigabytes and could not win.
bool padding_is_hopeless(const Case& job) {
  const std::size_t padded_lines = job.sizes[0] + job.sizes[1] + 128;
  return padded_lines * job.sizes[2] * job.batch * size_of(job.type) > std::size_t{1} << 30;
}

std::optional<Contender> enter_tuned_clblast(const Problem& problem) {
  const Case& job = problem.job;
  const DeviceFacts& facts = problem.context.facts();
  const bool is_float = job.type == Type::float32;
  if (job.operation != &gemm_operation || facts.kind != DeviceKind::cpu) return {};
  if ((!is_float && job.type != Type::float64) || padding_is_hopeless(job)) return {};
  std::optional<Contender> contender = enter_stock_clblast(problem);
  if (!contender) return {};

  // Parameters hold for the whole process, so each turn puts the stock ones back. CLBlast keeps
  // a program for each set, and builds nothing twice.
  cl_device_id device = problem.context.device();
  const auto precision = is_float ? clblast::Precision::kSingle : clblast::Precision::kDouble;
  const auto setter = [=](const ParametersByKernel& chosen) {
    return [=] {
      for (const auto& [kernel, values] : chosen) {
        require_success(clblast::OverrideParameters(device, kernel, precision, values));
      }
    };
  };
  const ParametersByKernel tuned = tuned_parameters(facts.fp32.vector_width >= 16, is_float);
  ParametersByKernel stock;
  for (const auto& entry : tuned) {
    require_success(
        clblast::RetrieveParameters(device, entry.first, precision, stock[entry.first]));
  }
  contender->begin_turn = setter(tuned);
  contender->end_turn = setter(stock);
  return contender;
}

}  // namespace

std::vector<Peer> clblast_peers(bool with_tuned) {
  std::vector<Peer> peers{{names::clblast, enter_stock_clblast}};
  if (with_tuned) peers.push_back({names::clblast_tuned, enter_tuned_clblast});
  return peers;
}

}  // namespace cltile::benchmark

#else

std::vector<cltile::benchmark::Peer> cltile::benchmark::clblast_peers(bool) { return {}; }

#endif

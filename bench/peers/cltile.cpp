#include "bench/peers/cltile.hpp"

#include <cltile/cltile.h>

#include <cltile/error.hpp>
#include <cltile/invert.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

void require_ok(cltile_status status) {
  if (status != CLTILE_OK) throw Error(status, cltile_last_error());
}

std::function<void()> c_call(cltile_context* context, const Problem& problem) {
  const cltile_matrix left = problem.inputs[0].view().c_matrix();
  const cltile_matrix right = problem.inputs[1].view().c_matrix();
  const cltile_matrix output = problem.output.view().c_matrix();
  if (problem.job.operation == &gemm_operation) {
    return [=] { require_ok(cltile_gemm(context, {1, 0}, &left, &right, {}, &output, nullptr)); };
  }
  const cltile_vector x = cltile_vector_view(left.buffer, left.type, left.rows);
  const cltile_vector y = cltile_vector_view(right.buffer, right.type, right.rows);
  return [=] { require_ok(cltile_rank1_update(context, {1, 0}, &x, &y, &output, nullptr)); };
}

}  // namespace

Peer cltile_peer() {
  return {names::cltile, [](const Problem& problem) {
            return on_device(problem, [&problem] { problem.call(problem.context); });
          }};
}

Peer cltile_c_peer(const Context& context) {
  cltile_context* created = nullptr;
  require_ok(cltile_context_create(context.queue(), nullptr, &created));
  const std::shared_ptr<cltile_context> shared(created, cltile_context_destroy);
  return {names::cltile_c, [shared](const Problem& problem) -> std::optional<Contender> {
            if (problem.job.kind != kinds::tiny) return {};
            return on_device(problem, c_call(shared.get(), problem));
          }};
}

Peer cltile_refined_peer() {
  return {names::cltile_refined, [](const Problem& problem) -> std::optional<Contender> {
            const Case& job = problem.job;
            const bool is_timed = job.operation == &invert_operation && job.type == Type::float32 &&
                                  job.sizes[0] == 1000;
            if (!is_timed) return {};
            return on_device(problem, [&problem] {
              invert_batch(problem.context, problem.inputs[0].view(), problem.output.view(),
                           {.refine = true});
            });
          }};
}

Peer cltile_emulated_peer(const Context& context) {
  const Context emulating(context.queue(), {.emulate_double = true});
  return {names::cltile_emulated, [emulating](const Problem& problem) -> std::optional<Contender> {
            const Case& job = problem.job;
            if (job.type != Type::float64 || job.sizes != Sizes(3, emulated_order)) return {};
            return on_device(problem, [&problem, emulating] { problem.call(emulating); });
          }};
}

}  // namespace cltile::benchmark

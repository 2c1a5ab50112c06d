#include "bench/peers/limits.hpp"

#include <algorithm>
#include <cltile/error.hpp>
#include <map>

#include "bench/harness/operation.hpp"
#include "bench/harness/timing.hpp"
#include "host/internals.hpp"

namespace cltile::benchmark {
namespace {

using plan::Count;

/// A kernel that is launched with nothing of cltile's call path around it.
class BareKernel {
 public:
  BareKernel(const Context& context, const char* file, const char* name, Type type, Count width,
             Count group_size, std::initializer_list<plan::Define> defines = {})
      : context_(context) {
    kernel_ = Internals(context).build([&](plan::Target target) {
      target.emulate_double = false;
      group_size_ = target.group_size(group_size);
      return plan::KernelSpec(file, name, target, type, width, group_size_).with(defines);
    });
  }

  Count group_size() const { return group_size_; }

  template <class... Values>
  void run(Count groups, const Values&... values) const {
    [[maybe_unused]] cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed as the pointer that it is.
    (runtime::check(clSetKernelArg(kernel_.get(), index++, sizeof(Values), &values),
                    "clSetKernelArg"),
     ...);
    const std::size_t local = group_size_, global = groups * group_size_;
    runtime::check(clEnqueueNDRangeKernel(context_.queue(), kernel_.get(), 1, nullptr, &global,
                                          &local, 0, nullptr, nullptr),
                   "clEnqueueNDRangeKernel");
    context_.finish();
  }

 private:
  Context context_;
  cl::Kernel kernel_;
  Count group_size_ = 1;
};

// The limits belong to the device, whichever family of kernels the context is forced to use.
plan::Target own_target(const Context& context) { return plan::make_target(context.facts()); }

/// How the limit kernels fill a device.
struct LimitSizes {
  Count group_size;
  Count chains;           ///< of multiply-adds in a work-item
  Count groups_per_unit;  ///< of multiply-adds
  Count scaled_width;     ///< the floats that a work-item scales at once
  bool scales_by_cores;   ///< each core takes a few long spans, not a work-group a few vectors each
};

LimitSizes limit_sizes(const plan::Target& target) {
  return target.pick(LimitSizes{1, target.vector_registers() * 3 / 4, 64, 16, true},
                     LimitSizes{256, 8, 32, 4, false});
}

/// The type whose limit a type is held against. Half has its own only on a matrix engine.
Type limiting_type(const DeviceFacts& facts, Type type) {
  if (type == Type::float16 && facts.matrix_engine) return type;
  return real_type(type) == Type::float64 ? Type::float64 : Type::float32;
}

/// Multiply-adds that keep every compute unit busy for some milliseconds.
class MultiplyAdds {
 public:
  MultiplyAdds(const Context& context, const plan::Target& target, Type type)
      : on_engine_(type == Type::float16),
        width_(on_engine_ ? 1 : target.vector_width(type)),
        chains_(on_engine_ ? 8 : limit_sizes(target).chains),
        kernel_(context, on_engine_ ? "limits/engine.cl" : "limits/fma.cl", "multiply_adds", type,
                width_, on_engine_ ? 128 : limit_sizes(target).group_size,
                {{"CHAINS", chains_},
                 {"STEPS", steps},
                 {"SUBGROUP", plan::narrowest_subgroup(*target.facts)}}),
        groups_(target.compute_units() * (on_engine_ ? 2 : limit_sizes(target).groups_per_unit)),
        sums_(context, computed_type(type), row_major, groups_ * kernel_.group_size() * width_, 1) {
    sums_.upload();
  }

  /// Lengthens a run until its launch hardly counts. A busy moment stops this early, so it is
  /// worth repeating.
  void calibrate() {
    const auto seconds = [&] { return seconds_of([&] { run(); }); };
    while (rounds_ < most_rounds && std::min(seconds(), seconds()) < shortest_seconds) rounds_ *= 2;
  }

  void run() const {
    kernel_.run(groups_, sums_.view().buffer(), static_cast<cl_int>(rounds_), 1.0F, 1.0F);
  }
  double flops() const { return 2 * steps_per_lane() * static_cast<double>(sums_.view().rows()); }
  double check() const {
    run();
    return relative_difference(sums_.times({1}, sums_.download()),
                               Numbers(sums_.view().rows(), steps_per_lane()));
  }

 private:
  static constexpr Count steps = 16;
  static constexpr Count most_rounds = 32768;  // float counts them exactly, and rusticl runs them
  static constexpr double shortest_seconds = 0.006;

  // One of the engine's instructions takes 16 steps for each of a lane's 8 sums.
  double steps_per_lane() const {
    return static_cast<double>(rounds_ * steps * chains_ * (on_engine_ ? 16 * 8 : 1));
  }

  bool on_engine_;
  Count width_, chains_;
  BareKernel kernel_;
  Count groups_, rounds_ = 8;
  Operand sums_;
};

/// Negates a buffer. Successive runs share it out in different ways, so the best of them counts.
class Scaling {
 public:
  Scaling(const Context& context, const plan::Target& target, double bytes_moved)
      : width_(limit_sizes(target).scaled_width),
        kernel_(context, "limits/scale.cl", "scale_in_place", Type::float32, width_,
                limit_sizes(target).group_size),
        count_(std::max<Count>(1, static_cast<Count>(bytes_moved) / (8 * width_))),
        floats_(Operand(context, Type::float32, row_major, count_, width_).randomize(0, 10)) {
    for (const Count ways : {1, 4, 16}) {
      const Count span = limit_sizes(target).scales_by_cores
                             ? plan::divide_up(count_, target.compute_units() * ways)
                             : kernel_.group_size() * ways;
      spans_.push_back(std::min(span, longest_loop * kernel_.group_size()));
    }
  }

  void run() {
    const Count span = spans_[runs_++ % spans_.size()];
    kernel_.run(plan::divide_up(count_, span), floats_.view().buffer(),
                static_cast<cl_uint>(count_), static_cast<cl_uint>(span), -1.0F);
  }
  double bytes_moved() const { return 2 * floats_.bytes(); }
  double check() {
    floats_.upload();
    run();
    return relative_difference(floats_.times(Numbers(width_, -1), floats_.download()),
                               floats_.times(Numbers(width_, 1)));
  }

 private:
  static constexpr Count longest_loop = 65000;  // rusticl stops at 65535

  Count width_;
  BareKernel kernel_;
  Count count_;
  Operand floats_;
  std::vector<Count> spans_;
  std::size_t runs_ = 0;
};

template <class Limit>
Contender limit_contender(const std::shared_ptr<Limit>& limit, double time_scale) {
  return {.run = [limit] { limit->run(); },
          .check = [limit] { return limit->check(); },
          .time_scale = time_scale};
}

// Billions a second, where a run does `amount`.
template <class Limit>
double best_rate(Limit& limit, double amount) {
  if (limit.check() != 0) throw Error(CLTILE_VERIFY_FAILED, "a limit kernel gave a wrong answer");
  constexpr int fewest_runs = 3, most_runs = 18;
  constexpr double enough_seconds = 1;
  double best = 0, spent = 0;
  for (int run = 0; run < (spent < enough_seconds ? most_runs : fewest_runs); ++run) {
    const double seconds = seconds_of([&] { limit.run(); });
    best = std::max(best, amount / seconds / 1e9);
    spent += seconds;
  }
  return best;
}

}  // namespace

Peer fma_limit_peer() {
  return {names::fma_limit,
          [calibrated = std::map<Type, std::shared_ptr<MultiplyAdds>>()](
              const Problem& problem) mutable -> std::optional<Contender> {
            const Case& job = problem.job;
            const Type type = limiting_type(problem.context.facts(), job.type);
            const plan::Target target = own_target(problem.context);
            if (job.operation->bound_by_memory || target.emulates(type)) return {};
            auto& limit = calibrated[type];
            if (!limit) limit = std::make_shared<MultiplyAdds>(problem.context, target, type);
            limit->calibrate();
            return limit_contender(limit, job.flops() / limit->flops());
          }};
}

Peer bandwidth_limit_peer() {
  return {names::bandwidth_limit, [](const Problem& problem) -> std::optional<Contender> {
            if (!problem.job.operation->bound_by_memory) return {};
            const auto limit = std::make_shared<Scaling>(
                problem.context, own_target(problem.context), problem.bytes_moved());
            return limit_contender(limit, 1);
          }};
}

Peer empty_kernel_peer() {
  return {names::empty_kernel, [](const Problem& problem) -> std::optional<Contender> {
            if (problem.job.kind != kinds::tiny && problem.job.kind != kinds::cold) return {};
            const BareKernel kernel(problem.context, "limits/empty.cl", "do_nothing", Type::float32,
                                    1, 1);
            return Contender{.run = [kernel] { kernel.run(1); },
                             .check =
                                 [kernel] {
                                   kernel.run(1);
                                   return 0.0;  // it has no answer
                                 }};
          }};
}

Limits measure_limits(const Context& context) {
  const plan::Target target = own_target(context);
  const auto gflops = [&](Type type) {
    MultiplyAdds limit(context, target, type);
    limit.calibrate();
    return best_rate(limit, limit.flops());
  };
  const auto buffer_bytes =
      std::min<std::uint64_t>(256 * plan::mebibyte, context.facts().max_allocation / 2);
  Scaling scaling(context, target, 2 * static_cast<double>(buffer_bytes));
  return {gflops(Type::float32),
          target.emulate_double ? std::nullopt : std::optional(gflops(Type::float64)),
          best_rate(scaling, scaling.bytes_moved()),
          context.facts().matrix_engine ? std::optional(gflops(Type::float16)) : std::nullopt};
}

}  // namespace cltile::benchmark

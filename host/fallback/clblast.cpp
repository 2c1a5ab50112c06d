#include "host/fallback/clblast.hpp"

#ifdef CLTILE_WITH_CLBLAST
#include <clblast.h>
#endif
#ifdef __linux__
#include <dlfcn.h>
#endif

#include <cltile/error.hpp>
#include <limits>
#include <mutex>
#include <tuple>

#include "host/runtime/options.hpp"

namespace cltile::fallback {
namespace {

// Matrices as BLAS describes them, in column-major order.
struct BlasMatrix {
  bool transposed;
  std::size_t offset, ld, stride;
};

std::optional<BlasMatrix> as_blas(const runtime::Operand& operand) {
  for (const bool transposed : {false, true}) {
    const plan::Shape shape = transposed ? operand.shape.transposed() : operand.shape;
    const plan::Count ld = shape.cols == 1 ? shape.rows : shape.col_step;
    const plan::Count end =
        shape.items(shape.batch - 1, 1).offset + ld * (shape.cols - 1) + shape.rows;
    const bool is_strided = (shape.rows == 1 || shape.row_step == 1) && ld >= shape.rows;
    const bool fits_int = shape.batch_step >= 0 && end <= std::numeric_limits<int>::max();
    if (is_strided && fits_int && (transposed || shape.conjugate == 0)) {
      return BlasMatrix{transposed, static_cast<std::size_t>(shape.offset),
                        static_cast<std::size_t>(ld), static_cast<std::size_t>(shape.batch_step)};
    }
  }
  return std::nullopt;
}

#ifdef CLTILE_WITH_CLBLAST

// CLBlast fills its process-wide caches unsafely, so this lock has to be process-wide too.
std::mutex clblast_mutex;

// Where the CLBlast drop-in is loaded, `Function` is the drop-in's, and would lead back to cltile.
// CLBlast's own has the same name, in the library that holds RetrieveParameters.
template <auto* Function>
auto* clblasts_own() {
#ifdef __linux__
  static auto* const own = [] {
    Dl_info symbol{};
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(Function), &symbol);
    dladdr(reinterpret_cast<void*>(&clblast::RetrieveParameters), &library);
    void* handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    // A static CLBlast has neither, and nothing can stand in front of it.
    void* found = handle && symbol.dli_sname ? dlsym(handle, symbol.dli_sname) : nullptr;
    return found != nullptr ? reinterpret_cast<decltype(Function)>(found) : Function;
  }();
  return own;
#else
  return Function;
#endif
}

// An event of `queue` that follows the wait list and everything in `second`.
Event rejoin(const cl::CommandQueue& second, cl_command_queue queue, runtime::Order order) {
  constexpr const char* function = "clEnqueueMarkerWithWaitList";
  cl::Event done;
  runtime::check(
      clEnqueueMarkerWithWaitList(second.get(), order.wait_count, order.wait_list, &done()),
      function);
  second.flush();
  cl_event joined = nullptr;
  runtime::check(clEnqueueMarkerWithWaitList(queue, 1, &done(), &joined), function);
  return Event(joined);
}

// `routine` takes an in-order queue and a place for its event. A barrier on an out-of-order queue
// would hold up the application's own commands, so there it runs on a second queue.
template <class Routine>
void enqueue_in_order(runtime::Call& call, const Routine& routine) {
  call.enqueue("CLBlast", [&](cl_command_queue queue, runtime::Order order) {
    const auto start = [&](cl_command_queue in_order, cl_event* event) {
      if (order.wait_count > 0) {
        runtime::check(
            clEnqueueBarrierWithWaitList(in_order, order.wait_count, order.wait_list, nullptr),
            "clEnqueueBarrierWithWaitList");
      }
      return static_cast<cl_int>(routine(in_order, event));
    };
    if (!call.is_out_of_order()) return start(queue, order.event);

    cl::CommandQueue& second = call.session().in_order_queue();
    runtime::check(clFlush(queue), "clFlush");  // as waits between queues require
    try {
      runtime::check(start(second.get(), nullptr), "CLBlast");
      *order.event = rejoin(second, queue, order).release();
    } catch (...) {
      // Later calls must still follow whatever has reached the second queue.
      call.session().set_latest(rejoin(second, queue, order));
      throw;
    }
    return CL_SUCCESS;
  });
}

using clblast::Transpose;

Transpose transpose(const runtime::Operand& operand) {
  if (operand.shape.conjugate != 0) return Transpose::kConjugate;
  return as_blas(operand)->transposed ? Transpose::kYes : Transpose::kNo;
}

template <class T>
void enqueue_typed(runtime::Call& call, const ClblastProduct& product) {
  constexpr auto layout = clblast::Layout::kColMajor;
  const Transpose op_a = transpose(product.a);
  const Transpose op_b = transpose(product.b);
  const BlasMatrix a = *as_blas(product.a);
  const BlasMatrix b = *as_blas(product.b);
  const BlasMatrix c = *as_blas(product.c);
  const std::size_t m = product.c.shape.rows;
  const std::size_t n = product.c.shape.cols;
  const std::size_t k = product.a.shape.cols;
  const T alpha = as_element<T>(product.alpha);
  const T beta = as_element<T>(product.beta);

  const std::scoped_lock lock(clblast_mutex);
  if (const std::size_t batch = product.c.shape.batch; batch > 1) {
    enqueue_in_order(call, [&](cl_command_queue queue, cl_event* event) {
      return clblasts_own<&clblast::GemmStridedBatched<T>>()(
          layout, op_a, op_b, m, n, k, alpha, product.a.buffer, a.offset, a.ld, a.stride,
          product.b.buffer, b.offset, b.ld, b.stride, beta, product.c.buffer, c.offset, c.ld,
          c.stride, batch, &queue, event);
    });
    return;
  }
  cl_command_queue own_queue = call.session().queue().get();
  std::size_t bytes = 0;
  const auto status =
      clblast::GemmTempBufferSize<T>(layout, op_a, op_b, m, n, k, a.offset, a.ld, b.offset, b.ld,
                                     c.offset, c.ld, &own_queue, bytes);
  runtime::check(static_cast<cl_int>(status), "CLBlast");
  cl_mem temporary = call.scratch_annex(static_cast<plan::Count>(bytes));
  enqueue_in_order(call, [&](cl_command_queue queue, cl_event* event) {
    return clblasts_own<&clblast::Gemm<T>>()(
        layout, op_a, op_b, m, n, k, alpha, product.a.buffer, a.offset, a.ld, product.b.buffer,
        b.offset, b.ld, beta, product.c.buffer, c.offset, c.ld, &queue, event, temporary);
  });
}

clblast::Precision precision_of(Type type) {
  using clblast::Precision;
  if (real_type(type) == Type::float64)
    return is_complex(type) ? Precision::kComplexDouble : Precision::kDouble;
  return is_complex(type) ? Precision::kComplexSingle : Precision::kSingle;
}

}  // namespace

ClblastTuning clblast_tuning(const runtime::Session& session, Type type) {
  ClblastTuning tuning;
  std::unordered_map<std::string, std::size_t> all;
  const std::scoped_lock lock(clblast_mutex);
  for (const char* kernel :
       {"Copy", "Pad", "Transpose", "Padtranspose", "Xgemm", "XgemmDirect", "GemmRoutine"}) {
    const auto status =
        clblast::RetrieveParameters(session.device().get(), kernel, precision_of(type), all);
    runtime::check(static_cast<cl_int>(status), "CLBlast");
  }
  for (const auto& [name, value] : all) {
    tuning.digest +=
        static_cast<std::uint32_t>(std::hash<std::string>{}(name + std::to_string(value)));
  }
  tuning.indirect_side = static_cast<plan::Count>(all["XGEMM_MIN_INDIRECT_SIZE"]);
  constexpr bool mixes_up_sides = std::tuple(CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR,
                                             CLBLAST_VERSION_PATCH) < std::tuple(1, 6, 3);
  tuning.is_known_wrong = mixes_up_sides && all["GEMMK"] == 1 && all["MWG"] != all["NWG"];
  return tuning;
}

void enqueue_clblast(runtime::Call& call, const ClblastProduct& product) {
  visit_type(product.c.type, [&]<class T>(T) {
    if constexpr (!is_storage_only(type_of<T>)) enqueue_typed<T>(call, product);
  });
}

#else

}  // namespace

ClblastTuning clblast_tuning(const runtime::Session& session, Type type) {
  throw Unsupported(clblast_obstacle(session.target(), type));
}

void enqueue_clblast(runtime::Call& call, const ClblastProduct& product) {
  throw Unsupported(clblast_obstacle(call.target(), product.c.type));
}

#endif

const char* clblast_obstacle(const plan::Target& target, Type type) {
  if (!runtime::is_built_with_clblast) return "cltile was built without CLBlast";
  if (target.loop_limit != 0) return "this device would cut CLBlast's loops short";
  return target.emulates(type) ? "CLBlast cannot compute in emulated double" : nullptr;
}

bool clblast_can_read(const runtime::Operand& input) {
  return !is_storage_only(input.type) && as_blas(input).has_value();
}

bool clblast_can_write(const runtime::Operand& output) {
  return clblast_can_read(output) && !as_blas(output)->transposed;
}

bool clblast_transposes(const runtime::Operand& input) { return as_blas(input)->transposed; }

}  // namespace cltile::fallback

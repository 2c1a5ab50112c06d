// The module behind bench/peers/cuda.hpp. It uses only the inline and virtual members of cltile's
// classes, so it links to neither the library nor the program.
#include <cstdlib>
#include <tuple>

#include "bench/harness/operation.hpp"
#include "bench/peers/cuda.hpp"
#include "bench/peers/cuda/device.hpp"

namespace cltile::benchmark::cuda {
namespace {

using Entry = std::optional<Contender>;

int as_int(std::size_t size) { return static_cast<int>(size); }

template <class T>
Contender on_cuda(const Problem& problem, const Array<T>& output,
                  const std::function<void()>& launch, const std::function<void()>& prepare) {
  const auto run = [launch] {
    launch();
    require(cudaDeviceSynchronize());
  };
  const auto check = [&problem, output, run, prepare] {
    Bytes answer = problem.output.host();
    output.copy_from(answer.as<T>().data());
    prepare();
    run();
    output.download(answer.as<T>().data());
    return problem.error_of(answer);
  };
  return {run, check, prepare};
}

cudaDataType data_type(Type type) {
  switch (type) {
    case Type::float32: return CUDA_R_32F;
    case Type::float64: return CUDA_R_64F;
    case Type::complex64: return CUDA_C_32F;
    case Type::complex128: return CUDA_C_64F;
    case Type::float16: break;
  }
  return CUDA_R_16F;
}

// Half accumulates in float, as in cltile.
Contender cublas_gemm(const Libraries& libraries, const Problem& problem) {
  const Array<std::byte> first(problem.inputs[0].host().as());
  const bool shared = problem.inputs[0].view().buffer() == problem.inputs[1].view().buffer();
  const Array<std::byte> second = shared ? first : Array(problem.inputs[1].host().as());
  const Array<std::byte> output(problem.output.host().size());
  const auto launch = [=, &problem] {
    // cuBLAS is column-major, so a row-major C is computed as Cᵀ = Bᵀ·Aᵀ.
    const View& c = problem.output.view();
    const bool swap = c.layout() == row_major;
    const View &a = problem.inputs[swap ? 1 : 0].view(), &b = problem.inputs[swap ? 0 : 1].view();
    const void *a_data = (swap ? second : first).data(), *b_data = (swap ? first : second).data();
    const auto turn = [&](const View& v) {
      return v.layout() == c.layout() ? CUBLAS_OP_N : CUBLAS_OP_T;
    };
    const int m = as_int(swap ? c.cols() : c.rows()), n = as_int(swap ? c.rows() : c.cols());
    const int k = as_int(problem.job.sizes[2]);
    const cudaDataType type = data_type(c.type());
    const bool is_double = real_type(c.type()) == Type::float64;
    const cublasComputeType_t sums = is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    // Each of these also reads as its real part.
    const std::complex<double> double_one = 1, zero = 0;
    const std::complex<float> float_one = 1;
    const void* one = is_double ? static_cast<const void*>(&double_one) : &float_one;
    if (c.batch() == 1) {
      return require(cublasGemmEx(libraries.blas.get(), turn(a), turn(b), m, n, k, one, a_data,
                                  type, as_int(a.ld()), b_data, type, as_int(b.ld()), &zero,
                                  output.data(), type, as_int(c.ld()), sums, CUBLAS_GEMM_DEFAULT));
    }
    require(cublasGemmStridedBatchedEx(
        libraries.blas.get(), turn(a), turn(b), m, n, k, one, a_data, type, as_int(a.ld()),
        a.batch_stride(), b_data, type, as_int(b.ld()), b.batch_stride(), &zero, output.data(),
        type, as_int(c.ld()), c.batch_stride(), as_int(c.batch()), sums, CUBLAS_GEMM_DEFAULT));
  };
  return on_cuda(problem, output, launch, [] {});
}

// Of a routine's float and double forms, the one for T.
template <class T>
auto for_real(auto for_float, auto for_double) {
  return std::get<std::same_as<T, double>>(std::tuple(for_float, for_double));
}

/// An inversion's matrices on the device. Either layout serves, since (Aᵀ)⁻¹ = (A⁻¹)ᵀ.
template <class T>
struct Inversion {
  explicit Inversion(const Problem& problem)
      : n(as_int(problem.job.sizes[0])),
        batch(as_int(problem.job.batch)),
        original(problem.inputs[0].host().as<T>()),
        factors(problem.inputs[0].host().as<T>()),
        inverse(problem.output.host().as<T>()),
        pivots(problem.job.sizes[0] * problem.job.batch),
        info(problem.job.batch) {}

  Array<T*> items_of(const Array<T>& matrices) const {
    std::vector<T*> items(batch);
    for (std::size_t item = 0; item < items.size(); ++item) {
      items[item] = matrices.data() + item * n * n;
    }
    return Array<T*>(items);
  }
  void restore() const { factors.copy_from(original.data()); }

  int n, batch;
  Array<T> original, factors, inverse;
  Array<int> pivots, info;
};

// getrf, then getrs on an identity that is set up outside the timing.
template <class T>
Entry cusolver_invert(const Libraries& libraries, const Problem& problem, const Inversion<T>& job) {
  std::vector<T> ones_on_diagonal(problem.output.view().element_count());
  for (std::size_t at = 0; at < ones_on_diagonal.size(); at += job.n + 1) ones_on_diagonal[at] = 1;
  const Array<T> identity(ones_on_diagonal);
  int work_size = 0;
  require(for_real<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize)(
      libraries.solver.get(), job.n, job.n, job.factors.data(), job.n, &work_size));
  const Array<T> work(work_size);
  const auto launch = [=] {
    require(for_real<T>(cusolverDnSgetrf, cusolverDnDgetrf)(libraries.solver.get(), job.n, job.n,
                                                            job.factors.data(), job.n, work.data(),
                                                            job.pivots.data(), job.info.data()));
    require(for_real<T>(cusolverDnSgetrs, cusolverDnDgetrs)(
        libraries.solver.get(), CUBLAS_OP_N, job.n, job.n, job.factors.data(), job.n,
        job.pivots.data(), job.inverse.data(), job.n, job.info.data()));
  };
  return on_cuda(problem, job.inverse, launch, [=] {
    job.restore();
    job.inverse.copy_from(identity.data());
  });
}

template <class T>
Entry cublas_invert(const Libraries& libraries, const Problem& problem, const Inversion<T>& job) {
  const auto launch = [=, factors = job.items_of(job.factors),
                       inverses = job.items_of(job.inverse)] {
    require(for_real<T>(cublasSgetrfBatched, cublasDgetrfBatched)(
        libraries.blas.get(), job.n, factors.data(), job.n, job.pivots.data(), job.info.data(),
        job.batch));
    require(for_real<T>(cublasSgetriBatched, cublasDgetriBatched)(
        libraries.blas.get(), job.n, factors.data(), job.n, job.pivots.data(), inverses.data(),
        job.n, job.info.data(), job.batch));
  };
  return on_cuda(problem, job.inverse, launch, [job] { job.restore(); });
}

template <class T>
Entry cublas_matinv(const Libraries& libraries, const Problem& problem, const Inversion<T>& job) {
  if (job.n > 32) return {};  // its documented limit
  const auto launch = [=, inputs = job.items_of(job.original),
                       inverses = job.items_of(job.inverse)] {
    require(for_real<T>(cublasSmatinvBatched, cublasDmatinvBatched)(
        libraries.blas.get(), job.n, inputs.data(), job.n, inverses.data(), job.n, job.info.data(),
        job.batch));
  };
  return on_cuda(problem, job.inverse, launch, [] {});
}

// Calls `enter` with the operands of a real inversion, which must be a batch or must not.
Entry enter_inversion(const Problem& problem, bool batched, const auto& enter) {
  const Case& job = problem.job;
  if (job.operation->name != "invert" || (job.batch > 1) != batched) return {};
  if (job.type == Type::float32) return enter(Inversion<float>(problem));
  if (job.type == Type::float64) return enter(Inversion<double>(problem));
  return {};
}

std::vector<Peer> peers_of(const Libraries& libraries) {
  const auto cublas = [libraries](const Problem& problem) -> Entry {
    if (problem.job.operation->name == "gemm") return cublas_gemm(libraries, problem);
    return enter_inversion(problem, true,
                           [&](const auto& job) { return cublas_invert(libraries, problem, job); });
  };
  const auto matinv = [libraries](const Problem& problem) {
    return enter_inversion(problem, true,
                           [&](const auto& job) { return cublas_matinv(libraries, problem, job); });
  };
  const auto cusolver = [libraries](const Problem& problem) {
    return enter_inversion(
        problem, false, [&](const auto& job) { return cusolver_invert(libraries, problem, job); });
  };
  return {{names::cublas, cublas}, {names::cublas_matinv, matinv}, {names::cusolver, cusolver}};
}

void select_device(const std::string& name) {
  int count = 0;
  require(cudaGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    require(cudaGetDeviceProperties(&properties, device));
    if (name == properties.name) return require(cudaSetDevice(device));
  }
  throw std::runtime_error("CUDA has no device named " + name);
}

LoadedPeers make_peers(const std::string& device_name) {
  setenv("NVIDIA_TF32_OVERRIDE", "0", 1);  // for cuSOLVER's own calls too
  select_device(device_name);
  const Libraries libraries;
  int version = 0;
  require(cublasGetVersion(libraries.blas.get(), &version));
  return {peers_of(libraries), "cuBLAS " + std::to_string(version) + " and cuSOLVER, TF32 off"};
}

}  // namespace
}  // namespace cltile::benchmark::cuda

void cltile::benchmark::cltile_make_cuda_peers(const char* device_name, LoadedPeers* result) {
  try {
    *result = cuda::make_peers(device_name);
  } catch (const std::exception& error) {
    *result = {{}, std::string("not available: ") + error.what()};
  }
}

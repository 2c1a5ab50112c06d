// CUDA's memory and library handles, owned, and its failures as exceptions.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace cltile::benchmark::cuda {

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

inline void require(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw std::runtime_error("cuSOLVER returned status " + std::to_string(status));
}

/// Copies share the memory.
template <class T>
class Array {
 public:
  explicit Array(std::size_t count) : count_(count) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, count * sizeof(T)));
    memory_.reset(memory, cudaFree);
  }
  explicit Array(std::span<const T> host) : Array(host.size()) { copy_from(host.data()); }

  T* data() const { return static_cast<T*>(memory_.get()); }
  /// From host or device memory. It waits.
  void copy_from(const T* source) const {
    require(cudaMemcpy(data(), source, count_ * sizeof(T), cudaMemcpyDefault));
    require(cudaDeviceSynchronize());
  }
  void download(T* host) const {
    require(cudaMemcpy(host, data(), count_ * sizeof(T), cudaMemcpyDeviceToHost));
  }

 private:
  std::size_t count_;
  std::shared_ptr<void> memory_;
};

/// On the current device. The default math mode keeps TF32 off for float.
struct Libraries {
  Libraries() {
    cublasHandle_t new_blas = nullptr;
    require(cublasCreate(&new_blas));
    blas.reset(new_blas, cublasDestroy);
    require(cublasSetMathMode(new_blas, CUBLAS_DEFAULT_MATH));
    cusolverDnHandle_t new_solver = nullptr;
    require(cusolverDnCreate(&new_solver));
    solver.reset(new_solver, cusolverDnDestroy);
  }

  std::shared_ptr<cublasContext> blas;
  std::shared_ptr<cusolverDnContext> solver;
};

}  // namespace cltile::benchmark::cuda

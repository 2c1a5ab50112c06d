// The operations on host matrices of any size. What does not fit the device is halved until it
// does.
#pragma once

#include "bindings/blas/host_matrix.hpp"

namespace cltile::blas {

/// C = alpha·A·B + beta·C
void multiply(Scalar alpha, const HostMatrix& a, const HostMatrix& b, Scalar beta,
              const HostMatrix& c);

/// C = alpha·A·Aᵀ + beta·C, or with Aᴴ, where C is a triangle.
void update_rank_k(bool hermitian, Scalar alpha, const HostMatrix& a, Scalar beta,
                   const HostMatrix& c);

/// A += alpha·x·yᵀ. Where A is a triangle, y is x, conjugated for a Hermitian update.
void update(Scalar alpha, const HostMatrix& x, const HostMatrix& y, const HostMatrix& a);

}  // namespace cltile::blas

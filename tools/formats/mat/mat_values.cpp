#include "tools/formats/mat/mat_values.hpp"

#include <cstdint>

#include "tools/formats/error.hpp"

namespace cltile::formats {
namespace {

void require_sound(bool condition) {
  if (!condition) throw ContentError("the variable's values are damaged");
}

template <class T>
double part_at(const void* parts, std::size_t at) {
  return static_cast<double>(static_cast<const T*>(parts)[at]);
}

/// MATLAB keeps the real and the imaginary parts in two arrays.
class SplitValues {
 public:
  SplitValues(const matvar_t& variable, const void* data) : real_(data) {
    require_sound(data != nullptr);
    if (variable.isComplex != 0) {
      real_ = static_cast<const mat_complex_split_t*>(data)->Re;
      imaginary_ = static_cast<const mat_complex_split_t*>(data)->Im;
    }
    switch (variable.data_type) {
      case MAT_T_DOUBLE: part_ = part_at<double>; break;
      case MAT_T_SINGLE: part_ = part_at<float>; break;
      case MAT_T_INT8: part_ = part_at<std::int8_t>; break;
      case MAT_T_INT16: part_ = part_at<std::int16_t>; break;
      case MAT_T_INT32: part_ = part_at<std::int32_t>; break;
      case MAT_T_INT64: part_ = part_at<std::int64_t>; break;
      case MAT_T_UINT8: part_ = part_at<std::uint8_t>; break;
      case MAT_T_UINT16: part_ = part_at<std::uint16_t>; break;
      case MAT_T_UINT32: part_ = part_at<std::uint32_t>; break;
      case MAT_T_UINT64: part_ = part_at<std::uint64_t>; break;
      default: require_sound(false);
    }
  }

  Number operator[](std::size_t at) const {
    return {part_(real_, at), imaginary_ != nullptr ? part_(imaginary_, at) : 0};
  }

 private:
  const void* real_;
  const void* imaginary_ = nullptr;
  double (*part_)(const void*, std::size_t) = nullptr;
};

/// Compressed columns: entries jc[col] to jc[col + 1] lie in the rows that ir gives.
void copy_sparse(const matvar_t& variable, HostMatrix& matrix) {
  const Shape& shape = matrix.clear().shape();
  const auto* const sparse = static_cast<const mat_sparse_t*>(variable.data);
  require_sound(sparse != nullptr && sparse->jc != nullptr && sparse->njc == shape.cols + 1);
  const std::size_t entries = sparse->jc[shape.cols];
  if (entries == 0) return;
  require_sound(sparse->ir != nullptr && entries <= sparse->nir && entries <= sparse->ndata);
  const SplitValues values(variable, sparse->data);
  for (std::size_t col = 0; col < shape.cols; ++col) {
    require_sound(sparse->jc[col] <= sparse->jc[col + 1] && sparse->jc[col + 1] <= entries);
    for (std::size_t at = sparse->jc[col]; at < sparse->jc[col + 1]; ++at) {
      require_sound(sparse->ir[at] < shape.rows);
      const std::size_t index = shape.index(0, sparse->ir[at], col);
      // Writers disagree on how a logical matrix stores its ones.
      matrix.set(index, variable.isLogical != 0 ? 1 : matrix.get(index) + values[at]);
    }
  }
}

}  // namespace

void copy_mat_values(const matvar_t& variable, HostMatrix& matrix) {
  if (variable.class_type == MAT_C_SPARSE) return copy_sparse(variable, matrix);
  const std::size_t count = matrix.shape().count();
  const SplitValues values(variable, variable.data);
  require_sound(variable.nbytes >= count * Mat_SizeOf(variable.data_type));
  for (std::size_t at = 0; at < count; ++at) matrix.set(at, values[at]);
}

}  // namespace cltile::formats

#include "tools/formats/destination.hpp"

#include <algorithm>

namespace cltile::formats {

Shape Destination::checked(Shape in_file, std::size_t line) const {
  const Type wanted = options_.type.value_or(in_file.type);
  in_file.type = is_complex(in_file.type) ? complex_type(wanted) : wanted;

  // Dividing cannot overflow, and also bounds the other sides of an empty matrix.
  std::size_t room = options_.max_bytes / size_of(in_file.type);
  for (const std::size_t side : {in_file.rows, in_file.cols, in_file.batch}) {
    room /= std::max<std::size_t>(side, 1);
  }
  if (room == 0) {
    throw ContentError(
        line,
        "a {}×{} {} matrix{} is too large for the device's memory, which takes {} MiB at once",
        in_file.rows, in_file.cols, name_of(in_file.type),
        in_file.is_batch ? fmt::format(" in a batch of {}", in_file.batch) : "",
        options_.max_bytes >> 20);
  }
  return in_file;
}

HostMatrix& Destination::create(const Shape& in_file, std::size_t line) {
  const Shape shape = checked(in_file, line);
  return matrix_ = HostMatrix(shape, allocate_(shape));
}

Shape Destination::finish() const {
  if (const std::size_t count = underflows_ + matrix_.underflows(); count > 0) {
    note(fmt::format("{} of its values are too small for {} and became zero", count,
                     name_of(matrix_.shape().type)));
  }
  return matrix_.shape();
}

}  // namespace cltile::formats

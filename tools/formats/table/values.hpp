// A growing list of numbers that needs no more memory than they do, unlike a vector.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace cltile::formats {

class Values {
 public:
  void push_back(double value) {
    if (first_.size() < first_size) return first_.push_back(value);
    if (rest_ % block_size == 0) {
      blocks_.push_back(std::make_unique_for_overwrite<double[]>(block_size));
    }
    blocks_.back()[rest_++ % block_size] = value;
  }

  double operator[](std::size_t at) const {
    if (at < first_size) return first_[at];
    at -= first_size;
    return blocks_[at / block_size][at % block_size];
  }

  std::size_t size() const { return first_.size() + rest_; }

 private:
  static constexpr std::size_t first_size = std::size_t{1} << 12;
  // Allocators give blocks this large straight back to the system. Unused pages cost nothing.
  static constexpr std::size_t block_size = std::size_t{1} << 22;

  std::vector<double> first_;  // all that a small table needs
  std::vector<std::unique_ptr<double[]>> blocks_;
  std::size_t rest_ = 0;
};

}  // namespace cltile::formats

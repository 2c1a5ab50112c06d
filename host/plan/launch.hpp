// What a planner decides: which kernel, built how, over how many work-groups.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "host/plan/target.hpp"

namespace cltile::plan {

struct Define {
  std::string_view name;
  Count value = 0;

  friend bool operator==(const Define&, const Define&) = default;
};

/// One program with one kernel in it. Making, hashing and comparing one allocates nothing.
class KernelSpec {
 public:
  KernelSpec() = default;
  /// Defines GROUP, and for `type` and `width` the options of common/element.cl.
  KernelSpec(std::string_view file, std::string_view name, const Target& target, Type type,
             Count width, Count group_size);

  /// This kernel with more -D options. Their names must be string literals.
  KernelSpec with(std::initializer_list<Define> defines) const;
  KernelSpec without_large_buffers() const;
  /// Built with `large_register_option`.
  KernelSpec with_large_register_file() const;

  std::string_view file() const { return file_; }
  std::string_view name() const { return name_; }
  Count group_size() const { return defines_[0].value; }
  std::span<const Define> defines() const { return {defines_.data(), count_}; }
  std::string build_options() const;

  friend bool operator==(const KernelSpec&, const KernelSpec&) = default;
  struct Hash {
    std::size_t operator()(const KernelSpec& kernel) const noexcept;
  };

 private:
  std::string_view file_;  // relative to kernels/
  std::string_view name_;
  bool flush_denormals_ = false;
  bool large_buffers_ = false;
  bool large_register_file_ = false;
  std::size_t count_ = 0;
  std::array<Define, 20> defines_{};
};

/// A one-dimensional launch. One with no groups is skipped.
struct Launch {
  KernelSpec kernel{};
  Count groups = 0;
  /// Cuts a long job into several enqueues, so that a display's hang check never fires.
  Count groups_at_once = 0;  ///< zero for all

  /// Every plan lists its launches, so that all are built before the first is enqueued.
  std::array<const Launch*, 1> launches() const { return {this}; }
};

}  // namespace cltile::plan

// Which kernels have passed their self-test or failed, and the fallbacks that followed.
#pragma once

#include <algorithm>
#include <cltile/error.hpp>
#include <cltile/fallback.hpp>
#include <list>
#include <unordered_map>
#include <unordered_set>

#include "host/plan/launch.hpp"

namespace cltile {
class Internals;
}

namespace cltile::runtime {

class KernelHealth {
 public:
  bool is_trusted(const plan::KernelSpec& kernel) const {
    return trusts_all_ || passed_.contains(kernel);
  }
  bool has_failed(const plan::KernelSpec& kernel) const { return failed_.contains(kernel); }
  /// Throws the BuildError of a kernel that has failed.
  void rethrow_failure(const plan::KernelSpec& kernel) const {
    if (const auto found = failed_.find(kernel); found != failed_.end()) throw found->second;
  }
  void pass(const plan::KernelSpec& kernel) { passed_.insert(kernel); }
  void fail(const plan::KernelSpec& kernel, const BuildError& why) { failed_.emplace(kernel, why); }

  /// A list, because the C interface hands out pointers into its strings.
  const std::list<Fallback>& fallbacks() const { return fallbacks_; }
  void add(const Fallback& fallback) {
    if (std::ranges::count(fallbacks_, fallback) == 0) fallbacks_.push_back(fallback);
  }

 private:
  friend class cltile::Internals;

  std::unordered_set<plan::KernelSpec, plan::KernelSpec::Hash> passed_;
  std::unordered_map<plan::KernelSpec, BuildError, plan::KernelSpec::Hash> failed_;
  std::list<Fallback> fallbacks_;
  bool trusts_all_ = false;
};

}  // namespace cltile::runtime

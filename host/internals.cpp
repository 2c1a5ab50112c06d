#include "host/internals.hpp"

#include "host/runtime/call.hpp"

namespace cltile {

const plan::Target& Internals::target() const { return session_.target_; }
plan::Tuning& Internals::tuning() const { return session_.tuning_; }
DeviceFacts& Internals::facts() const { return session_.facts_; }
void Internals::use_family(Kernels family) const { session_.target_.family = family; }
void Internals::limit_groups(plan::Count work_items) const {
  session_.target_.max_group_size = work_items;
}
void Internals::skip_self_tests() const { session_.health_.trusts_all_ = true; }
std::size_t Internals::tested_kernels() const { return session_.health_.passed_.size(); }
void Internals::forget_latest_command() const { session_.latest_ = {}; }

void Internals::edit_sources(
    std::function<void(const plan::KernelSpec&, std::string&)> edit) const {
  session_.programs_.edit_source_ = std::move(edit);
}

void Internals::watch_builds(std::function<void(std::string_view)> watcher) const {
  session_.programs_.watcher_ = std::move(watcher);
}

cl::Kernel Internals::build(const std::function<plan::KernelSpec(plan::Target)>& choose) const {
  return runtime::translating_errors([&] {
    runtime::Call call(session_, {}, nullptr);
    const auto plan = [&](const plan::Target& target) { return plan::Launch{choose(target), 1}; };
    return session_.programs().kernel(call.prepare(plan).kernel).kernel;
  });
}

}  // namespace cltile

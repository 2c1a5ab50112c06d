#include "host/plan/family.hpp"

#include "host/plan/cpu_blocking.hpp"

namespace cltile {
namespace plan {
namespace {

// They give one work-item a core's whole share of the job.
std::string cpu_obstacle(const DeviceFacts& facts) {
  return loop_limit_of(facts) == 0 ? "" : "long loops, which " + facts.name + " cuts short";
}

std::string subgroup_obstacle(const DeviceFacts& facts) {
  if (has_intel_subgroups(facts)) return "";
  return "cl_intel_subgroups at size 8 or 16, which " + facts.name + " lacks";
}

std::string no_obstacle(const DeviceFacts& /*facts*/) { return ""; }

constexpr Family family_table[] = {
    {Kernels::cpu, "cpu", Kernels::local, Planners::cpu, cpu_obstacle, cpu_candidates},
    {Kernels::subgroup, "subgroup", Kernels::local, Planners::gpu, subgroup_obstacle,
     subgroup_candidates, subgroup_ladder},
    {Kernels::local, "local", Kernels::clblast, Planners::gpu, no_obstacle, local_candidates,
     local_ladder},
};

}  // namespace

std::span<const Family> families() { return family_table; }

const Family& family_of(Kernels id) { return *std::ranges::find(family_table, id, &Family::id); }

std::vector<Kernels> forcible_kernels() {
  std::vector<Kernels> ids;
  for (const Family& family : family_table) ids.push_back(family.id);
  ids.push_back(Kernels::clblast);
  return ids;
}

}  // namespace plan

std::string_view name_of(Kernels kernels) {
  for (const plan::Family& family : plan::families()) {
    if (family.id == kernels) return family.name;
  }
  return kernels == Kernels::clblast ? "clblast" : "automatic";
}

}  // namespace cltile

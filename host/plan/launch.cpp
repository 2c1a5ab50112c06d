#include "host/plan/launch.hpp"

#include <fmt/core.h>

namespace cltile::plan {

KernelSpec::KernelSpec(std::string_view file, std::string_view name, const Target& target,
                       Type type, Count width, Count group_size)
    : file_(file),
      name_(name),
      flush_denormals_(target.flush_denormals),
      large_buffers_(target.large_buffers) {
  *this = with({{"GROUP", group_size},
                {"PRECISION", format_of(type).precision},
                {"COMPLEX", is_complex(type)},
                {"EMULATED", target.emulation(type)},
                {"FMA", target.uses_fma(type)},
                {"WIDTH", width}});
  if (target.widens_float) *this = with({{"WIDE", 1}});
  if (target.simd != 0) *this = with({{"SIMD", target.simd}});
  // CLBlast found that Adreno runs a kernel slower if it states the size of its work-groups.
  if (target.facts->vendor == Vendor::qualcomm) *this = with({{"UNSTATED_GROUP", 1}});
}

KernelSpec KernelSpec::with(std::initializer_list<Define> defines) const {
  KernelSpec extended = *this;
  for (const Define& define : defines) extended.defines_.at(extended.count_++) = define;
  return extended;
}

KernelSpec KernelSpec::without_large_buffers() const {
  KernelSpec usual = *this;
  usual.large_buffers_ = false;
  return usual;
}

KernelSpec KernelSpec::with_large_register_file() const {
  KernelSpec roomy = *this;
  roomy.large_register_file_ = true;
  return roomy;
}

std::string KernelSpec::build_options() const {
  std::string options = flush_denormals_ ? "-cl-std=CL1.2 -cl-denorms-are-zero" : "-cl-std=CL1.2";
  for (const Define& define : defines()) {
    options += fmt::format(" -D{}={}", define.name, define.value);
  }
  if (large_register_file_) options += fmt::format(" {}", large_register_option);
  if (large_buffers_) options += fmt::format(" {}", large_buffer_option);
  return options;
}

std::size_t KernelSpec::Hash::operator()(const KernelSpec& kernel) const noexcept {
  std::size_t hash = std::hash<std::string_view>{}(kernel.name());
  for (const Define& define : kernel.defines()) hash = hash * 31 + define.value;
  return hash;
}

}  // namespace cltile::plan

#include "tests/support/broken_kernels.hpp"

#include "host/internals.hpp"

namespace cltile::test {

void break_kernels(const Context& context, const Breakage& breakage) {
  Internals(context).edit_sources([=](const plan::KernelSpec& kernel, std::string& source) {
    if (!kernel.file().starts_with(breakage.files)) return;
    if (breakage.only_groups_of_one && kernel.group_size() != 1) return;
    const std::size_t head = source.rfind(' ' + std::string(kernel.name()) + '(');
    source.insert(source.find('{', head) + 1, breakage.statement);
  });
}

}  // namespace cltile::test

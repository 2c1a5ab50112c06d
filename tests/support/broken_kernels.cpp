#include "tests/support/broken_kernels.hpp"

#include "host/runtime/session.hpp"

namespace cltile::test {

void break_kernels(const Context& context, const Breakage& breakage) {
  context.session().programs.edit_source = [=](const plan::KernelSpec& kernel,
                                               std::string& source) {
    if (!kernel.file().starts_with(breakage.files)) return;
    if (breakage.only_groups_of_one && kernel.group_size() != 1) return;
    const std::size_t head = source.rfind(' ' + std::string(kernel.name()) + '(');
    source.insert(source.find('{', head) + 1, breakage.statement);
  };
}

void skip_known_answer_checks(const Context& context) {
  context.session().checks_known_answers = false;
}

}  // namespace cltile::test

// list_kernels TARGET: prints a line for each kernel that the planners can choose on the recorded
// GPU with this compiler target: its type, file and build options, between tabs.
#include <fmt/core.h>

#include "host/ops/catalogue.hpp"
#include "host/plan/recorded_gpus.hpp"

int main(int argc, char** argv) {
  using namespace cltile;
  for (const plan::RecordedGpu& gpu : plan::recorded_gpus) {
    if (argc != 2 || gpu.compiler_target != argv[1]) continue;
    const DeviceFacts facts = gpu.facts();
    for (const Type type : all_types) {
      for (const plan::KernelSpec& kernel :
           ops::kernels_for(plan::make_target(facts), ops::operation_names(), {&type, 1})) {
        fmt::print("{}\t{}\t{}\n", name_of(type), kernel.file(), kernel.build_options());
      }
    }
    return 0;
  }
  fmt::print(stderr, "usage: list_kernels TARGET, for a target in host/plan/recorded_gpus.hpp\n");
  return 2;
}

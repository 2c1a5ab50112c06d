// list_kernels TARGET EXTENSIONS: prints a line for each kernel that the planners can choose on the
// recorded GPU with this compiler target: its type, file and build options, between tabs.
// A compiler that lists no extensions is older than 2D block reads.
#include <fmt/core.h>

#include "host/ops/catalogue.hpp"
#include "host/plan/recorded_gpus.hpp"

int main(int argc, char** argv) {
  using namespace cltile;
  const plan::RecordedGpu* gpu = argc == 3 ? plan::gpu_for_compiler_target(argv[1]) : nullptr;
  if (gpu == nullptr) {
    fmt::print(stderr, "usage: list_kernels TARGET EXTENSIONS; see host/plan/recorded_gpus.hpp\n");
    return 2;
  }
  DeviceFacts facts = gpu->facts();
  facts.block_io_2d = false;
  if (*argv[2] != '\0') plan::note_engine_extensions(facts, argv[2]);
  for (const Type type : all_types) {
    for (const plan::KernelSpec& kernel :
         ops::kernels_for(plan::make_target(facts), ops::operation_names(), {&type, 1})) {
      fmt::print("{}\t{}\t{}\n", name_of(type), kernel.file(), kernel.build_options());
    }
  }
}

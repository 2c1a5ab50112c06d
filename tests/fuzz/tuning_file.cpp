// Any bytes are either refused with InvalidArgument, or give entries that survive being written and
// read again, and a tuning that holds nothing but candidates.
#include "host/runtime/tuning_file.hpp"

#include <algorithm>
#include <cltile/error.hpp>
#include <cstdint>
#include <cstdlib>

#include "host/plan/recorded_gpus.hpp"

namespace cltile::runtime {
namespace {

void check_tuning(std::span<const TuningEntry> entries, const plan::RecordedGpu& gpu) {
  const DeviceFacts facts = gpu.facts();
  const plan::Target target = plan::make_target(facts);
  plan::Tuning tuning = tuning_for(entries, target);
  for (const Type type : all_types) {
    if (tuning[type] && std::ranges::count(candidate_blockings(target, type), *tuning[type]) != 1) {
      std::abort();
    }
  }
}

void check_text(const std::string& text) {
  std::vector<TuningEntry> entries;
  try {
    entries = parse_tuning(text);
  } catch (const InvalidArgument&) {
    return;
  }
  if (parse_tuning(format_tuning(entries)) != entries) std::abort();
  for (const plan::RecordedGpu& gpu : plan::recorded_gpus) check_tuning(entries, gpu);
}

}  // namespace
}  // namespace cltile::runtime

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cltile::runtime::check_text({data, data + size});
  return 0;
}

#include "tests/shapes/cpus.hpp"

#include "host/internals.hpp"

namespace cltile::test {
namespace {

void give_traits(DeviceFacts& facts, Cpu cpu) {
  facts.vendor = cpu.vendor;
  facts.compute_units = cpu.cores;
  facts.fp32.vector_width = cpu.floats;
  facts.fp64.vector_width = cpu.floats / 2;
}

}  // namespace

DeviceFacts facts_of(Cpu cpu) {
  DeviceFacts facts;
  facts.kind = DeviceKind::cpu;
  facts.fp32.supported = facts.fp64.supported = true;
  give_traits(facts, cpu);
  return facts;
}

Context posing_as(Cpu cpu) {
  Context context;
  give_traits(Internals(context).facts(), cpu);
  return context;
}

}  // namespace cltile::test

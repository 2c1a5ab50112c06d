#include "host/ops/precision/plan.hpp"

namespace cltile::plan {

FormatClaims format_claims(const Target& target, Type type) {
  switch (type) {
    case Type::float16: return target.facts->fp16;
    case Type::float32: return target.facts->fp32;
    case Type::float64: return target.facts->fp64;
    default: return {};
  }
}

Launch plan_probe(const Target& target, Type type, Count rows) {
  return {{"probe/arithmetic.cl", "probe_arithmetic", target, type, 1, 1}, rows};
}

std::vector<KernelSpec> probe_kernels(const Target& target, Type type) {
  if (!format_claims(target, type).supported) return {};
  return {plan_probe(target, type, 1).kernel};
}

}  // namespace cltile::plan

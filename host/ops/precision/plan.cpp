#include "host/ops/precision/plan.hpp"

namespace cltile::plan {

const FormatClaims& format_claims(const Target& target, Type type) {
  if (type == Type::float16) return target.facts->fp16;
  return type == Type::float32 ? target.facts->fp32 : target.facts->fp64;
}

Launch plan_probe(const Target& target, Type type, Count rows) {
  return {{"probe/arithmetic.cl", "probe_arithmetic", target, type, 1, 1}, rows};
}

std::vector<KernelSpec> probe_kernels(const Target& target, Type type) {
  if (is_complex(type) || !format_claims(target, type).supported) return {};
  return {plan_probe(target, type, 1).kernel};
}

}  // namespace cltile::plan

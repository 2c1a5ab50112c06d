#include "host/ops/catalogue.hpp"
#include "host/ops/precision/plan.hpp"

namespace cltile::ops {

const Operation precision_operation{
    .name = "precision", .kernels = {plan::probe_kernels}, .takes_half = true};

}  // namespace cltile::ops

// The library's calls into CLBlast.
#pragma once

#include "host/runtime/call.hpp"

namespace cltile::fallback {

/// Why CLBlast cannot compute in this type, or null if it can.
const char* clblast_obstacle(const plan::Target& target, Type type);

/// Whether CLBlast can take the matrices where they lie. It takes no half, because it would sum in
/// half, and no negative strides or indices beyond `int`.
bool clblast_can_read(const runtime::Operand& input);
bool clblast_can_write(const runtime::Operand& output);
/// Whether it reads such an input as a transpose.
bool clblast_transposes(const runtime::Operand& input);

/// What CLBlast's parameters for a device and type are now. An application may override them.
struct ClblastTuning {
  plan::Count digest = 0;  ///< of them all
  /// A product of this side cubed or more runs on padded copies, in the indirect kernel.
  plan::Count indirect_side = 0;
  /// Before 1.6.3, that kernel is wrong at some sizes if GEMMK is 1 and MWG is not NWG.
  bool is_known_wrong = false;
};

ClblastTuning clblast_tuning(const runtime::Session& session, Type type);

/// C = alpha·A·B + beta·C
struct ClblastProduct {
  Scalar alpha;
  runtime::Operand a, b;
  Scalar beta;
  runtime::Operand c;
};

/// With no self-test, for operands that it can take and that are not empty.
void enqueue_clblast(runtime::Call& call, const ClblastProduct& product);

}  // namespace cltile::fallback

// The problems of `cltile check`, for the table of operations. Each sets up a self-test's problem
// and makes the call. Sides are odd and layouts mixed, so that every kernel meets its edges.
#pragma once

#include "host/fallback/self_test.hpp"

namespace cltile::ops {

using ExerciseBody = fallback::KnownAnswer(const Context&, Type, fallback::SelfTest&);

ExerciseBody exercise_gemm, exercise_rank1, exercise_triangle, exercise_copy, exercise_invert,
    exercise_solve, exercise_singular_values;

}  // namespace cltile::ops

// The matrix engine's limit: products of slices that touch no memory.
// A sub-group owns CHAINS independent blocks of sums, and each lane writes the total of its own.
// The host passes 1 for `factor` and `term`, so that total counts the lane's multiply-adds.
//
// CHAINS and STEPS are as in fma.cl, and the rest is as in common/engine.cl.

#include "common/engine.cl"

SUBGROUP_KERNEL multiply_adds(__global float* sums, int rounds, float factor, float term) {
  // Distinct starts keep the compiler from merging chains or lanes.
  const float start = sums[get_global_id(0)] * (factor - term);
  ushort bits;
  vstore_half(factor + start, 0, (half*)&bits);
  const SliceOfA a = as_int8((ushort16)bits);
  const SliceOfB b = SUBGROUP == 8 ? a.s0 : bits;
  float8 chains[CHAINS];
  UNROLL for (int chain = 0; chain < CHAINS; ++chain) chains[chain] = start + chain;

  NO_UNROLL for (int round = 0; round < rounds; ++round) {
    UNROLL for (int step = 0; step < STEPS; ++step) {
      UNROLL for (int chain = 0; chain < CHAINS; ++chain) {
        chains[chain] = multiply_slices(a, b, chains[chain]);
      }
    }
  }

  float8 sum = 0;
  UNROLL for (int chain = 0; chain < CHAINS; ++chain) sum += chains[chain] - chain;
  sums[get_global_id(0)] = dot(sum.lo + sum.hi, (float4)1);
}

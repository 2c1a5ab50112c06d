// The device's arithmetic limit: multiply-adds that touch no memory.
// A work-item owns CHAINS independent vectors, enough to hide the latency of each step, and
// writes their sum. The host passes 1 for `factor` and `term`, so the sum counts the steps.
//
//   CHAINS  the independent vectors.
//   STEPS   the steps of each chain in one round of the loop.
// The other -D options are those of common/element.cl.

#include "common/element.cl"

KERNEL multiply_adds(__global real_v* sums, int rounds, float factor, float term) {
  const real_v factors = (real_v)factor, terms = (real_v)term;
  real_v chains[CHAINS];
  // Distinct starts keep the compiler from merging chains, lanes or work-items.
  const real_v start = sums[get_global_id(0)] * (factors - terms);
  UNROLL for (int chain = 0; chain < CHAINS; ++chain) chains[chain] = start + (real)chain;

  NO_UNROLL for (int round = 0; round < rounds; ++round) {
    UNROLL for (int step = 0; step < STEPS; ++step) {
      UNROLL for (int chain = 0; chain < CHAINS; ++chain) {
        chains[chain] = part_multiply_add_v(chains[chain], factors, terms);
      }
    }
  }

  real_v sum = 0;
  UNROLL for (int chain = 0; chain < CHAINS; ++chain) sum += chains[chain] - (real)chain;
  sums[get_global_id(0)] = sum;
}

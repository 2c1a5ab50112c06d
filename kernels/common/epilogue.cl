// The last step of every product: alpha·sum + beta·old, for an element or a vector of them.
#pragma once

#include "common/element.cl"

typedef struct {
  element alpha, beta;
  bool reads_old;  // with a beta of zero, the old value may be unreadable or NaN, and is not used
} Epilogue;

INLINE Epilogue open_epilogue(coefficient alpha, coefficient beta) {
  const Epilogue epilogue = {from_coefficient(alpha), from_coefficient(beta),
                             !is_zero(from_coefficient(beta))};
  return epilogue;
}

#define DEFINE_BLEND(blend, type, multiply, multiply_add, spread)                            \
  INLINE type blend(const Epilogue* epilogue, type sum, type old) {                          \
    const type scaled = multiply(spread(epilogue->alpha), sum);                              \
    return epilogue->reads_old ? multiply_add(spread(epilogue->beta), old, scaled) : scaled; \
  }
DEFINE_BLEND(blend, element, multiply, multiply_add, )
DEFINE_BLEND(blend_v, element_v, multiply_v, multiply_add_v, broadcast)

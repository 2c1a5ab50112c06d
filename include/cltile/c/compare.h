/* Comparing two matrices in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_COMPARE_H
#define CLTILE_C_COMPARE_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a stands to b, within the tolerance. */
typedef enum {
  CLTILE_RELATION_EQUAL,
  CLTILE_RELATION_CONJUGATE,
  CLTILE_RELATION_TRANSPOSE,
  CLTILE_RELATION_ADJOINT,
  CLTILE_RELATION_OTHER_LAYOUT, /* one's rows, end to end, are the other's columns */
  CLTILE_RELATION_RESHAPED,     /* the same elements in order, cut into another shape */
  CLTILE_RELATION_NONE
} cltile_relation;

/* A complex element counts if either of its parts does. */
typedef struct {
  size_t nans, infinities, denormals;
} cltile_census;

typedef struct {
  cltile_relation relation;
  int same_shape; /* if not, both errors are infinite, and the rest down to `differing` is zero */
  /* The largest |a - b|. NaN equals NaN, and is infinitely far from anything else. */
  double error;
  double relative_error; /* that, over the largest finite |b| */
  size_t item, row, col; /* where it is, from 0 */
  cltile_scalar a_value, b_value;
  size_t differing; /* the elements beyond the tolerance */
  cltile_census a, b;
  char summary[512]; /* all of this in words, on several lines */
} cltile_comparison;

/* Waits. b is the reference; the tolerance bounds relative_error, and a negative one is the
   default. Matrices that differ are not a failure: look at comparison->relation. */
CLTILE_API cltile_status cltile_compare(cltile_context* context, const cltile_matrix* a,
                                        const cltile_matrix* b, double tolerance,
                                        cltile_comparison* comparison);

#ifdef __cplusplus
}
#endif
#endif

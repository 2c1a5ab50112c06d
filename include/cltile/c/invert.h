/* Inversion in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_INVERT_H
#define CLTILE_C_INVERT_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A report as it lies in a device buffer. */
typedef struct {
  cl_int info;
  cl_float rcond, error;
} cltile_device_report;

/* Set size to sizeof the struct. In any other field, zero means the default. */
typedef struct {
  size_t size;
  int refine;            /* improve the inverse by Newton steps */
  cl_mem device_reports; /* receives a cltile_device_report per matrix */
  int positive_definite; /* A is symmetric or Hermitian positive definite; any other fails */
  /* With an element per matrix: log|det A| in A's real type, and det A / |det A| in A's type. */
  const cltile_vector* log_abs_det;
  const cltile_vector* det_sign;
} cltile_invert_options;

/* With reports (one per matrix), waits, and returns CLTILE_SINGULAR if any matrix fails.
   With null reports, only enqueues. Either way a failed matrix's output is NaN, except that a
   waiting call in place puts its input back. */
CLTILE_API cltile_status cltile_invert(cltile_context* context, const cltile_matrix* a,
                                       const cltile_matrix* inverse,
                                       const cltile_invert_options* options, cltile_report* reports,
                                       const cltile_sync* sync);

#ifdef __cplusplus
}
#endif
#endif

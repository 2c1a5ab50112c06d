/* Linear systems in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_SOLVE_H
#define CLTILE_C_SOLVE_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Set size to sizeof the struct. Each field is as in cltile_invert_options. */
typedef struct {
  size_t size;
  cl_mem device_reports;
  int positive_definite;
  const cltile_vector* log_abs_det;
  const cltile_vector* det_sign;
} cltile_solve_options;

/* Solves A X = B and waits. If a system fails, its X is NaN and the call returns CLTILE_SINGULAR,
   or CLTILE_NOT_FINITE if only B is to blame. reports is null, or has a place for each matrix. */
CLTILE_API cltile_status cltile_solve(cltile_context* context, const cltile_matrix* a,
                                      const cltile_matrix* b, const cltile_matrix* x,
                                      cltile_report* reports, const cltile_sync* sync);
CLTILE_API cltile_status cltile_solve_with_options(cltile_context* context, const cltile_matrix* a,
                                                   const cltile_matrix* b, const cltile_matrix* x,
                                                   const cltile_solve_options* options,
                                                   cltile_report* reports, const cltile_sync* sync);

/* Never waits. A failure shows as NaN, and in the options' device_reports. */
CLTILE_API cltile_status cltile_enqueue_solve(cltile_context* context, const cltile_matrix* a,
                                              const cltile_matrix* b, const cltile_matrix* x,
                                              const cltile_solve_options* options,
                                              const cltile_sync* sync);

/* The factorisation of a matrix or a batch, on the device, with its own copy of A. */
typedef struct cltile_factors cltile_factors;

/* With reports (one per matrix), these two wait, and fail as cltile_solve does. With null reports
   they only enqueue. *factors is null after a failure. */
CLTILE_API cltile_status cltile_factor(cltile_context* context, const cltile_matrix* a,
                                       const cltile_solve_options* options,
                                       cltile_factors** factors, cltile_report* reports,
                                       const cltile_sync* sync);
CLTILE_API cltile_status cltile_solve_factored(cltile_context* context,
                                               const cltile_factors* factors,
                                               const cltile_matrix* b, const cltile_matrix* x,
                                               const cltile_solve_options* options,
                                               cltile_report* reports, const cltile_sync* sync);

/* Null is allowed. Solves that are already enqueued still finish. */
CLTILE_API void cltile_factors_destroy(cltile_factors* factors);

#ifdef __cplusplus
}
#endif
#endif

/* Updating an inverse in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_UPDATE_INVERSE_H
#define CLTILE_C_UPDATE_INVERSE_H

#include <cltile/c/invert.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Set size to sizeof the struct. Zero means the default. */
typedef struct {
  size_t size;
  cl_mem device_reports; /* receives a cltile_device_report per matrix */
} cltile_update_inverse_options;

/* Turns the inverse of A into that of beta A + alpha x y^T, in place. Only enqueues. A result that
   is singular or not finite shows as NaN, and in the reports. */
CLTILE_API cltile_status cltile_update_inverse(cltile_context* context, cltile_scalar alpha,
                                               const cltile_vector* x, const cltile_vector* y,
                                               cltile_scalar beta, const cltile_matrix* inverse,
                                               const cltile_update_inverse_options* options,
                                               const cltile_sync* sync);

#ifdef __cplusplus
}
#endif
#endif

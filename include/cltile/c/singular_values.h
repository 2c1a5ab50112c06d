/* Singular values in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_SINGULAR_VALUES_H
#define CLTILE_C_SINGULAR_VALUES_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes min(rows, cols) values of A's real type, largest first, and waits. If a matrix holds a
   NaN or an infinity, its values are NaN. A value that is too large for the type is infinite. In
   both cases the call returns CLTILE_NOT_FINITE. */
CLTILE_API cltile_status cltile_singular_values(cltile_context* context, const cltile_matrix* a,
                                                const cltile_vector* values,
                                                const cltile_sync* sync);

#ifdef __cplusplus
}
#endif
#endif

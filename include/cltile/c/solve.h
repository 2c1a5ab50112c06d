/* Linear systems in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_SOLVE_H
#define CLTILE_C_SOLVE_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Solves A X = B and waits. If a matrix is singular, its X is NaN and the call returns
   CLTILE_SINGULAR. reports is null, or has a place for each matrix. */
CLTILE_API cltile_status cltile_solve(cltile_context* context, const cltile_matrix* a,
                                      const cltile_matrix* b, const cltile_matrix* x,
                                      cltile_report* reports, const cltile_sync* sync);

#ifdef __cplusplus
}
#endif
#endif

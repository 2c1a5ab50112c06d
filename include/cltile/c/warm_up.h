/* Building kernels ahead of use in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_WARM_UP_H
#define CLTILE_C_WARM_UP_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Loads or builds every program that the operation can need for the type, as cltile::warm_up does.
   The operation is "gemm", "rank1", "copy", "invert" and so on, or null for all. */
CLTILE_API cltile_status cltile_warm_up(cltile_context* context, const char* operation,
                                        cltile_type type);

#ifdef __cplusplus
}
#endif
#endif

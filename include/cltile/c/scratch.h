/* A context's scratch memory in the C interface. Include <cltile/cltile.h> instead.
   Sizes are in bytes. cltile_context_options.scratch_limit caps it. */
#ifndef CLTILE_C_SCRATCH_H
#define CLTILE_C_SCRATCH_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the context holds now. */
CLTILE_API size_t cltile_scratch_size(const cltile_context* context);
/* Allocates now, so that calls needing no more than this allocate nothing. */
CLTILE_API cltile_status cltile_reserve_scratch(cltile_context* context, size_t bytes);
/* Safe with work in flight. */
CLTILE_API cltile_status cltile_release_scratch(cltile_context* context);

#ifdef __cplusplus
}
#endif
#endif

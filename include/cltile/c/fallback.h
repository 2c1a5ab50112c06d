/* The fallback's record in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_FALLBACK_H
#define CLTILE_C_FALLBACK_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A switch from one kernel family to the next. The strings live as long as the context. */
typedef struct {
  const char* operation;
  cltile_type type;
  cltile_kernels from, to;
  const char* reason;
} cltile_fallback;

/* The distinct switches that the context has made. Their indices never change. */
CLTILE_API size_t cltile_fallback_count(const cltile_context* context);
CLTILE_API cltile_status cltile_fallback_get(const cltile_context* context, size_t index,
                                             cltile_fallback* fallback);

#ifdef __cplusplus
}
#endif
#endif

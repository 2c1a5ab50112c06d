/* What a device's arithmetic really does. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_PRECISION_H
#define CLTILE_C_PRECISION_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One floating-point format of the hardware. All zero where the device lacks it. */
typedef struct {
  int supported;
  /* What the device claims. */
  int claims_denormals;
  int claims_fused_multiply_add;
  /* What a kernel finds, when built as the context builds its own. */
  int keeps_denormals;
  int fused_multiply_add; /* fma() rounds once, whether in hardware or in software */
  int contracts;          /* the compiler makes x * y + z round once too */
  double division_ulps;   /* the largest error among sampled quotients; 0.5 is correct rounding */
} cltile_format_precision;

typedef struct {
  cltile_format_precision fp16, fp32, fp64;
  int emulates_double; /* the context computes double in pairs of floats */
  int double_bits;     /* the significant bits that its double arithmetic guarantees */
} cltile_precision;

/* Builds and runs a small kernel for each format, and waits for the context's queue. */
CLTILE_API cltile_status cltile_measure_precision(cltile_context* context,
                                                  cltile_precision* precision);

#ifdef __cplusplus
}
#endif
#endif
